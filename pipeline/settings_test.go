package pipeline_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

func TestAFocusLeavesTheRestOfTheBudgetToOtherItems(t *testing.T) {
	cfg := withBudget(4000)
	cfg.Focus = "journal"
	if audit := compact(t, session(t), cfg).Audit; audit.Tokens < 3700 || len(audit.Warnings) > 0 {
		t.Errorf("%d tokens, with warnings %q", audit.Tokens, audit.Warnings)
	}
	cfg.SelectionThreshold = new(0.5)
	if audit := compact(t, session(t), cfg).Audit; audit.Tokens > 3000 {
		t.Errorf("a threshold that is set leaves %d tokens", audit.Tokens)
	}
}

func TestAFocusThatMatchesNothingIsReported(t *testing.T) {
	cfg := withBudget(2000)
	plain := compact(t, session(t), cfg)
	cfg.Focus = "zeppelin"
	result := compact(t, session(t), cfg)
	if result.Text != plain.Text || !strings.Contains(strings.Join(result.Audit.Warnings, ""), "focus was not used") {
		t.Errorf("warnings %q for\n%s", result.Audit.Warnings, result.Text)
	}
}

func TestMoreRoomForNamesIsFilledWithNames(t *testing.T) {
	before := -1
	for _, weight := range []float64{0, 1, 3, 10} {
		cfg := withBudget(4000)
		cfg.TermWeight = weight
		doc, _, err := checkpoint.Parse(compact(t, session(t), cfg).Text)
		if err != nil {
			t.Fatal(err)
		}
		if len(doc.Names.Names) <= max(before, 3*before/2) {
			t.Errorf("termWeight %v lists %d names, after %d", weight, len(doc.Names.Names), before)
		}
		before = len(doc.Names.Names)
	}
}
