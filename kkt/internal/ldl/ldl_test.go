package ldl

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// quasiDefinite returns a diagonally dominant matrix whose diagonal has both signs.
func quasiDefinite(seed uint64, n, edges int) csr.Matrix {
	return csr.Gather(n, func(visit func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(seed, 0))
		sign := func(i int) float64 { return float64(1 - 2*(i%2)) }
		for i := range n {
			visit(i, i, sign(i))
		}
		for range edges {
			if i, j, v := random.IntN(n), random.IntN(n), random.Float64(); i != j {
				visit(i, j, v)
				visit(j, i, v)
				visit(i, i, sign(i)*v)
				visit(j, j, sign(j)*v)
			}
		}
	}).Tidy()
}

// The driver's refinement would hide small mistakes of a kernel, so each is
// checked here to full precision.
func TestEveryKernelInvertsTheMatrix(t *testing.T) {
	var given, columns, fronts int
	for seed := range uint64(120) {
		n := 1 + 3*int(seed)
		a := quasiDefinite(seed, n, n*int(1+seed%9)/2)
		s, err := AnalyzeGiven(t.Context(), a)
		if s == nil && err == nil {
			s, err = Analyze(t.Context(), a)
		}
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case s.frontal():
			fronts++
		case s.Reordered():
			columns++
		default:
			given++
		}
		checkFactor(t, a, s)
	}
	if min(given, columns, fronts) < 10 {
		t.Errorf("too few cases of a kind: %d given, %d by columns, %d by fronts", given, columns, fronts)
	}
}

func checkFactor(t *testing.T, a csr.Matrix, s *Analysis) {
	t.Helper()
	f, err := s.Factor(t.Context(), a)
	if err != nil || f.Doubtful {
		t.Fatalf("order %d: doubtful, or error %v", a.Rows(), err)
	}
	diagonal, err := f.InverseDiagonal(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	n := a.Rows()
	for i := 0; i < n; i += 17 {
		x, b, r := make([]float64, n), make([]float64, n), make([]float64, n)
		b[i] = 1
		f.SolveTo(x, b)
		a.ResidualTo(r, x, b)
		if !(floats.Norm(r, 2) < 1e-14 && math.Abs(diagonal[i]-x[i]) < 1e-14) {
			t.Fatalf("order %d, column %d: residual %g, diagonal %g for %g", n, i, floats.Norm(r, 2), diagonal[i], x[i])
		}
	}
}
