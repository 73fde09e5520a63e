package kkt

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
)

// Auto chooses a method from the matrix alone, so the same input always gives the
// same bits. It takes the first of these that applies:
//
//  1. Sparse, if the given order has little fill.
//  2. CG, if the matrix is diagonally dominant by a margin, as a graph on a
//     foundation is.
//  3. CG, if the matrix is diagonally dominant and its factor, after reordering,
//     would cost more than a thousand iterations.
//  4. Sparse.
//
// If CG is slow to converge, Sparse takes over. If Sparse finds a small matrix
// singular, Dense, which pivots, has the last word.
type Auto struct {
	// Solves is the number of right-hand sides that are expected. The more there
	// are, the more a factorization is worth. Zero or less means one.
	Solves int
}

const (
	// firmShare is the share of the stiffness that the ground must give for CG to be
	// tried without looking at the fill, and firmIterations is how long it gets.
	firmShare      = 0.02
	firmIterations = 500
	// flopsPerEntry is the number of operations that a factorization does in the
	// time that an iteration spends on one entry of the matrix.
	flopsPerEntry = 10
	// costlyFactor is the cost, in iterations, from which a factorization is put off.
	costlyFactor = 1000
	// smallSystem is the most unknowns for which Dense is asked.
	smallSystem = 500
)

// Factor implements Solver.
func (s Auto) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	f, err := choose(ctx, csr.View(a), max(s.Solves, 1))
	if n, _ := a.Dims(); n <= smallSystem && errors.Is(err, ErrSingular) {
		if pivoted, err := (Dense{}).Factor(ctx, a); err == nil {
			return pivoted, nil
		}
	}
	return f, err
}

func choose(ctx context.Context, a csr.Matrix, solves int) (Factorization, error) {
	analysis, err := ldl.AnalyzeGiven(ctx, a)
	if err != nil {
		return nil, err
	}
	if analysis != nil {
		return factorSparse(ctx, a, analysis)
	}
	d := measureDominance(a)
	if d.grounded && d.share >= firmShare && solves < 20 {
		return tryCG(ctx, a, d, firmIterations)
	}
	analysis, err = reorder(ctx, a)
	if errors.Is(err, ErrTooLarge) {
		return CG{}.factor(ctx, a, d)
	}
	if err != nil {
		return nil, err
	}
	if cost := int(analysis.Flops / flopsPerEntry / float64(a.Nonzeros())); d.grounded && cost > max(costlyFactor, 20*solves) {
		return tryCG(ctx, a, d, cost)
	}
	return factorSparse(ctx, a, analysis)
}

func tryCG(ctx context.Context, a csr.Matrix, d dominance, iterations int) (Factorization, error) {
	first, err := CG{MaxIterations: iterations}.factor(ctx, a, d)
	if err != nil {
		return nil, err
	}
	return &hedged{a: a, first: first}, nil
}

// hedged solves iteratively, and factors the matrix only if that fails. Every
// solve starts the same way, so that its result does not depend on earlier ones.
type hedged struct {
	a      csr.Matrix
	first  Factorization
	second atomic.Pointer[Factorization]
}

func (h *hedged) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	stats, err := h.first.SolveTo(ctx, x, b)
	if !errors.Is(err, ErrNotConverged) {
		return stats, err
	}
	if h.second.Load() == nil {
		direct, err := Sparse{}.Factor(ctx, h.a.Square())
		if err != nil {
			return Stats{}, err
		}
		h.second.Store(&direct)
	}
	return (*h.second.Load()).SolveTo(ctx, x, b)
}
