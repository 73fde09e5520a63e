package pipeline_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

func withBudget(budget int) pipeline.Config {
	cfg := pipeline.DefaultConfig()
	cfg.Budget = budget
	return cfg
}

func session(t testing.TB) *transcript.Transcript {
	t.Helper()
	parsed, err := transcript.Parse(sample.Session(), "session.json")
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// compact returns a checkpoint that was made without leaving the structure, and that
// verifies from scratch.
func compact(t testing.TB, source *transcript.Transcript, cfg pipeline.Config) *pipeline.Result {
	t.Helper()
	result, err := pipeline.Compact(t.Context(), source, cfg)
	if err != nil {
		t.Fatal(err)
	}
	if result.Audit.Solve == nil {
		t.Fatalf("stepped down: %v", result.Audit.StepsDown)
	}
	certificate, err := checkpoint.Verify(result.Text, source.Messages, cfg.Tools)
	if err = errors.Join(err, certificate.Err()); err != nil {
		t.Fatalf("%v\n%s", err, result.Text)
	}
	return result
}

// text is compact for a built conversation and a budget.
func text(t testing.TB, c *fixture.Conversation, budget int) string {
	t.Helper()
	return compact(t, &c.Transcript, withBudget(budget)).Text
}

// after starts the conversation that follows a checkpoint, as a host frames it.
func after(checkpointText string) *fixture.Conversation {
	return fixture.New().Say(transcript.Summary, "Earlier messages were compacted.\n<compacted-summary>\n"+checkpointText+"\n</compacted-summary>")
}

func entries(t testing.TB, checkpointText string) []checkpoint.Entry {
	t.Helper()
	doc, _, err := checkpoint.Parse(checkpointText)
	if err != nil {
		t.Fatal(err)
	}
	return doc.Entries
}

// entryWith returns the first entry whose text contains part.
func entryWith(t testing.TB, checkpointText, part string) checkpoint.Entry {
	t.Helper()
	for _, e := range entries(t, checkpointText) {
		if strings.Contains(e.Text, part) {
			return e
		}
	}
	t.Fatalf("no entry has %q in\n%s", part, checkpointText)
	return checkpoint.Entry{}
}

func wantAll(t testing.TB, checkpointText string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(checkpointText, part) {
			t.Fatalf("%q is missing from\n%s", part, checkpointText)
		}
	}
}

func wantNone(t testing.TB, checkpointText string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(checkpointText, part) {
			t.Fatalf("%q should not be in\n%s", part, checkpointText)
		}
	}
}

func wantRefusal(t testing.TB, err error, reason pipeline.RefusalReason) {
	t.Helper()
	if refusal, ok := errors.AsType[*pipeline.Refusal](err); !ok || refusal.Reason != reason {
		t.Fatalf("got %v, want the refusal %q", err, reason)
	}
}
