package pipeline_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
)

func TestAFocusBringsWhatBearsOnItAndKeepsTheNextStep(t *testing.T) {
	t.Parallel()
	c, line := buried()
	cfg := withBudget(800)
	wantNone(t, compact(t, &c.Transcript, cfg).Text, line)

	cfg.Focus = "Which tariffs apply to zinc?"
	got := compact(t, &c.Transcript, cfg).Text
	wantAll(t, got, line, "./survey")
	wantNone(t, got, cfg.Focus)
	if e := entryWith(t, got, "mend the parser"); e.Section != layout.NextStep {
		t.Errorf("the latest request is %+v", e)
	}
}
