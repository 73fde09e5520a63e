package passages

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func TestQueryTerms(t *testing.T) {
	for query, want := range map[string]string{
		"What did they SAY about the Batteries?":                    "batteri",
		"Summarize, summarise, describe or discuss opinions on v2.": "v2",
		"the discussion":        "discuss",
		"ＡＰＩ cafe\u0301 Ошибка": "api cafe ошибка",
		"为什么电池用USB？":            "电 池 电池 用 池用 usb",
		"电，池":                   "电 池",
		"Straße, Łódź, λόγος, שָׁלוֹם, が": "strass lodz λογοσ שלום が",
		"parseHTTPDate URLs": "parsehttpd pars http date url",
		"who?":               "",
	} {
		if got := strings.Join(queryTerms(query), " "); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestBM25(t *testing.T) {
	ix := NewIndex([]string{"cat cats dog bird", "the dog", "fish"})
	// The mean length is 2, so the lengths' factors are 1.75 and 0.625.
	cat, dog := math.Log(1+2.5/1.5), math.Log(1+1.5/2.5)
	want := []float64{cat*4.4/(2+2.1) + dog*2.2/(1+2.1), dog * 2.2 / (1 + 0.75), 0}
	if diff := cmp.Diff(want, ix.BM25("dogs, cat, cat, unicorn"), cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestSelectKeepsTheDiscussionAndTheLoneAnswer(t *testing.T) {
	for _, language := range []struct{ filler, partA, partB, lone, query string }{
		{"Let us go through the rest.", "The batteries are too heavy.", "Then the weight must drop.",
			"Battery weight: forty grams.", "What was said about battery weight?"},
		{"我们继续看下一项。", "这个电池太大了吧。", "那么重量必须降低。", "电池重量是四十克。", "关于电池重量讨论了什么？"},
	} {
		texts := slices.Repeat([]string{language.filler}, 200)
		texts[50], texts[52], texts[55], texts[57] = language.partA, language.partB, language.partA+"2", language.partB+"2"
		texts[170] = language.lone
		ix := NewIndex(texts)
		costs := ix.Costs()
		budget := 20 * costs[0]

		kept, err := ix.Select(t.Context(), language.query, budget, DefaultModel())
		if err != nil {
			t.Fatal(err)
		}
		spent := 0.0
		for _, i := range kept {
			spent += costs[i]
		}
		if spent > budget || !slices.IsSorted(kept) {
			t.Errorf("%s: kept %v for %v of %v", language.query, kept, spent, budget)
		}
		for _, i := range []int{50, 52, 53, 54, 55, 56, 57, 170} {
			if !slices.Contains(kept, i) {
				t.Errorf("%s: %v lacks %d", language.query, kept, i)
			}
		}

		kept, err = ix.Select(t.Context(), language.query, budget, Model{Direct: 1})
		if want := []int{50, 52, 55, 57, 170}; err != nil || !slices.Equal(kept, want) {
			t.Errorf("%s: without reach, got %v, %v", language.query, kept, err)
		}
	}
}

func TestSelectPrefersTheWordsAsWritten(t *testing.T) {
	ix := NewIndex([]string{"Restart it after updates.", "Restart it before updates", "To be or not to be, then."})
	for query, want := range map[string]int{"restart before updates": 1, "restart after updates": 0, "to be or not": 2} {
		if kept, err := ix.Select(t.Context(), query, 7, Model{Direct: 1}); err != nil || !slices.Equal(kept, []int{want}) {
			t.Errorf("%s: got %v, %v", query, kept, err)
		}
	}
}

func TestSelectAtTheEdges(t *testing.T) {
	ix := NewIndex([]string{"", "a long passage about owls", "no"})
	if kept, err := ix.Select(t.Context(), "owl", math.Inf(1), DefaultModel()); err != nil || len(kept) != 3 {
		t.Errorf("without a limit: %v, %v", kept, err)
	}
	if kept, err := ix.Top(t.Context(), []float64{-5, 1, 0}, 100); err != nil || !slices.Equal(kept, []int{1}) {
		t.Errorf("top: %v, %v", kept, err)
	}
	for _, empty := range []*Index{ix, NewIndex(nil)} {
		if _, err := empty.Select(t.Context(), "bats", 10, DefaultModel()); !errors.Is(err, ErrNoMatch) {
			t.Errorf("no match: %v", err)
		}
	}
	if _, err := ix.Select(t.Context(), "owl", math.NaN(), DefaultModel()); err == nil {
		t.Error("a NaN budget is accepted")
	}
	if _, err := ix.Select(t.Context(), "owl", 10, Model{Lead: -1}); err == nil {
		t.Error("a negative lead is accepted")
	}
}

func TestReadAcceptsFilesAsSaved(t *testing.T) {
	const clean = `{"id": "a", "text": "café", "page": 3}` + "\n" + `{"id": 12345678901234567890, "text": ""}`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{clean, "\ufeff" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n\r\n")} {
		ids, texts, err := Read(strings.NewReader(input))
		if got := fmt.Sprintf("%q %q %v", ids, texts, err); got != `["a" "12345678901234567890"] ["café" ""] <nil>` {
			t.Errorf("%q: %s", input, got)
		}
	}
}

func TestReadNamesTheLineAndTheCause(t *testing.T) {
	for input, want := range map[string]string{
		" \n":                          "no passages",
		`[{"id": 1, "text": "a"}]`:     "line 1: expected one",
		"\n" + `{"id": 1, "text": "a`:  "line 2: not one JSON object",
		`{"id": 1, "text": 2}`:         `line 1: "text"`,
		"{}\r{}":                       "line 1: its lines end in a bare carriage return",
		`{"id": 1}`:                    `line 1: "text"`,
		`{"text": "a"}`:                `line 1: "id"`,
		`{"id": "a\nb", "text": "a"}`:  `line 1: "id"`,
		"{\"id\":1,\"text\":\"\xe9\"}": "line 1: not UTF-8",
		`{"id": 1, "text": "a"}` + "\n" + `{"id": "1", "text": "b"}`: `line 2: the id "1" is already on line 1`,
	} {
		if _, _, err := Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", input, err, want)
		}
	}
}

func TestReadRefusesOversizedInput(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "sparse.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(MaxInput + 1); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Read(file); !errors.Is(err, errTooLarge) {
		t.Errorf("a file: %v", err)
	}
	if _, _, err := Read(io.MultiReader(file)); err == nil || !strings.Contains(err.Error(), "line 1: over the limit") {
		t.Errorf("a stream: %v", err)
	}
}

func TestCopiesDoNotCrowdOutAnotherMatch(t *testing.T) {
	texts := slices.Concat(slices.Repeat([]string{"The kiln cools overnight.", "the kiln cools overnight"}, 20),
		slices.Repeat([]string{"Nothing to report."}, 50), []string{"A cracked kiln shelf went back to the supplier this morning."})
	kept, err := NewIndex(texts).Select(t.Context(), "kiln overnight", 40, DefaultModel())
	if err != nil || !slices.Contains(kept, len(texts)-1) || kept[0] != 0 || kept[1] < 40 {
		t.Errorf("got %v, %v", kept, err)
	}
}

func TestEveryWordFindsItself(t *testing.T) {
	vocabulary := strings.Fields("dying skies happily generously ties cried agreed national studies relational hopeful news crème ŒUVRE")
	ix := NewIndex(vocabulary)
	for i, word := range vocabulary {
		if ix.BM25(word)[i] == 0 {
			t.Errorf("%q is not found", word)
		}
	}
}

func FuzzReadAndSelect(f *testing.F) {
	f.Add(`{"id": 1, "text": "crème brûlée"}`+"\n"+`{"id": "b", "text": "电池 parseURL"}`, "creme 电池")
	f.Fuzz(func(t *testing.T, input, query string) {
		ids, texts, err := Read(strings.NewReader(input))
		if err != nil {
			texts = strings.Split(input, "\n")
		} else if len(ids) != len(texts) {
			t.Fatalf("%d ids for %d texts", len(ids), len(texts))
		}
		ix := NewIndex(texts)
		kept, err := ix.Select(t.Context(), query, 10, DefaultModel())
		spent := 0.0
		for _, i := range kept {
			spent += ix.costs[i]
		}
		if spent > 10 || err != nil && !errors.Is(err, ErrNoMatch) {
			t.Errorf("spent %v, error %v", spent, err)
		}
	})
}
