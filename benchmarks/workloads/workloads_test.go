package workloads_test

import (
	"testing"

	"github.com/structural-compression/continuum/benchmarks/measure"
	"github.com/structural-compression/continuum/benchmarks/workloads"
	"github.com/structural-compression/continuum/kkt"
)

var families = []struct {
	name         string
	build        func(size int) (kkt.Problem, error)
	small, large int
	// How Auto should solve the small one.
	solver, ordering string
}{
	{"reference", workloads.Reference, 2000, 100_000, "sparse", "given"},
	{"terms", workloads.Terms, 5000, 100_000, "cg", ""},
	{"mesh", workloads.Mesh, 60, 300, "cg", "amd"},
}

func TestAutoPicksTheMethodThatSuitsEachFamily(t *testing.T) {
	for _, family := range families {
		p, err := family.build(family.small)
		if err != nil {
			t.Fatal(err)
		}
		result, err := measure.Once(t.Context(), p, kkt.Auto{}, measure.WallClock())
		if err != nil || result.Stats.Solver != family.solver || result.Stats.Ordering != family.ordering {
			t.Errorf("%s: %+v, error %v", family.name, result.Stats, err)
		}
	}
}

// BenchmarkAuto is for profiling. The command in benchmarks/solvers compares.
func BenchmarkAuto(b *testing.B) {
	for _, family := range families {
		b.Run(family.name, func(b *testing.B) {
			p, err := family.build(family.large)
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := kkt.Solve(b.Context(), p, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
