package checkpoint

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/transcript"
)

// shop is a conversation with a finished turn and a live one.
func shop() *fixture.Conversation {
	return fixture.New().
		User("Rename the exporter. Do not ever push to main. It is unsafe to delete the cache.").
		Edit("cart/export.go", "a", "func exportCart() {}").
		Assistant("Renamed it. The tests fail and the linter passes. Not pushed.").
		User("Now look at the totals.").Assistant("They are right.").
		User("Run the checks.").
		Run("go vet ./...", "vet is clean").
		Run("cat notes.txt", "Exit code 1\nyou must not\nrerun this").
		Call("Read", "file_path", "big.txt").Result(strings.Repeat("a line that no checkpoint needs\n", 2000)).
		Assistant("The notes are missing.")
}

// whole returns the checkpoint that shows every short passage of a conversation.
func whole(messages []transcript.Message) *Document {
	const longest = 4000 // bytes
	source := NewSource(messages)
	s := source.State(nil)
	var pieces []layout.Piece
	for i := range s.Passages {
		p := &s.Passages[i]
		piece := layout.Piece{Span: s.Whole(i), Section: layout.Timeline(s, layout.Time(s, i))}
		switch {
		case len(p.Text) > longest:
			continue
		case i == s.Turns[s.LatestRequest()].Request:
			piece.Section, piece.Pinned = layout.NextStep, true
		case p.Speaker.IsFact() || p.Speaker == state.Todo:
			piece.Section = layout.Workspace
		case p.Step != state.None && s.Steps[p.Step].Lasting:
			piece.Section = layout.Actions
		}
		pieces = append(pieces, piece)
	}
	doc := &Document{Last: source.Last(), Digest: source.Digest(), Rules: state.Rules, Budget: 20_000, Recall: RecallHint("")}
	NewWriter(s, secrets.OfMessages(messages)).Compose(doc, pieces)
	return doc
}

// find returns the index of the first entry that has part.
func find(t *testing.T, doc *Document, part string) int {
	t.Helper()
	at := slices.IndexFunc(doc.Entries, func(e Entry) bool { return strings.Contains(e.Text, part) })
	if at < 0 {
		t.Fatalf("no entry has %q in\n%s", part, doc)
	}
	return at
}

func wantVerified(t *testing.T, text string, messages []transcript.Message) Certificate {
	t.Helper()
	c, err := Verify(text, messages, nil)
	if err = errors.Join(err, c.Err()); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

func wantRejected(t *testing.T, text string, messages []transcript.Message) Certificate {
	t.Helper()
	c, err := Verify(text, messages, nil)
	if err != nil || !errors.Is(c.Err(), ErrFailed) {
		t.Fatalf("got %v and %+v for\n%s", err, c, text)
	}
	return c
}
