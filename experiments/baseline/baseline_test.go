package baseline_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/structural-compression/continuum/experiments/baseline"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

func Example() {
	span := baseline.Prepare(&transcript.Transcript{Messages: []transcript.Message{
		{Kind: transcript.Result, Text: "The cache expires hourly."},
		{Kind: transcript.Request, Text: "Cache expiry?"},
		{Kind: transcript.Result, Text: "Nothing else was found in the logs."},
	}})
	for _, method := range []baseline.Method{baseline.Newest, baseline.Masked, baseline.BM25} {
		text, err := method(context.Background(), span, 11)
		fmt.Printf("%q %v\n", text, err)
	}
	// Output:
	// " expiry?\nNothing else was found in the logs." <nil>
	// "Cache expiry?" <nil>
	// "The cache expires hourly.\nCache expiry?\n" <nil>
}

func TestMethodsFillButNeverPassTheBudget(t *testing.T) {
	span := baseline.Prepare(&transcript.Transcript{Messages: []transcript.Message{
		{Kind: transcript.System, Text: strings.Repeat("PROMPT ", 500)},
		{Kind: transcript.Assistant, Text: strings.Repeat("a line of output\n", 400)},
		{Kind: transcript.Assistant, Text: strings.Repeat("没有空格", 400)},
		{Kind: transcript.Request, Text: "unmatched"},
	}})
	for name, method := range map[string]baseline.Method{
		"newest": baseline.Newest, "masked": baseline.Masked,
		"BM25": baseline.BM25, "random": baseline.Random,
	} {
		for _, budget := range []int{1, 300, 3000} {
			text, err := method(t.Context(), span, budget)
			again, _ := method(t.Context(), span, budget)
			if size := int(tokens.Floor(text)); err != nil || size > budget || size < budget-150 {
				t.Errorf("%s: %d tokens of %d, error %v", name, size, budget, err)
			}
			if text != again || !utf8.ValidString(text) || strings.Contains(text, "PROMPT") {
				t.Errorf("%s at %d: unrepeatable, torn or holding the prompt: %.80q", name, budget, text)
			}
		}
	}
}
