package tokens_test

import (
	"os"
	"slices"
	"testing"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline"
)

func TestRealCheckpointsKeepTheirBudgetInO200k(t *testing.T) {
	sources, err := retention.Open(os.DirFS(shareddata.Path(t, "exam")), 1)
	if err != nil {
		t.Fatal(err)
	}
	exact, _ := tokens.ByName("o200k")
	cfg := pipeline.DefaultConfig()
	cfg.Budget = 2000
	var ratios []float64
	for _, source := range sources {
		cases, err := source.Cases()
		if err != nil {
			t.Fatal(err)
		}
		result, err := pipeline.Compact(t.Context(), cases[0].Past, cfg)
		if err != nil {
			t.Fatal(err)
		}
		size := exact(result.Text)
		if size > 1.05*float64(cfg.Budget) {
			t.Errorf("%s: %v tokens", source.Name, size)
		}
		ratios = append(ratios, tokens.Estimate(result.Text)/size)
	}
	slices.Sort(ratios)
	t.Logf("estimate ÷ o200k on %d checkpoints: least %.3f, median %.3f, most %.3f", len(ratios), ratios[0], ratios[len(ratios)/2], slices.Max(ratios))
}
