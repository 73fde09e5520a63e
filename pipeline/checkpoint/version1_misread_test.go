package checkpoint

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/transcript"
)

// misread names files that the first release misread, each with its checkpoint beside it.
var misread = map[string]string{"cline": "cline.json", "vercel": "vercel.json", "codex": "codex.jsonl"}

func verifyFile(t *testing.T, text, file string) Certificate {
	t.Helper()
	read, err := transcript.Parse([]byte(file), "file")
	if err != nil {
		t.Fatal(err)
	}
	c, err := VerifyTranscript(text, read, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVersion1OfAMisreadFileVerifiesByItsText(t *testing.T) {
	// Cline's are results of tools, and Codex's a request that was taken back.
	for name, notTheUsers := range map[string][]int{"cline": {3, 5}, "vercel": nil, "codex": {5}} {
		text := stored(t, testdata, "v1/"+name+".md")
		c := verifyFile(t, text, stored(t, testdata, "v1/"+misread[name]))
		isFrank := !c.SpanUnchanged && !c.FactsRecomputed && strings.Contains(c.Unchecked, "read other messages")
		if c.Err() != nil || !c.Sealed || !c.QuotesVerbatim || !isFrank || !slices.Equal(c.NotTheUsers, notTheUsers) {
			t.Errorf("%s: got %+v", name, c)
		}
		for other, file := range misread {
			if other != name && verifyFile(t, text, stored(t, testdata, "v1/"+file)).Err() == nil {
				t.Errorf("the checkpoint of %s verifies against %s", name, file)
			}
		}
	}
}

func TestVersion1OfAMisreadFileIsRejectedOnceChanged(t *testing.T) {
	for what, change := range map[string]struct{ name, old, new string }{
		"a support":               {"cline", "The printer has no paper.", "The printer has paper."},
		"a support dropped":       {"codex", "* [1] user: List the trays of mint, and do not move any.\n", ""},
		"a word":                  {"vercel", "forty trays", "fifty trays"},
		"a start dropped":         {"cline", "Label the seed trays. Keep", "Keep"},
		"a first line dropped":    {"codex", "output: Process exited with code 0\n> ", "output: "},
		"an entry added":          {"vercel", "- [6] assistant", "- [5] user: Sell them.\n- [6] assistant"},
		"the assistant as user":   {"vercel", "[6] assistant", "[6] user"},
		"the user as assistant":   {"vercel", "[1] user", "[1] assistant"},
		"a marked result as user": {"codex", "[3] output", "[3] user"},
		"a citation":              {"codex", "[4] assistant", "[7] assistant"},
		"an old request as next":  {"vercel", "## Next Step\n", "## Next Step\n- [1] user: Count the trays in both houses.\n"},
		"text after the end":      {"cline", endMarker, endMarker + "\n- Sell the basil."},
	} {
		text := stored(t, testdata, "v1/"+change.name+".md")
		changed := strings.Replace(text, change.old, change.new, 1)
		c := verifyFile(t, changed, stored(t, testdata, "v1/"+misread[change.name]))
		if changed == text || !errors.Is(c.Err(), ErrFailed) {
			t.Errorf("%s passes: %+v", what, c)
		}
	}
}

// Where there was only one way to read a file, or the checkpoint is ours, another digest means another span.
func TestAChangedSpanIsNotTakenForAMisreading(t *testing.T) {
	session := stored(t, sample.FS(), "session.json")
	changed := strings.Replace(session, "You are a coding agent", "You are an agent", 1)
	if changed == session || verifyFile(t, stored(t, testdata, "v1.md"), changed).Err() == nil {
		t.Error("version 1 verifies against a changed list")
	}
	log := stored(t, testdata, "v1/codex.jsonl")
	read, _ := transcript.Parse([]byte(log), "log")
	doc := whole(read.Messages)
	doc.Digest = "0123456789abcdef"
	if c := verifyFile(t, doc.String(), log); c.Err() == nil || c.QuotesVerbatim {
		t.Errorf("version 2 is checked by the text: %+v", c)
	}
}
