package ldl_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/sym"
	"github.com/structural-compression/continuum/kkt/internal/sym/symtest"
)

func factor(t *testing.T, a *sym.Matrix, kept []int32, pivoting ldl.Pivoting) (*ldl.Analysis, *ldl.Factor) {
	t.Helper()
	s, err := ldl.Analyze(t.Context(), a, a.Graph(), kept)
	if err != nil {
		t.Fatal(err)
	}
	f, err := s.Factor(t.Context(), a, pivoting)
	if err != nil {
		t.Fatalf("order %d: %v", a.Order(), err)
	}
	return s, f
}

// The driver's refinement would hide small mistakes, so the factor is checked here.
func checkFactor(t *testing.T, a *sym.Matrix, f *ldl.Factor, tolerance float64) {
	t.Helper()
	diagonal, err := f.InverseDiagonal(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	n := a.Order()
	var units, block [][]float64
	for i := 0; i < n; i += 1 + n/7 {
		units, block = append(units, make([]float64, n)), append(block, make([]float64, n))
		units[len(units)-1][i] = 1
	}
	f.SolveBlockTo(block, units)
	for r, b := range units {
		x, image, i := make([]float64, n), make([]float64, n), slices.Index(b, 1)
		f.SolveTo(x, b)
		a.MulTo(image, x)
		gap := max(floats.Distance(image, b, 2), floats.Distance(x, block[r], 2), math.Abs(diagonal[i]-x[i]))
		if !(gap < tolerance*floats.Norm(x, 2)) {
			t.Fatalf("order %d, column %d: off by %g", n, i, gap)
		}
	}
}

func TestDefiniteFactorsInvertTheMatrix(t *testing.T) {
	for seed := range uint64(60) {
		n := 1 + 7*int(seed)
		a := symtest.Springs(seed, n, n*int(1+seed%9)/2)
		_, f := factor(t, a, nil, ldl.Definite)
		checkFactor(t, a, f, 1e-13)
	}
}

func TestPivotingInvertsTheMatrixAndCountsItsInertia(t *testing.T) {
	var total ldl.Summary
	for seed := range uint64(80) {
		n := 2 + 2*int(seed)
		a, err := symtest.Indefinite(seed, n, n*int(1+seed%5)/2).Matched(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		_, f := factor(t, a, nil, ldl.Strict)
		checkFactor(t, a, f, 1e-8)
		var eigen mat.EigenSym
		eigen.Factorize(symtest.Dense(a), false)
		if want, _ := slices.BinarySearch(eigen.Values(nil), 0); f.Negative != want {
			t.Errorf("order %d: %d negative eigenvalues, want %d", n, f.Negative, want)
		}
		total.Pairs += f.Pairs
		total.Delays += f.Delays
	}
	if total.Pairs < 100 || total.Delays < 20 {
		t.Errorf("too little pivoting: %+v", total)
	}
	a := symtest.Indefinite(1, 1500, 5000) // with fronts wider than a block
	_, f := factor(t, a, nil, ldl.Strict)
	checkFactor(t, a, f, 1e-7)
}

func TestDefiniteRefusesAnIndefiniteMatrix(t *testing.T) {
	a := symtest.Indefinite(1, 20, 20)
	s, _ := factor(t, a, nil, ldl.Strict)
	if _, err := s.Factor(t.Context(), a, ldl.Definite); !errors.Is(err, ldl.ErrIndefinite) {
		t.Errorf("got error %v", err)
	}
}

// withTwins gives each row of a from one to four rows, joined as it is and to each other.
func withTwins(a *sym.Matrix) *sym.Matrix {
	first := []int{0}
	for i := range a.Order() {
		first = append(first, first[i]+1+i*i%7%4)
	}
	return symtest.Build(first[a.Order()], func(add func(i, j int, v float64)) {
		a.Whole().Square().DoNonZero(func(i, j int, v float64) {
			for r := first[i]; r < first[i+1]; r++ {
				for c := first[j]; c < min(first[j+1], r); c++ {
					symtest.Spring(add, r, c, math.Abs(v))
				}
				add(r, r, 0.1)
			}
		})
	})
}

func TestTwinsAreCountedAsTheirRowsWouldBe(t *testing.T) {
	for seed := range uint64(30) {
		n := 10 + 5*int(seed)
		a := withTwins(symtest.Springs(seed, n, n*int(1+seed%5)/2))
		if _, first := a.Graph().MergeTwins(); first == nil {
			t.Fatal("no twins were merged")
		}
		_, f := factor(t, a, nil, ldl.Definite) // a wrong count would break the layout
		checkFactor(t, a, f, 1e-12)
	}
}

func TestLargeFactorsHaveTheSameBitsOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	cube := symtest.Grid(22, 22, 22)
	for name, c := range map[string]struct {
		a        *sym.Matrix
		pivoting ldl.Pivoting
		ordering string
	}{
		"cube":         {cube, ldl.Definite, "dissection"},
		"pivoted cube": {cube, ldl.Strict, "dissection"},
		"twins":        {withTwins(symtest.Grid(14, 14, 14)), ldl.Definite, "dissection"},
		"delays":       {symtest.Indefinite(1, 9000, 6000), ldl.Strict, "amd"},
	} {
		var solutions [2][]float64
		for i, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			s, f := factor(t, c.a, nil, c.pivoting)
			if s.Ordering != c.ordering {
				t.Errorf("%s: ordered by %s", name, s.Ordering)
			}
			solutions[i] = make([]float64, c.a.Order())
			f.SolveTo(solutions[i], c.a.Diagonal)
			if i == 1 {
				checkFactor(t, c.a, f, map[string]float64{"dissection": 1e-12, "amd": 1e-7}[c.ordering])
			}
		}
		if !slices.Equal(solutions[0], solutions[1]) {
			t.Errorf("%s: the bits differ", name)
		}
	}
}

func TestKeptRowsGetTheSchurComplement(t *testing.T) {
	for seed := range uint64(40) {
		n := 6 + 3*int(seed)
		a := symtest.Springs(seed, n, n*int(1+seed%4)/2)
		var kept []int32
		for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(n)[:n/3] {
			kept = append(kept, int32(i))
		}
		_, f := factor(t, a, kept, ldl.Definite)
		sum := symtest.Dense(a)
		var inverse, product mat.Dense
		if err := inverse.Inverse(sum); err != nil {
			t.Fatal(err)
		}
		f.Schur(func(rows []int32, block []float64) {
			for c, j := range rows {
				for r := c; r < len(rows); r++ {
					sum.SetSym(int(rows[r]), int(j), sum.At(int(rows[r]), int(j))+block[c*len(rows)+r])
				}
			}
		})
		// The complement is the inverse of the kept block of the inverse.
		restrict := func(m mat.Matrix) *mat.Dense {
			block := mat.NewDense(len(kept), len(kept), nil)
			block.Apply(func(i, j int, _ float64) float64 { return m.At(int(kept[i]), int(kept[j])) }, block)
			return block
		}
		product.Mul(restrict(sum), restrict(&inverse))
		if !mat.EqualApprox(&product, mat.NewDiagDense(len(kept), slices.Repeat([]float64{1}, len(kept))), 1e-12) {
			t.Fatalf("wrong for order %d", n)
		}
	}
}
