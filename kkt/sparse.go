package kkt

import (
	"context"
	"errors"
	"fmt"

	"github.com/james-bowman/sparse"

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
	f := &sparseFactor{factor, stats}
	if !factor.Doubtful {
		return f, nil
	}
	repaired := &repairedFactor{f, a, a.Equilibrate()}
	if _, err := newProbe(a, repaired.scale).try(ctx, repaired); err != nil {
		return nil, err
	}
	return repaired, nil
}

type sparseFactor struct {
	factor *ldl.Factor
	stats  Stats
}

func (f *sparseFactor) SolveTo(_ context.Context, x, b []float64) (Stats, error) {
	f.factor.SolveTo(x, b)
	return f.stats, nil
}
