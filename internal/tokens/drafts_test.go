package tokens_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/tokens"
)

func TestDraftsHaveTheSizesOfAFreshCount(t *testing.T) {
	parts := []string{"\n- ", "\n- [12] user: ", "\n", "\n\n", " ", "retryCount", "导出", "4f9a1c07", ").", "/", "\n> ", "\n>   - ", "the queue "}
	for _, name := range []string{"estimate", "o200k"} {
		fresh, _ := tokens.ByName(name)
		drafts, err := tokens.ForDrafts(name)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 300 {
			var text strings.Builder
			for range random.IntN(120) {
				text.WriteString(parts[random.IntN(len(parts))])
			}
			if got, want := drafts(text.String()), fresh(text.String()); got != want {
				t.Fatalf("%s: %v tokens, want %v, in %q", name, got, want, text.String())
			}
		}
	}
	if _, err := tokens.ForDrafts("words"); err == nil {
		t.Error("an unknown tokenizer is accepted")
	}
}
