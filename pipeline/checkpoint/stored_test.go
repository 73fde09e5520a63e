package checkpoint

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/transcript"
)

var testdata = os.DirFS("../testdata")

func stored(t *testing.T, folder fs.FS, name string) string {
	t.Helper()
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func messagesOf(t *testing.T, folder fs.FS, name string) []transcript.Message {
	t.Helper()
	parsed, err := transcript.Parse([]byte(stored(t, folder, name)), name)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Messages
}

// The files of version 1 are as the first release wrote them, and are never written again.
func TestStoredCheckpointsVerifyWithoutTheirFacts(t *testing.T) {
	session := messagesOf(t, sample.FS(), "session.json")
	for name, messages := range map[string][]transcript.Message{
		"v1.md":                session,
		"v1/session-atoms.md":  session,
		"v2-other-rules.md":    session,
		"v1/chinese-o200k.md":  messagesOf(t, sample.FS(), "chinese.json"),
		"v1/dialogue.md":       messagesOf(t, sample.FS(), "dialogue.json"),
		"v1/oncall-default.md": messagesOf(t, sample.FS(), "oncall.json"),
		"v1/second.md":         messagesOf(t, testdata, "v1/second.json"),
	} {
		t.Run(name, func(t *testing.T) {
			text := stored(t, testdata, name)
			if got := wantVerified(t, text, messages); got.FactsRecomputed || !strings.Contains(got.Unchecked, "not recomputed") {
				t.Errorf("got %+v", got)
			}
			doc, _, _ := Parse(text)
			for _, e := range doc.Entries {
				line := firstLine(e.Text)
				if e.Speaker.IsFact() || len(line) < 40 || strings.Count(text, line) != 1 {
					continue
				}
				if wantRejected(t, strings.Replace(text, line, "not "+line, 1), messages).QuotesVerbatim {
					t.Errorf("the changed quote of message %d passes", e.Seq)
				}
			}
		})
	}
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func TestVersion1VerifiesAgainstALogWithMessagesThatItsReleaseDidNotRead(t *testing.T) {
	text, original := stored(t, testdata, "v1.md"), messagesOf(t, sample.FS(), "session.json")
	for _, queued := range []int{1, 3, 9} {
		c := fixture.New()
		for i, m := range original {
			if c.Add(m); i >= 10 && i < 10+queued {
				c.Add(transcript.Message{Kind: transcript.Request, Text: "Also the docs.", MidTurn: true})
			}
		}
		wantVerified(t, text, c.Messages)
		c.Messages[3].Text += "!"
		wantRejected(t, text, c.Messages)
	}
}

func TestVersion1CarriesItsSubstance(t *testing.T) {
	for _, name := range []string{"v1.md", "v1/session-atoms.md", "v1/chinese-o200k.md", "v1/oncall-default.md", "v1/second.md"} {
		text := stored(t, testdata, name)
		doc, _, _ := Parse(text)
		s := NewSource(fixture.New().Say(transcript.Summary, text).Messages).State(nil)
		for _, e := range doc.Entries {
			longest := slices.MaxFunc(strings.Split(e.Text, "…"), func(a, b string) int { return len(a) - len(b) })
			isKept := slices.ContainsFunc(s.Passages, func(p state.Passage) bool {
				isSame := p.Seq == e.Seq && p.Facts.Progress == e.Facts.Progress && p.Facts.Exit == e.Facts.Exit
				return isSame && strings.Contains(p.Text, strings.TrimSpace(longest))
			})
			if !isKept && !strings.HasPrefix(e.Facts.From, version1OldText) {
				t.Errorf("%s loses %+v", name, e)
			}
		}
	}
}

func TestVersion1ComesBackInTodaysTerms(t *testing.T) {
	doc, _, err := Parse(transcript.CheckpointMarker + "1 span=20 digest=d seal=0 budget=900 -->\n" + version1Legend + `
## Next Step
* [9] user with-image (not answered yet, 2 calls and 1 edit since): Go on.
## Primary Request and Intent
* [1] user: The cache is sacred.
- note: 3 earlier requests not shown
## Critical Context
* [1] root (of the paths shown): C:\shop
- [3] call Bash: git checkout -b fix
- [6] output: [fix 1a2b3c4] Mend it
## Current Work
- [10] call Edit (new text for cart/a.go, applied): fresh()
- [12] call Edit (text to remove from cart/b.go, applied): stale()
` + endMarker)
	if err != nil {
		t.Fatal(err)
	}
	s := state.Build(nil, state.Options{Earlier: doc.earlier()})
	bySeq := map[int]state.Passage{}
	for _, p := range s.Passages {
		if !p.Speaker.IsFact() {
			bySeq[p.Seq] = p
		}
	}
	for what, holds := range map[string]bool{
		"the progress":     bySeq[9].Facts == state.Facts{Image: true, UnderWay: true, Calls: 2, Edits: 1},
		"the rule":         len(bySeq[1].Ruled) == 1,
		"the count":        s.Lost.Requests == 3,
		"the root":         s.Root == "C:/shop",
		"the stray output": bySeq[6].Step == state.None,
		"the new text":     bySeq[10].Text == "cart/a.go\nfresh()",
		"the removed text": bySeq[12].Text == "cart/b.go …",
	} {
		if !holds {
			t.Errorf("%s is wrong in %+v", what, s)
		}
	}
}
