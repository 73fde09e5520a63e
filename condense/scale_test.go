package condense_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// floor is a square field whose correlation fades over about 1/√ground cells.
func floor(side int, ground float64) *fem.Structure {
	s := fem.New(side * side)
	for i := range side * side {
		s.Ground(i, ground)
		s.Load(i, 1)
		if i%side > 0 {
			s.Spring(i, i-1, 1)
		}
		if i >= side {
			s.Spring(i, i-side, 1)
		}
	}
	return s
}

// countingSolver is an iterative solver that counts its solves.
type countingSolver struct {
	kkt.Factorization
	solves *atomic.Int64
}

func (c countingSolver) Factor(ctx context.Context, a *sparse.CSR) (_ kkt.Factorization, err error) {
	c.Factorization, err = kkt.CG{}.Factor(ctx, a)
	return c, err
}

func (c countingSolver) SolveTo(ctx context.Context, x, b []float64) (kkt.Stats, error) {
	c.solves.Add(1)
	return c.Factorization.SolveTo(ctx, x, b)
}

func TestEnergyTakesOneSolveAPickWithTheGivenSolver(t *testing.T) {
	const picks = 20
	s, solver := floor(50, 0.05), countingSolver{solves: new(atomic.Int64)}
	opts := options{Selector: condense.Energy{}, Budget: picks}
	estimated := must(condense.Reduce(t.Context(), s, nil, opts, solver))(t)
	if solves := solver.solves.Load(); solves != picks+2 { // the response and the certificate take one each
		t.Errorf("%d solves for %d picks", solves, picks)
	}
	sys := estimated.Response.System
	left := must(kkt.Solve(t.Context(), kkt.Problem{K: sys.K, C: kkt.Supports(s.Len(), estimated.Kept...), F: sys.Load}, nil))(t)
	if released := floats.Sum(estimated.Response.U) - floats.Sum(left.U); math.Abs(released-estimated.Value) > 1e-6*released {
		t.Errorf("the value is %v, and the energy released %v", estimated.Value, released)
	}
	exact := must(condense.Reduce(t.Context(), s, nil, opts, kkt.Sparse{}))(t)
	if ratio := estimated.Value / exact.Value; ratio < 0.9 || ratio < *estimated.Certificate.OptimalityBound {
		t.Errorf("%v of the exact greedy value, with the bound %v", ratio, *estimated.Certificate.OptimalityBound)
	}
}

func TestSensorsBeatARegularGrid(t *testing.T) {
	const side = 16
	for _, ground := range []float64{0.002, 0.02, 0.2} {
		result := must(condense.Reduce(t.Context(), floor(side, ground), nil, options{Selector: condense.Variance{}, Budget: 16}, nil))(t)
		var grid []int
		for i := range 16 {
			grid = append(grid, (2+i/4*4)*side+2+i%4*4)
		}
		sys := result.Response.System
		if ours, theirs := totalVariance(t, sys, result.Kept), totalVariance(t, sys, grid); ours >= theirs {
			t.Errorf("ground %v: the variance is %v, and the grid's %v", ground, ours, theirs)
		}
	}
}

func TestSketchedVarianceReportsExactGains(t *testing.T) {
	s := floor(46, 0.05)
	result := must(condense.Reduce(t.Context(), s, nil, options{Selector: condense.Variance{}, Budget: 3}, nil))(t)
	total := func(pinned ...int) float64 {
		factored := must(kkt.Factor(t.Context(), result.Response.System.K, kkt.Supports(s.Len(), pinned...), kkt.Sparse{}))(t)
		return floats.Sum(must(factored.InverseDiagonal(t.Context()))(t))
	}
	if want := total() - total(result.Kept...); math.Abs(result.Value-want) > 1e-6*want || result.Certificate.OptimalityBound != nil {
		t.Errorf("the value is %v, want %v, with the bound %v", result.Value, want, result.Certificate.OptimalityBound)
	}
}

func TestFacilityTakesADenseSimilarityAsItDoesASparseOne(t *testing.T) {
	const n = 30
	rng := rand.New(rand.NewPCG(4, 4))
	similarity := sparse.NewDOK(n, 2*n)
	for range 10 * n {
		similarity.Set(rng.IntN(n), rng.IntN(2*n), rng.Float64())
	}
	response := must(condense.Uncoupled(make([]float64, n)))(t)
	choose := func(m mat.Matrix) (*condense.Selection, error) {
		return response.Select(t.Context(), response.Nodes(), options{Selector: condense.Facility{Similarity: m}, Budget: 6})
	}
	want, got := must(choose(similarity.ToCSR()))(t), must(choose(similarity.ToDense()))(t)
	if err := must(response.Certify(t.Context(), got))(t).Err(); err != nil || !slices.Equal(got.Kept, want.Kept) {
		t.Errorf("kept %v, want %v; the certificate says %v", got.Kept, want.Kept, err)
	}
	for _, other := range []mat.Matrix{similarity, (*mat.Dense)(nil), (*sparse.CSR)(nil)} {
		if _, err := choose(other); err == nil {
			t.Errorf("a %T was accepted", other)
		}
	}
}

func TestNoSwapImprovesOnFacility(t *testing.T) {
	const n = 30
	rng := rand.New(rand.NewPCG(9, 9))
	for trial := range 20 {
		similarity := sparse.NewDOK(n, n)
		for range n * (3 + trial) {
			similarity.Set(rng.IntN(n), rng.IntN(n), rng.Float64())
		}
		selector := condense.Facility{Similarity: similarity.ToCSR()}
		response := must(condense.Uncoupled(make([]float64, n)))(t)
		items := response.Nodes()
		items[0].Support = true
		kept := must(response.Select(t.Context(), items, options{Selector: selector, Budget: 6}))(t).Kept
		value := served(selector.Similarity, kept)
		for swap := range n * (len(kept) - 1) {
			other := slices.Clone(kept)
			other[1+swap/n] = swap % n
			if better := served(selector.Similarity, other); better > value+1e-9 {
				t.Fatalf("trial %d: %v has %v, and %v has %v", trial, kept, value, other, better)
			}
		}
	}
}
