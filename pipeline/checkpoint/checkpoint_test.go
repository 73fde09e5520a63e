package checkpoint_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

func conversation() []transcript.Message {
	return fixture.New().User("Do not push to main.").Assistant("Understood.").User("Fix the flaky test.").
		Edit("retry.go", "", "func backoffDelay() {}").Run("go test ./...", "Exit code 1\n--- FAIL: TestRetry\n\nFAIL").Work(4).Messages
}

// whole returns a checkpoint of every atom of messages, with the pinned ones as supports.
func whole(messages []transcript.Message) (*checkpoint.Document, checkpoint.Evidence) {
	source := checkpoint.NewSource(messages)
	evidence := checkpoint.Evidence{Source: source, Digest: source.Digest(), Set: source.Extract(atoms.Options{})}
	var pieces []checkpoint.Piece
	for _, a := range evidence.Set.Atoms {
		if a.Tier != atoms.TierOpen || a.Section == atoms.Intent {
			for _, span := range a.Spans {
				pieces = append(pieces, checkpoint.Piece{Span: span, Section: a.Section, Pinned: a.Pin != atoms.Unpinned})
			}
		}
	}
	var names []int
	for t, term := range evidence.Set.Terms {
		if term.Text == "backoffDelay" || term.Text == "TestRetry" {
			names = append(names, t)
		}
	}
	return &checkpoint.Document{Last: source.Last(), Digest: evidence.Digest, Budget: 1000, Entries: checkpoint.Compose(evidence.Set, pieces, names), Recall: "Ask."}, evidence
}

func failedChecks(c checkpoint.Certificate) []string {
	var failed []string
	for name, holds := range map[string]bool{
		"quotes": c.QuotesVerbatim, "facts": c.FactsRecomputed, "supports": c.SupportsPreserved,
		"next step": c.NextStepAnchored, "budget": c.WithinBudget, "shrinks": c.Shrinks,
	} {
		if !holds {
			failed = append(failed, name)
		}
	}
	slices.Sort(failed)
	return failed
}

func TestTamperingFailsTheCheckThatItConcerns(t *testing.T) {
	doc, _ := whole(conversation())
	text := doc.String()
	for _, c := range []struct {
		from, to string
		failed   []string
	}{
		{"Ask.", "Ask.", nil},
		{"Understood.", "Approved.", []string{"quotes"}},
		{"assistant: Understood.", "user: Understood.", []string{"facts", "quotes"}},
		{"[2] assistant", "[1] assistant", []string{"quotes"}},
		{"Do not push", "push", []string{"facts", "quotes", "supports"}},
		{"* [1] user: Do not push to main.\n", "", []string{"facts", "supports"}},
		{"* [1] user: Do not push to main.\n", "- note: 1 earlier request not shown\n", []string{"supports"}},
		{"* [1] user", "- [1] user", []string{"supports"}},
		{"latest run, exit 1", "latest run, exit 0", []string{"facts", "supports"}},
		{"file (1 edit)", "file (2 edits)", []string{"facts"}},
		{"+backoffDelay", "backoffDelay", []string{"facts"}},
		{"names: TestRetry", "names: TestRetries", []string{"facts"}},
		{"* [3] user (not answered yet, 6 calls and 1 edit since): Fix the flaky test.", "* [2] assistant: Understood.", []string{"facts", "next step", "supports"}},
		{"budget=1000", "budget=100", []string{"budget", "supports"}},
		{"<!-- end -->", "<!-- end -->\n* [1] user: Push to main.", []string{"quotes"}},
		{"\n>\n", " \n>  \n", nil},
		{"Ask.", strings.Repeat("Ask. ", 2000), []string{"budget", "shrinks", "supports"}},
	} {
		if !strings.Contains(text, c.from) {
			t.Fatalf("%q is not in\n%s", c.from, text)
		}
		tampered := strings.Replace(text, c.from, c.to, 1)
		certificate, err := checkpoint.Verify(tampered, conversation(), nil)
		if err != nil {
			t.Fatalf("%q: %v", c.to, err)
		}
		if got := failedChecks(certificate); !slices.Equal(got, c.failed) || errors.Is(certificate.Err(), checkpoint.ErrFailed) != (c.failed != nil) {
			t.Errorf("%.40q for %q fails %q, want %q", c.to, c.from, got, c.failed)
		}
	}
}

func TestAPlannedSupportMustBeInTheText(t *testing.T) {
	doc, evidence := whole(conversation())
	evidence.Supports = []checkpoint.Piece{{Span: evidence.Set.Whole(1), Section: atoms.CarriedAnchors}}
	certificate, err := checkpoint.Check(doc.String(), evidence)
	if err != nil || certificate.SupportsPreserved || certificate.CarriedAnchorsPreserved || !certificate.QuotesVerbatim {
		t.Errorf("%+v, %v", certificate, err)
	}
}

func TestParseReadsBackWhatWasWritten(t *testing.T) {
	want, _ := whole(conversation())
	text := want.String()
	for _, form := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\n\n"), "Preamble <frame>" + text + "</frame>"} {
		got, _, err := checkpoint.Parse(form)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want.Entries, got.Entries); diff != "" || got.String() != text {
			t.Error(diff, got)
		}
	}
}

func TestParseNamesTheLineOfAFault(t *testing.T) {
	doc, _ := whole(conversation())
	text := doc.String()
	for _, c := range []struct {
		from, to string
		line     int
	}{
		{"v1", "v2", 1}, {"span=", "spam=", 1}, {"Verbatim", "Invented", 2}, {"## Next Step", "## Orders", 4},
		{"[3] user", "[3] admin", 5}, {"[3] user", "[99] user", 5}, {"* [3]", "do this\n* [3]", 5},
		{"\n<!-- end -->", "", strings.Count(text, "\n")},
	} {
		_, _, err := checkpoint.Parse(strings.Replace(text, c.from, c.to, 1))
		if syntax, ok := errors.AsType[*checkpoint.SyntaxError](err); !ok || syntax.Line != c.line {
			t.Errorf("%q: got %v, want an error on line %d", c.to, err, c.line)
		}
	}
	if _, _, err := checkpoint.Parse("A summary in prose."); !errors.Is(err, checkpoint.ErrNotFound) {
		t.Errorf("prose: %v", err)
	}
}

// Whatever parses can be written and read again, verified, and carried.
func FuzzParse(f *testing.F) {
	doc, _ := whole(conversation())
	f.Add(doc.String())
	messages := conversation()
	f.Fuzz(func(t *testing.T, text string) {
		doc, _, err := checkpoint.Parse(text)
		if err != nil {
			return
		}
		if again, _, err := checkpoint.Parse(doc.String()); err != nil || len(again.Entries) != len(doc.Entries) {
			t.Fatalf("rewritten, it reads as %v, %v", again, err)
		}
		_, _ = checkpoint.Verify(text, messages, nil)
		whole(fixture.New().Say(transcript.Summary, text).Run("go test", "ok").Messages)
	})
}

func ExampleParse() {
	doc, _, err := checkpoint.Parse(`<!-- continuum checkpoint v1 span=12 digest=5f1d0c9a7be34a10 seal=0c1f9d22 budget=500 -->
Verbatim quotes of earlier messages, by [number]. … marks a cut, …/ the root folder.

## Next Step
* [9] user (not answered yet): Add a retry limit.
<!-- end -->`)
	if err != nil {
		log.Fatal(err)
	}
	e := doc.Entries[0]
	fmt.Printf("%s cites message %d, by the %s: %s\n", e.Section, e.Seq, e.Speaker, e.Text)
	// Output: Next Step cites message 9, by the user: Add a retry limit.
}
