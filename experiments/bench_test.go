package experiments_test

import (
	"testing"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/pipeline"
)

func BenchmarkSweepAndReport(b *testing.B) {
	sources, err := retention.Open(sample.FS(), 1)
	if err != nil {
		b.Fatal(err)
	}
	dir := b.TempDir()
	for b.Loop() {
		result, err := experiments.Sweep{Base: pipeline.DefaultConfig()}.Run(b.Context(), sources)
		if err != nil {
			b.Fatal(err)
		}
		r, err := report.New(b.Context(), result, experiments.Target{})
		if err != nil {
			b.Fatal(err)
		}
		if err := r.Write(dir); err != nil {
			b.Fatal(err)
		}
	}
}
