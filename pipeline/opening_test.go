package pipeline_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

func TestALongRequestThatOpensWithARuleIsTheNextStep(t *testing.T) {
	rule := "Never touch these:\n" + strings.Repeat("- the ledger of the northern warehouse, with its index and all of its backups\n", 10)
	c := fixture.New().User(rule + "\n```\n" + strings.Repeat("move(shelf, cart)\n", 200) + "```").Work(5)
	result, err := pipeline.Compact(t.Context(), &transcript.Transcript{Messages: c.Messages}, pipeline.Config{Budget: 600})
	if err != nil || len(result.Audit.StepsDown) > 0 {
		t.Fatalf("got %+v, error %v", result, err)
	}
}
