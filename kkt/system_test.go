package kkt_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
)

func dense(rows int, values ...float64) *mat.Dense {
	return mat.NewDense(rows, len(values)/rows, values)
}

func TestBadProblems(t *testing.T) {
	identity, nan := dense(2, 1, 0, 0, 1), math.NaN()
	for _, test := range []struct {
		name    string
		problem kkt.Problem
		want    error
		mention string
	}{
		{"no matrix", kkt.Problem{}, kkt.ErrShape, "nil"},
		{"nil pointer", kkt.Problem{K: (*sparse.CSR)(nil)}, kkt.ErrShape, "nil"},
		{"not square", kkt.Problem{K: dense(1, 1, 2)}, kkt.ErrShape, "1×2"},
		{"short F", kkt.Problem{K: identity, F: []float64{1}}, kkt.ErrShape, "F has 1"},
		{"D without C", kkt.Problem{K: identity, D: []float64{1}}, kkt.ErrShape, "D has 1"},
		{"wide C", kkt.Problem{K: identity, C: dense(1, 1, 2, 3)}, kkt.ErrShape, "3 columns"},
		{"support out of range", kkt.Problem{K: identity, C: kkt.Supports(2, -1)}, kkt.ErrShape, "column -1"},
		{"broken pointers", kkt.Problem{K: sparse.NewCSR(2, 2, []int{0, 2, 1}, []int{0, 1}, []float64{1, 1})}, kkt.ErrShape, "pointers"},
		{"triplet out of range", kkt.Problem{K: sparse.NewCOO(2, 2, []int{5}, []int{0}, []float64{1})}, kkt.ErrShape, "row 5"},
		{"absurd size", kkt.Problem{K: sparse.NewCOO(math.MaxInt32, math.MaxInt32, nil, nil, nil)}, kkt.ErrTooLarge, "limit"},
		{"NaN in K", kkt.Problem{K: dense(2, 1, 0, 0, nan)}, kkt.ErrNonFinite, "K[1][1]"},
		{"infinity in C", kkt.Problem{K: identity, C: dense(1, 0, math.Inf(1))}, kkt.ErrNonFinite, "C[0][1]"},
		{"NaN in F", kkt.Problem{K: identity, F: []float64{0, nan}}, kkt.ErrNonFinite, "F[1]"},
		{"NaN in D", kkt.Problem{K: identity, C: kkt.Supports(2, 0), D: []float64{nan}}, kkt.ErrNonFinite, "D[0]"},
		{"overflow", kkt.Problem{K: dense(1, 1e-200), F: []float64{1e200}}, kkt.ErrNonFinite, "overflows"},
		{"asymmetric", kkt.Problem{K: dense(2, 2, 1, 1.001, 2)}, kkt.ErrAsymmetric, "K[1][0] is 1.001"},
		{"upper triangle only", kkt.Problem{K: dense(2, 2, 1, 0, 2)}, kkt.ErrAsymmetric, "K[0][1] is 1"},
		{"lower triangle only", kkt.Problem{K: dense(2, 2, 0, 1, 2)}, kkt.ErrAsymmetric, "K[1][0] is 1"},
		{"empty row", kkt.Problem{K: dense(2, 1, 0, 0, 0)}, kkt.ErrSingular, "unknown 1"},
		{"floating without a load", kkt.Problem{K: chain()}, kkt.ErrSingular, ""},
		{"two values for a support", kkt.Problem{K: identity, C: kkt.Supports(2, 0, 0), D: []float64{1, 2}}, kkt.ErrInconsistent, "constraint 1"},
		{"0 = 1", kkt.Problem{K: identity, C: dense(1, 0, 0), D: []float64{1}}, kkt.ErrInconsistent, "constraint 0"},
		{"contradictory sums", kkt.Problem{K: identity, C: dense(2, 1, 1, 2, 2), D: []float64{1, 3}}, kkt.ErrInconsistent, "constraint 1"},
		{"repeated sum", kkt.Problem{K: identity, C: dense(2, 1, 1, 2, 2), D: []float64{1, 2}}, kkt.ErrSingular, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			eachSolver(t, func(t *testing.T, solver kkt.Solver) {
				_, err := kkt.Solve(t.Context(), test.problem, solver)
				if !errors.Is(err, test.want) || !strings.Contains(err.Error(), test.mention) {
					t.Errorf("got %v, want %v with %q", err, test.want, test.mention)
				}
			})
		})
	}
}

func TestEveryFormOfAMatrixGivesTheSameSolution(t *testing.T) {
	// The entries are out of order, one is split in two, and a zero has no mirror.
	triplets := sparse.NewCOO(3, 3,
		[]int{2, 1, 1, 1, 0, 0, 2, 1, 0},
		[]int{2, 2, 1, 0, 1, 0, 1, 1, 2},
		[]float64{1, -1, 1.5, -1, -1, 1, -1, 0.5, 0})
	ptr, ind, val := []int{0, 2, 5, 7}, []int{1, 0, 2, 1, 0, 2, 1}, []float64{-1, 1, -1, 2, -1, 1, -1}
	for _, k := range []mat.Matrix{
		chain(), triplets,
		sparse.NewCSR(3, 3, ptr, ind, val), sparse.NewCSC(3, 3, ptr, ind, val), sparse.NewCSR(3, 3, ptr, ind, val).ToDOK(),
		mat.NewSymBandDense(3, 1, []float64{1, -1, 2, -1, 1, 0}),
		dense(3, 1, -1, 1e-17, -1, 2, math.Nextafter(-1, 0), 0, -1, 1),
	} {
		p := kkt.Problem{K: k, F: []float64{0, 0, 2}, C: kkt.Supports(3, 0).ToCSC(), D: []float64{1}}
		got, err := kkt.Solve(t.Context(), p, nil)
		if err != nil || !floats.EqualApprox(got.U, []float64{1, 3, 5}, 1e-14) {
			t.Errorf("%T: %+v, error %v", k, got, err)
		}
	}
	if !slices.Equal(ind, []int{1, 0, 2, 1, 0, 2, 1}) {
		t.Error("the caller's storage was changed")
	}
}

