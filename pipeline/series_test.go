package pipeline_test

import (
	"errors"
	"io/fs"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/transcript"
)

func TestASeriesSolvesOnceAndGivesTheResultsOfSingleCompactions(t *testing.T) {
	data, _ := fs.ReadFile(sample.FS(), "session.json")
	source, err := transcript.Parse(data, "session.json")
	if err != nil {
		t.Fatal(err)
	}
	span, err := pipeline.Prepare(t.Context(), source, pipeline.Config{})
	if err != nil {
		t.Fatal(err)
	}
	stages, texts := map[string]int{}, map[string]bool{}
	series, err := span.Series(pipeline.Config{Budget: 4000, OnStage: func(name string, _ time.Duration) { stages[name]++ }})
	if err != nil {
		t.Fatal(err)
	}
	for _, threshold := range []float64{0, 0.05, 0.2, 0.5, 0} {
		for _, minKeep := range []int{8, 64} {
			got, err := series.Compact(t.Context(), threshold, minKeep)
			want, wantErr := span.Compact(t.Context(), pipeline.Config{Budget: 4000, SelectionThreshold: &threshold, MinKeep: minKeep})
			if err := errors.Join(err, wantErr); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(pipeline.Audit{}, "Solve")); diff != "" {
				t.Errorf("threshold %v, minKeep %d (-single +series):\n%s", threshold, minKeep, diff)
			}
			texts[got.Text] = true
		}
	}
	if stages["solve"] != 1 || len(texts) < 3 {
		t.Errorf("%d solves for %d different checkpoints", stages["solve"], len(texts))
	}
	if _, err := series.Compact(t.Context(), 2, 8); !errors.As(err, new(*pipeline.ConfigError)) {
		t.Errorf("a threshold of 2 gave %v", err)
	}
}
