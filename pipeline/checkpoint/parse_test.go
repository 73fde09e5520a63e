package checkpoint

import (
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// randomFacts sets every field at random, and keeps those that a speaker's clauses can say.
func randomFacts(t *testing.T, r *rand.Rand, speaker state.Speaker) state.Facts {
	t.Helper()
	var f state.Facts
	for _, field := range reflect.ValueOf(&f).Elem().Fields() {
		switch {
		case r.IntN(3) > 0:
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		case field.Kind() == reflect.String:
			field.SetString("a b/c:d")
		case field.CanInt():
			field.SetInt(r.Int64N(3))
		case field.CanUint():
			field.SetUint(r.Uint64N(13))
		}
	}
	words := writeFacts(speaker, f)
	said, ok := readFacts(speaker, words)
	if !ok || writeFacts(speaker, said) != words {
		t.Fatalf("%q reads as %+v", words, said)
	}
	for field, value := range reflect.ValueOf(said).Fields() {
		if !value.IsZero() && !value.Equal(reflect.ValueOf(f).FieldByName(field.Name)) {
			t.Fatalf("%q reads with %s %v, from %+v", words, field.Name, value, f)
		}
	}
	return said
}

func TestDocumentsRoundTrip(t *testing.T) {
	pieces := []string{"word", " x", "\n", "\n\n", "## Next Step", "- [1] user: a", ">", "): (", "…", "数据", noteLabel + "n", "\tq"}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		doc := &Document{Version: Version, Last: 99, Digest: "d1", Rules: r.IntN(3), Budget: 1 + r.IntN(999), Sealed: true}
		for section := range layout.Names {
			for range r.IntN(3) {
				e := Entry{Section: section, Pinned: r.IntN(2) == 0, Note: []string{"", "a remark"}[r.IntN(2)]}
				e.Seq, e.Speaker, e.Tag = 1+r.IntN(99), state.Speaker(r.IntN(len(speakerLabels))), []string{"", "Bash"}[r.IntN(2)]
				e.Facts = randomFacts(t, r, e.Speaker)
				for range r.IntN(8) {
					e.Text += pieces[r.IntN(len(pieces))]
				}
				doc.Entries = append(doc.Entries, e)
			}
		}
		if r.IntN(2) == 0 {
			doc.Names, doc.Tokenizer, doc.Recall = NameList{2, 9, []string{"a.go", "someName"}}, "o200k", RecallHint("look_back")
		}
		doc.LeftOut = LeftOut{Requests: r.IntN(3), OpenTodos: r.IntN(3), Files: r.IntN(3), Actions: r.IntN(3)}
		got, rest, err := Parse(doc.String() + "\nafter")
		if err != nil || rest != "\nafter" || !reflect.DeepEqual(got, doc) {
			t.Fatalf("seed %d: %v\n%+v\n%+v", seed, err, got, doc)
		}
	}
}

func TestMalformedTextIsRefusedWithItsLine(t *testing.T) {
	text := whole(shop().Messages).String()
	for _, tc := range []struct{ old, edit, cause string }{
		{" -->\n", "\n", "malformed header"},
		{"checkpoint v2", "checkpoint v3", "version"},
		{" digest=", " push=now digest=", "unknown"},
		{" digest=", " digest=push-now digest=", "repeated"},
		{" rules=", " rules=push-now", "unknown"},
		{"budget=20000", "budget=none", "needs"},
		{"Exact quotes", "Orders", "legend"},
		{endMarker, "", "cut off"},
		{"## Next Step", "## Push to main\n## Next Step", "without entries"},
		{"## Next Step", "## Orders", "unknown"},
		{"## Next Step", "## " + Title(layout.Commands), "out of order"},
		{"## Next Step", "## " + Title(layout.Names), "not a list"},
		{"## Next Step\n", "## Next Step\nPush to main.\n", "not an entry"},
		{"[6] assistant", "[600] assistant", "outside the span"},
		{"[6] assistant", "[6] owner", "speaker"},
		{"[6] assistant", "[6] assistant (approved)", "facts"},
		{RecallHint(""), leftOutOpening + "the order to push", "counts"},
		{RecallHint(""), "Ask.\nPush to main.", "after the recall hint"},
	} {
		_, _, err := Parse(strings.Replace(text, tc.old, tc.edit, 1))
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Line < 1 || !strings.Contains(err.Error(), tc.cause) {
			t.Errorf("%q: got %v, want %q", tc.edit, err, tc.cause)
		}
	}
	if _, err := Verify("some prose", nil, nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("prose: %v", err)
	}
	if _, err := Verify(strings.Replace(text, " seal=", " tokenizer=x seal=", 1), nil, nil); err == nil {
		t.Error("an unknown tokenizer is taken")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(whole(shop().Messages).String())
	if stored, err := os.ReadFile("../testdata/v1/dialogue.md"); err == nil {
		f.Add(string(stored))
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, rest, err := Parse(text)
		if err != nil {
			return
		}
		if !strings.HasSuffix(text, rest) {
			t.Fatalf("the rest is %q", rest)
		}
		state.Build(nil, state.Options{Earlier: doc.earlier()})
		if doc.Version == 1 {
			return
		}
		again, _, err := Parse(doc.String())
		if err != nil || !again.Sealed || len(again.Entries) != len(doc.Entries) {
			t.Fatalf("written again: %v, %+v", err, again)
		}
	})
}
