package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline"
)

// Six turns of this many rows take 95% of a limit of 12,000 tokens.
const longTurn = 129

// checkpoint returns the text of the history's checkpoint, and its size.
func (l *agentLoop) checkpoint() (string, int) {
	l.Helper()
	text := l.read(l.history).Messages[1].Text
	size, err := pipeline.CountTokens(text, l.cfg)
	if err != nil {
		l.Fatal(err)
	}
	return text, size
}

// untilCompacted plays turns from number n on, up to the next compaction, and returns the next number.
func (l *agentLoop) untilCompacted(n int, rows func(n int) int) int {
	l.Helper()
	for before := l.compactions; l.compactions == before; n++ {
		if err := l.turn(n, rows(n)); err != nil {
			l.Fatalf("turn %d: %v", n, err)
		}
	}
	return n
}

func always(rows int) func(int) int { return func(int) int { return rows } }

// afterShortTurns returns a loop that has just filled a checkpoint of the usual size, and its next turn.
func afterShortTurns(t *testing.T) (*agentLoop, int) {
	t.Helper()
	l := newAgentLoop(t, 12_000)
	l.play(70, 40)
	return l, l.untilCompacted(71, always(40))
}

func TestLongTurnsStillCompactRarely(t *testing.T) {
	// Six of the longest exceed the limit by themselves.
	for rows, most := range map[int]int{120: 14, longTurn: 14, 142: 17} {
		l := newAgentLoop(t, 12_000)
		for n := 1; n <= 90; n++ {
			if err := l.turn(n, rows); err != nil {
				t.Fatalf("%d rows, turn %d: %v", rows, n, err)
			}
			sent := string(l.encode(l.history))
			if !strings.Contains(sent, loopRule) || !strings.Contains(sent, fmt.Sprintf("Count the stock in aisle %d.", n)) {
				t.Fatalf("%d rows: turn %d lacks the rule or its request:\n%s", rows, n, l.history[1])
			}
		}
		full, _ := pipeline.RequestTokens(l.read(l.full), l.cfg)
		_, size := l.checkpoint()
		t.Logf("90 turns of %d tokens compact %d times, to %d tokens", full/90, l.compactions, size)
		if l.compactions > most || rows == longTurn && full < 90*1880 {
			t.Errorf("%d rows: want at most %d compactions", rows, most)
		}
	}
}

func TestLongTurnsCostNoRule(t *testing.T) {
	l := newAgentLoop(t, 12_000)
	var rules []string
	for n := range 18 {
		rules = append(rules, fmt.Sprintf("Never move the pallets of supplier %d without a signed note from the foreman.", n))
		l.add(map[string]any{"role": "user", "content": rules[n]})
		l.add(map[string]any{"role": "assistant", "content": "Understood."})
	}
	l.play(40, longTurn)
	if text, _ := l.checkpoint(); countIn(text, rules) < len(rules) {
		t.Errorf("rules are lost from\n%s", text)
	}
}

func TestLongTurnsShrinkACheckpointByHalfAtMost(t *testing.T) {
	l, n := afterShortTurns(t)
	_, size := l.checkpoint()
	for range 3 {
		before := size
		n = l.untilCompacted(n, always(longTurn))
		if _, size = l.checkpoint(); size < before*2/5 {
			t.Errorf("a checkpoint of %d tokens is followed by one of %d", before, size)
		}
	}
	if size > 700 {
		t.Errorf("in the end it has %d tokens", size)
	}
}

func TestAFewLongResultsDoNotShrinkACheckpoint(t *testing.T) {
	l, n := afterShortTurns(t)
	_, before := l.checkpoint()
	l.untilCompacted(n, func(turn int) int { return []int{400, 5, 5, 150}[(turn-n)%4] })
	if _, after := l.checkpoint(); after < before*4/5 {
		t.Errorf("a checkpoint of %d tokens is followed by one of %d", before, after)
	}
}
