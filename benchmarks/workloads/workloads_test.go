package workloads_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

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
	{"mesh", workloads.Mesh, 100, 300, "cg", ""},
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

func TestEachFamilyHasTheInertiaOfItsEquations(t *testing.T) {
	for want, build := range map[kkt.Inertia]func() (kkt.Problem, error){
		{Positive: 60}:               func() (kkt.Problem, error) { return workloads.Grid(6, 3, 4, 5) },
		{Positive: 192}:              func() (kkt.Problem, error) { return workloads.Elasticity(4) },
		{Positive: 300}:              func() (kkt.Problem, error) { return workloads.Neighbours(300, 3) },
		{Positive: 200}:              func() (kkt.Problem, error) { return workloads.PowerLaw(200, 6) },
		{Positive: 80, Negative: 60}: func() (kkt.Problem, error) { return workloads.InteriorPoint(80) },
		{Positive: 60, Negative: 25}: func() (kkt.Problem, error) { return workloads.SaddlePoint(5) },
	} {
		p, err := build()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := measure.Once(t.Context(), p, kkt.Sparse{}, measure.WallClock()); err != nil || got.Stats.Inertia != want {
			t.Errorf("inertia %v, want %v; error %v", got.Stats.Inertia, want, err)
		}
	}
}

func TestARotationStrainsNoBrick(t *testing.T) {
	const side = 4
	p, err := workloads.Elasticity(side)
	if err != nil {
		t.Fatal(err)
	}
	u := mat.NewVecDense(len(p.F), nil)
	for node := range side * side * side {
		u.SetVec(3*node, -float64(node/side%side))
		u.SetVec(3*node+1, float64(node%side))
	}
	var forces mat.VecDense
	forces.MulVec(p.K, u)
	// Only the first layer, which is tied to the fixed face, feels a force.
	if rest := forces.SliceVec(3*side*side, len(p.F)); mat.Norm(rest, 2) > 1e-13 || forces.Norm(2) < 0.1 {
		t.Errorf("forces of %g, and %g beyond the first layer", forces.Norm(2), mat.Norm(rest, 2))
	}
}

func TestReducedHasTheSameFreeUnknowns(t *testing.T) {
	whole := must(workloads.Reference(40))
	want := must(kkt.Solve(t.Context(), whole, kkt.Sparse{})).U
	got := must(kkt.Solve(t.Context(), must(workloads.Reduced(t.Context(), whole)), kkt.Sparse{})).U
	free := slices.DeleteFunc(want, func(u float64) bool { return !slices.Contains(got, u) })
	if len(got) != len(whole.F)-len(whole.D) || !slices.Equal(free, got) {
		t.Errorf("%d of %d unknowns agree", len(free), len(got))
	}
}
