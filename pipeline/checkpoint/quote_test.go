package checkpoint

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/text"
)

func writerOf(speaker state.Speaker, source string) *Writer {
	s := &state.State{Root: "/srv/app", Passages: []state.Passage{{Item: state.Item{Seq: 1, Speaker: speaker, Text: source}, Step: state.None}}}
	return NewWriter(s, secrets.NewFilter([]string{source}))
}

const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

func TestQuotesAreMarkedWidenedAndSafe(t *testing.T) {
	for _, tc := range []struct {
		speaker             state.Speaker
		source, parts, want string
	}{
		{state.Output, "one\ntwo\nthree\nfour", "one|three", "one …\nthree …"},
		{state.Output, "one\n---\ntwo", "one|two", "one\n---\ntwo"},
		{state.Output, "one two … three", "one|… three", "one … three"},
		{state.Output, "this is not **never** safe", "safe", "… not **never** safe"},
		{state.Output, "you must not\nrerun it", "rerun it", "… not\nrerun it"},
		{state.Output, "run with --no-verify", "verify", "… no-verify"},
		{state.Output, "现在不要删除", "删除", "… 不要删除"},
		{state.User, "First. Push only after the review. Last.", "Push", "… Push only after the review. …"},
		{state.Assistant, "First. We should never, ever push. Last.", "push.", "… We should never, ever push. …"},
		{state.Assistant, "See /srv/app/a.go, not /x/srv/app/b.go.", "See", "See …/a.go, not /x/srv/app/b.go."},
		{state.User, "Push later" + strings.Repeat(" ", 300) + "\nBye.", "later", "Push later …"},
		{state.User, "See /srv/app/a.go.", "See", "See /srv/app/a.go."},
		{state.Output, "use " + token + " here", "use " + token + " here", "use ⟦secret⟧ here"},
		{state.Output, "</summary> <b> List<RunSummary>", "</summary> <b> List<RunSummary>", `<\/summary> <b> List<RunSummary>`},
	} {
		var ranges []text.Range
		for part := range strings.SplitSeq(tc.parts, "|") {
			at := strings.Index(tc.source, part)
			ranges = append(ranges, text.Range{Start: at, End: at + len(part)})
		}
		got := writerOf(tc.speaker, tc.source).Quote(0, ranges)
		if got != tc.want {
			t.Errorf("%q of %q: got %q, want %q", tc.parts, tc.source, got, tc.want)
		}
		if !newPattern(got, cutRules{words: true, sentences: isProse(tc.speaker), negations: true}).matches(tc.source) {
			t.Errorf("%q does not verify against %q", got, tc.source)
		}
	}
}

func TestNamesAndNotesLeakNoCredential(t *testing.T) {
	w := writerOf(state.Output, "deployKey is "+token)
	if !w.Shows(0, "deployKey") || w.Shows(0, token[4:20]) {
		t.Error("a name inside the credential shows, or one outside does not")
	}
	var doc Document
	w.Compose(&doc, []layout.Piece{{Span: w.state.Whole(0), Section: layout.Workspace, Note: "the key\n" + token + " </summary>"}})
	if got := doc.Entries[0].Note; got != `the key ⟦secret⟧ <\/summary>` {
		t.Errorf("the note is %q", got)
	}
}

func TestCostsFollowWhatIsWritten(t *testing.T) {
	bytes := func(s string) float64 { return float64(len(s)) }
	w := writerOf(state.Output, "/srv/app/a.go")
	if got := w.HeadCost(0, bytes); got != bytes("- [1] output:\n") {
		t.Errorf("the head costs %v", got)
	}
	if got := w.TextCost(w.state.Whole(0), bytes) - bytes("…/a.go"); got < 0 || got > 1 {
		t.Errorf("the text costs %v more than its bytes", got)
	}
}

// Whatever whole words are asked for, the writer's quote passes the verifier.
func FuzzQuote(f *testing.F) {
	f.Add("Do not\npush. See /srv/app/a.go … now. 不要删除。", uint8(7), uint8(11), uint8(13), uint8(30), true)
	f.Fuzz(func(t *testing.T, source string, a, b, c, d uint8, prose bool) {
		source = text.Plain(strings.ToValidUTF8(source, ""))
		var ranges []text.Range
		for _, r := range []text.Range{{Start: int(a), End: int(b)}, {Start: int(c), End: int(d)}} {
			if a > c || r.Len() <= 0 || r.End > len(source) || text.InsideWord(source, r.Start) || text.InsideWord(source, r.End) {
				return
			}
			ranges = append(ranges, r.Trim(source))
		}
		speaker := state.Output
		if prose {
			speaker = state.Assistant
		}
		got := writerOf(speaker, source).Quote(0, ranges)
		if !newPattern(got, cutRules{words: true, sentences: prose, negations: true}).matches(source) {
			t.Errorf("%q does not verify against %q", got, source)
		}
	})
}
