package given_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/given"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/sym"
	"github.com/structural-compression/continuum/kkt/internal/sym/symtest"
)

var limit = given.Limit{Ratio: 6, Spare: 1 << 11}

// chainWithHubs joins each node to a near one, and to one of the last few.
func chainWithHubs(seed uint64, n, hubs int) *sym.Matrix {
	return symtest.Build(n, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(seed, 0))
		for i := range n {
			add(i, i, 1)
			symtest.Spring(add, i, min(i+random.IntN(4), n-1), random.Float64())
			symtest.Spring(add, i, max(n-1-random.IntN(hubs), 0), random.Float64())
		}
	})
}

func checkFactor(t *testing.T, a *sym.Matrix, f *given.Factor, tolerance float64) {
	t.Helper()
	n := a.Order()
	diagonal, _ := f.InverseDiagonal(t.Context())
	for i := n - 1; i >= 0; i -= 17 {
		x, b, image := make([]float64, n), make([]float64, n), make([]float64, n)
		b[i] = 1
		f.SolveTo(x, b)
		a.MulTo(image, x)
		if gap := max(floats.Distance(image, b, 2), math.Abs(diagonal[i]-x[i])); !(gap < tolerance) {
			t.Fatalf("order %d, column %d: off by %g", n, i, gap)
		}
	}
}

func TestFactorsInvertTheMatrix(t *testing.T) {
	var factored int
	for seed := range uint64(200) {
		n := 1 + 2*int(seed)
		a := chainWithHubs(seed, n, 1+int(seed%30))
		pattern, err := given.Analyze(t.Context(), a, limit)
		if err != nil || pattern == nil {
			continue
		}
		factored++
		f, err := pattern.Factor(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		checkFactor(t, a, f, 1e-13)
	}
	if factored < 150 {
		t.Errorf("only %d orders were kept", factored)
	}
}

func TestACountedOrderInvertsTheMatrixAndCountsItsInertia(t *testing.T) {
	for seed := range uint64(100) {
		n := 1 + 3*int(seed)
		// Each row outweighs its neighbours, so its sign is that of an eigenvalue.
		a, negative := symtest.Springs(seed, n, n*int(1+seed%4)/2), 0
		for i := 0; i < n && seed%2 == 1; i += 3 {
			a.Diagonal[i] *= -1
			negative++
		}
		analysis, err := ldl.Analyze(t.Context(), a, a.Graph(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var tree given.Tree
		tree.Order, tree.Parent, tree.Count = analysis.Tree()
		f, err := tree.Factor(t.Context(), a)
		if err != nil || f.Negative != negative || f.Fill() != analysis.Fill {
			t.Fatalf("order %d: wrong inertia or fill, or error %v", n, err)
		}
		checkFactor(t, a, f, 1e-13)
	}
}

func TestAWideBandIsRefused(t *testing.T) {
	if pattern, err := given.Analyze(t.Context(), symtest.Grid(60, 60), limit); pattern != nil || err != nil {
		t.Errorf("kept, or error %v", err)
	}
}
