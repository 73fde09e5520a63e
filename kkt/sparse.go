package kkt

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
)

// MaxFill is the most entries that a factor of Sparse may have.
const MaxFill = ldl.MaxFill

// Sparse solves with the factorization P A Pᵀ = L D Lᵀ. It keeps the given order
// if that has little fill, and otherwise orders by approximate minimum degree.
// It suits chains with hubs, meshes, and many right-hand sides.
//
// The order does not depend on the values, which is safe for definite and
// quasi-definite matrices. A pivot that vanishes, as in a semidefinite K, is
// replaced, and each solve then iterates to undo the change.
type Sparse struct{}

// Factor implements Solver.
func (Sparse) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	m := csr.View(a)
	analysis, err := ldl.AnalyzeGiven(ctx, m)
	if analysis == nil && err == nil {
		analysis, err = reorder(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	return factorSparse(ctx, m, analysis)
}

func reorder(ctx context.Context, a csr.Matrix) (*ldl.Analysis, error) {
	analysis, err := ldl.Analyze(ctx, a)
	if errors.Is(err, ldl.ErrFill) {
		return nil, fmt.Errorf("%w: the limit of the sparse solver is a factor of %d entries", ErrTooLarge, MaxFill)
	}
	return analysis, err
}

func factorSparse(ctx context.Context, a csr.Matrix, analysis *ldl.Analysis) (Factorization, error) {
	factor, err := analysis.Factor(ctx, a)
	if err != nil {
		return nil, err
	}
	stats := Stats{Solver: "sparse", Ordering: "given", Fill: analysis.Fill}
	if analysis.Reordered() {
		stats.Ordering = "amd"
	}
	f := &sparseFactor{factor, a, stats}
	if factor.Doubtful {
		return f.repair(ctx)
	}
	return f, nil
}

type sparseFactor struct {
	factor *ldl.Factor
	a      csr.Matrix
	stats  Stats
}

func (f *sparseFactor) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	f.factor.SolveTo(x, b)
	if f.looksRigid(x, b) {
		if _, err := f.repair(ctx); err != nil {
			return Stats{}, err
		}
	}
	return f.stats, nil
}

// looksRigid reports whether x stores next to no energy xᵀAx for its size. That
// is how a singular matrix shows when the rounding errors of a stiff part have
// passed for the pivot of a soft one.
func (f *sparseFactor) looksRigid(x, b []float64) bool {
	limit := maxCondition * math.Abs(floats.Dot(x, b))
	if f.factor.Largest*floats.Dot(x, x) <= limit {
		return false
	}
	var size float64
	for i, v := range x {
		size += math.Abs(f.a.At(i, i)) * v * v
	}
	return size > limit
}

// repair returns a solver that trusts the factor only as an approximation, or
// ErrSingular.
func (f *sparseFactor) repair(ctx context.Context) (Factorization, error) {
	repaired := &repairedFactor{*f, f.a.Equilibrate()}
	if err := probe(ctx, f.a, repaired.scale, repaired); err != nil {
		return nil, err
	}
	return repaired, nil
}
