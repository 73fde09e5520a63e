package retention

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/transcript"
)

func TestIdentifiers(t *testing.T) {
	for text, want := range map[string]string{
		"see /srv/app/store/lock.go, then main.go.": "main.go store/lock.go",
		"go and .go are not files":                  "",
		"pkg.parseHeader-max_retries/Plain":         "max_retries parseHeader",
		"aB a_b _leading trailing_ 1234":            "",
		"sha256 20270102 1a2b3c4 123ab x1y2z3":      "1a2b3c4 20270102 sha256",
		"修复parseHeader函数":                           "parseHeader",
		strings.Repeat("aB", 33):                    "",
	} {
		if got := strings.Join(Identifiers(text), " "); got != want {
			t.Errorf("Identifiers(%q) = %q, want %q", text, got, want)
		}
	}
}

func say(kind transcript.Kind, text string) transcript.Message {
	return transcript.Message{Kind: kind, Text: text}
}

func TestNeededLeavesOutWhatTheAgentSawAgain(t *testing.T) {
	messages := []transcript.Message{
		say(transcript.System, "inPrompt"),
		say(transcript.Result, "inPrompt inText inCall shownAgain neverUsed lastTurn tooLate 30000"),
		say(transcript.Assistant, "inPrompt inText brandNew"),
		say(transcript.Result, "shownAgain"),
		{Kind: transcript.Assistant, Text: "shownAgain", Calls: []transcript.Call{{Args: []transcript.Arg{{Key: "neverUsed", Value: "inCall"}, {Key: "timeout", Value: "30000"}}}}},
	}
	messages = append(messages, slices.Repeat([]transcript.Message{say(transcript.Assistant, "")}, Horizon-3)...)
	messages = append(messages, say(transcript.Assistant, "lastTurn"), say(transcript.Assistant, "tooLate"))
	if diff := cmp.Diff([]string{"inCall", "inText", "lastTurn"}, newMentions(messages).needed(2)); diff != "" {
		t.Error(diff)
	}
}

func TestCutsAreSpreadBeforeAssistantTurns(t *testing.T) {
	var whole transcript.Transcript
	for i := range 40 {
		whole.Messages = append(whole.Messages,
			say(transcript.Assistant, fmt.Sprintf("open name_%02d", i/4)), say(transcript.Result, fmt.Sprintf("found name_%02d", i)))
	}
	var cuts []int
	for _, c := range Cut(&whole, 3) {
		cuts = append(cuts, len(c.Past.Messages))
		if len(c.Identifiers) < enoughIdentifiers {
			t.Errorf("a cut with only %q was chosen over richer ones", c.Identifiers)
		}
	}
	if diff := cmp.Diff([]int{40, 44, 46}, cuts); diff != "" {
		t.Error(diff)
	}
}

func TestScore(t *testing.T) {
	scorer := NewScorer(Case{
		Past: &transcript.Transcript{Messages: []transcript.Message{
			say(transcript.System, "not part of the span"),
			say(transcript.Request, "Keep  the\nAPI, 好吗?"),
			say(transcript.Request, "and add tests"),
			say(transcript.Request, "?"),
			say(transcript.Injected, "Keep"),
		}},
		Identifiers: []string{"max_retries", "parseHeader"},
		Probes:      []Probe{{Evidence: []string{"absent", "exit 1"}}, {Evidence: []string{"absent"}}, {Evidence: []string{"--"}}},
	})
	want := Score{Identifiers: Count{1, 2}, Requests: Count{1, 2}, Probes: Count{1, 3}, Tokens: 18, SpanTokens: 12}
	if diff := cmp.Diff(want, scorer.Score(`"Keep the\nAPI 好吗" and add… exit=1 parseHeader max-retries (cut)`)); diff != "" {
		t.Error(diff)
	}
}
