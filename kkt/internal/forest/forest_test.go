package forest_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/forest"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/sym"
	"github.com/structural-compression/continuum/kkt/internal/sym/symtest"
)

// shuffled returns a few trees of springs on a ground, with their nodes in no order.
func shuffled(n int, ground float64) *sym.Matrix {
	return symtest.Build(n, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(uint64(n), 0))
		name := random.Perm(n)
		for i := range n {
			add(i, i, ground)
			if random.IntN(10) > 0 {
				symtest.Spring(add, name[i], name[random.IntN(i+1)], 1+random.Float64())
			}
		}
	})
}

func TestFactorsInvertTheMatrix(t *testing.T) {
	for n := 1; n < 80; n++ {
		a := shuffled(n, 0.1)
		f, err := forest.Analyze(a).Factor(a)
		if err != nil || f.Doubtful {
			t.Fatalf("order %d is doubted, or error %v", n, err)
		}
		diagonal, _ := f.InverseDiagonal(t.Context())
		for i := range n {
			x, b, image := make([]float64, n), make([]float64, n), make([]float64, n)
			b[i] = 1
			f.SolveTo(x, b)
			a.MulTo(image, x)
			if gap := max(floats.Distance(image, b, 2), math.Abs(diagonal[i]-x[i])); !(gap < 1e-12) {
				t.Fatalf("order %d, column %d: off by %g", n, i, gap)
			}
		}
	}
}

func TestACycleIsRefusedAmongFewEdges(t *testing.T) {
	a := symtest.Build(10, func(add func(i, j int, v float64)) {
		for _, ends := range [][2]int{{1, 2}, {2, 5}, {5, 1}, {5, 7}} {
			symtest.Spring(add, ends[0], ends[1], 1)
		}
	})
	if forest.Analyze(a) != nil {
		t.Error("it was taken for a forest")
	}
}

func TestWeakPivotsAreReported(t *testing.T) {
	weak, negative := shuffled(50, 1e-13), shuffled(50, -0.01)
	if f, err := forest.Analyze(weak).Factor(weak); err != nil || !f.Doubtful {
		t.Errorf("next to no ground is not doubted, or error %v", err)
	}
	if _, err := forest.Analyze(negative).Factor(negative); !errors.Is(err, ldl.ErrIndefinite) {
		t.Errorf("got error %v", err)
	}
}
