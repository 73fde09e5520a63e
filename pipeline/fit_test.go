package pipeline_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

const loopRule = "Never touch the archive folder."

// An agentLoop keeps a chat history as an application does, and fits it before each request.
type agentLoop struct {
	testing.TB
	limit int
	cfg   pipeline.Config
	// history is what is sent, and full every message that was ever added.
	history, full []json.RawMessage
	compactions   int
}

func newAgentLoop(tb testing.TB, limit int) *agentLoop {
	l := &agentLoop{TB: tb, limit: limit, cfg: pipeline.DefaultConfig()}
	l.add(map[string]any{"role": "system", "content": "You audit a warehouse."})
	return l
}

func (l *agentLoop) encode(v any) []byte {
	l.Helper()
	encoded, err := json.Marshal(v)
	if err != nil {
		l.Fatal(err)
	}
	return encoded
}

func (l *agentLoop) add(message map[string]any) {
	l.history, l.full = append(l.history, l.encode(message)), append(l.full, l.encode(message))
}

func (l *agentLoop) read(messages []json.RawMessage) *transcript.Transcript {
	l.Helper()
	read, err := transcript.Parse(l.encode(messages), "history")
	if err != nil {
		l.Fatal(err)
	}
	return read
}

// fit fits the history, and checks that it is within the limit and keeps what is unseen.
func (l *agentLoop) fit() error {
	l.Helper()
	fitted, err := pipeline.FitMessages(l.Context(), l.history, l.limit, l.cfg)
	if err != nil || &fitted[0] == &l.history[0] {
		return err
	}
	before, after := l.read(l.history), l.read(fitted)
	l.history, l.compactions = fitted, l.compactions+1
	if size, err := pipeline.RequestTokens(after, l.cfg); err != nil || size > l.limit {
		l.Fatalf("the history takes %d tokens of %d, error %v", size, l.limit, err)
	}
	was, is := before.Messages[len(before.Messages)-1], after.Messages[len(after.Messages)-1]
	if was.Kind != transcript.Assistant && (is.Kind != was.Kind || is.Text != was.Text) {
		l.Fatalf("the unseen %v %.80q became the %v %.80q", was.Kind, was.Text, is.Kind, is.Text)
	}
	return nil
}

// turn plays a request, a call whose result has some rows of 14 tokens, and a reply.
func (l *agentLoop) turn(n, rows int) error {
	l.Helper()
	request := fmt.Sprintf("Count the stock in aisle %d.", n)
	if n == 1 {
		request += " " + loopRule
	}
	l.add(map[string]any{"role": "user", "content": request})
	if err := l.fit(); err != nil {
		return err
	}
	var listing strings.Builder
	for row := range rows {
		fmt.Fprintf(&listing, "aisle %d shelf %d holds %d crates of flour\n", n, row, n*row%97)
	}
	id, function := fmt.Sprint("call_", n), map[string]any{"name": "list_stock", "arguments": fmt.Sprintf(`{"aisle":%d}`, n)}
	l.add(map[string]any{"role": "assistant", "tool_calls": []any{map[string]any{"id": id, "type": "function", "function": function}}})
	l.add(map[string]any{"role": "tool", "tool_call_id": id, "content": listing.String()})
	if err := l.fit(); err != nil {
		return err
	}
	l.add(map[string]any{"role": "assistant", "content": fmt.Sprintf("Aisle %d has %d shelves, and none is empty.", n, rows)})
	return nil
}

func (l *agentLoop) play(turns, rows int) {
	l.Helper()
	for n := 1; n <= turns; n++ {
		if err := l.turn(n, rows); err != nil {
			l.Fatalf("turn %d: %v", n, err)
		}
	}
}

func TestALoopCompactsRarely(t *testing.T) {
	l := newAgentLoop(t, 12_000)
	if l.play(90, 75); l.compactions < 8 || l.compactions > 15 {
		t.Errorf("%d compactions", l.compactions)
	}
	sent := string(l.encode(l.history))
	if !strings.Contains(sent, loopRule) || strings.Contains(sent, "continuum recall") {
		t.Errorf("the rule is lost, or a command is offered that the model cannot run:\n%s", sent)
	}
	// Recall on the application's full log must understand the checkpoint's numbers.
	numbered := checkpoint.Numbered(l.read(l.history).Messages)
	if last := numbered[len(numbered)-1].Seq; last != len(l.full) {
		t.Errorf("message %d is cited as %d", len(l.full), last)
	}
}

func TestFitHoldsAtAnyLimit(t *testing.T) {
	for _, limit := range []int{1000, 1500, 2500, 6000} {
		l := newAgentLoop(t, limit)
		l.cfg.RecallName = "look_back"
		l.play(limit/150, 20)
		if sent := string(l.encode(l.history)); l.compactions == 0 || !strings.Contains(sent, loopRule) || !strings.Contains(sent, "look_back") {
			t.Errorf("within %d tokens, %d compactions leave\n%s", limit, l.compactions, sent)
		}
	}
}

func TestFitNeverShortensAnUnseenResult(t *testing.T) {
	l := newAgentLoop(t, 6000)
	l.play(5, 40)
	if err := l.turn(6, 330); err != nil || l.compactions != 1 {
		t.Fatalf("a result that leaves little room: %d compactions, error %v", l.compactions, err)
	}
	refusal, ok := errors.AsType[*pipeline.Refusal](l.turn(7, 600))
	if !ok || !strings.Contains(refusal.Detail, "the newest messages") {
		t.Errorf("a result that leaves none: %v", refusal)
	}
}

func TestFitMakesRoomForImages(t *testing.T) {
	l := newAgentLoop(t, 20_000)
	for n := range 14 {
		picture := map[string]any{"type": "image_url", "image_url": map[string]any{"url": fmt.Sprint("data:image/png;base64,AAA", n)}}
		l.add(map[string]any{"role": "user", "content": []any{map[string]any{"type": "text", "text": fmt.Sprint("Describe shelf ", n)}, picture}})
		if err := l.fit(); err != nil {
			t.Fatal(err)
		}
		l.add(map[string]any{"role": "assistant", "content": strings.Repeat(fmt.Sprintf("Shelf %d is full of flour. ", n), 20)})
	}
	if kept := l.read(l.history).Messages[1].Images; l.compactions != 1 || len(kept) != 1 {
		t.Errorf("%d compactions keep %d images", l.compactions, len(kept))
	}
}

func TestFitRejectsBadArguments(t *testing.T) {
	for history, limit := range map[string]int{`[]`: 0, `[{"role":`: 100} {
		if _, err := pipeline.Fit(t.Context(), []byte(history), limit, pipeline.DefaultConfig()); err == nil {
			t.Errorf("%s fits %d tokens", history, limit)
		}
	}
	if out, err := pipeline.Fit(t.Context(), []byte(`[]`), 1, pipeline.DefaultConfig()); err != nil || string(out) != `[]` {
		t.Errorf("an empty history gives %q, error %v", out, err)
	}
}

func BenchmarkFitUnchanged(b *testing.B) {
	l := newAgentLoop(b, 200_000)
	l.play(90, 75)
	history := l.encode(l.history)
	b.SetBytes(int64(len(history)))
	for b.Loop() {
		if _, err := pipeline.Fit(b.Context(), history, l.limit, l.cfg); err != nil {
			b.Fatal(err)
		}
	}
}