func TestRedundantConstraintsCarryNoForce(t *testing.T) {
	c := dense(4, 1, 0, 0, 0, 0, 2, 3, 0, 0, 1, 0, -1)
	got, err := kkt.Solve(t.Context(), kkt.Problem{K: chain(), C: c, D: []float64{1, 6, 3, -2}}, nil)
	if err != nil || !slices.Equal(got.U, []float64{1, 2, 3}) || !slices.Equal(got.Lambda, []float64{1, -0.5, 0, 0}) {
		t.Errorf("%+v, error %v", got, err)
	}
}

func TestConstraintsInAnyUnitsAreMet(t *testing.T) {
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		for _, unit := range []float64{1e-30, 1e30} {
			p := kkt.Problem{K: chain(), C: dense(1, unit, unit, unit), D: []float64{6 * unit}}
			got, err := kkt.Solve(t.Context(), p, solver)
			if err != nil || !floats.EqualApprox(got.U, []float64{2, 2, 2}, 1e-10) {
				t.Errorf("unit %g: %+v, error %v", unit, got, err)
			}
		}
	})
}

func TestEmptyProblem(t *testing.T) {
	if got, err := kkt.Solve(t.Context(), kkt.Problem{K: new(mat.Dense)}, nil); err != nil || len(got.U) != 0 {
		t.Errorf("%+v, error %v", got, err)
	}
}

func TestDenseRefusesLargeSystems(t *testing.T) {
	const n = kkt.MaxDense + 1
	k := sparse.NewDIA(n, n, slices.Repeat([]float64{1}, n))
	if _, err := kkt.Factor(t.Context(), k, nil, kkt.Dense{}); !errors.Is(err, kkt.ErrTooLarge) {
		t.Errorf("got error %v", err)
	}
}

func TestUnknownSolverName(t *testing.T) {
	if _, err := kkt.ByName("lu"); !errors.Is(err, kkt.ErrUnknownSolver) {
		t.Errorf("got error %v", err)
	}
}

// scaling is a wrong solver, which answers x = factor · b.
type scaling float64

func (s scaling) Factor(context.Context, *sparse.CSR) (kkt.Factorization, error) { return s, nil }

func (s scaling) SolveTo(_ context.Context, x, b []float64) (kkt.Stats, error) {
	floats.ScaleTo(x, float64(s), b)
	return kkt.Stats{Solver: "scaling"}, nil
}

func TestDriverRefinesOrRefusesWhatASolverReturns(t *testing.T) {
	p := kkt.Problem{K: dense(1, 1), F: []float64{1}}
	got, err := kkt.Solve(t.Context(), p, scaling(1.001))
	if err != nil || math.Abs(got.U[0]-1) > 1e-11 || got.Stats.Refinements != 3 {
		t.Errorf("a rough solver gave %+v, error %v", got, err)
	}
	for solver, want := range map[scaling]error{3: kkt.ErrNotConverged, scaling(math.Inf(1)): kkt.ErrNonFinite} {
		if _, err := kkt.Solve(t.Context(), p, solver); !errors.Is(err, want) {
			t.Errorf("factor %v gave error %v, want %v", solver, err, want)
		}
	}
}

// expander is a random graph on a foundation, whose factor fills in.
func expander(n int, ground float64) kkt.Problem {
	random := rand.New(rand.NewPCG(1, 2))
	k := sparse.NewCOO(n, n, nil, nil, nil)
	for i := range n {
		k.Set(i, i, ground)
		for range 4 {
			addSpring(k, i, random.IntN(n), 1)
		}
	}
	return kkt.Problem{K: k, F: normals(random, n)}
}

func TestCGStopsAtItsLimit(t *testing.T) {
	if _, err := kkt.Solve(t.Context(), expander(100, 1), kkt.CG{MaxIterations: 2}); !errors.Is(err, kkt.ErrNotConverged) {
		t.Errorf("got error %v", err)
	}
}

// countdown is a context that is cancelled after it has been asked a few times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellationAtEveryStage(t *testing.T) {
	p := expander(300, 0.01)
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		for polls := 0; ; polls += 1 + polls/8 {
			ctx := &countdown{t.Context(), polls}
			_, err := kkt.Solve(ctx, p, solver)
			if ctx.left >= 0 && err == nil {
				return
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("cancelled after %d polls: error %v", polls, err)
			}
		}
	})
}

func TestSolutionsDoNotDependOnTheNumberOfThreads(t *testing.T) {
	p := expander(400, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		var solutions [2][]float64
		for i, threads := range []int{1, 8} {
			runtime.GOMAXPROCS(threads)
			got, err := kkt.Solve(t.Context(), p, solver)
			if err != nil {
				t.Fatal(err)
			}
			solutions[i] = got.U
		}
		if !slices.Equal(solutions[0], solutions[1]) {
			t.Error("the bits differ")
		}
	})
}
