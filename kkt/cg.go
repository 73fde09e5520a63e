package kkt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/krylov"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// CG solves by conjugate gradients, and never factors the matrix. It starts with
// symmetric Gauss–Seidel. On a spring network where that is slow it moves on, as Auto
// does, to multigrid or to an approximate Cholesky factor. Indefinite matrices, which
// general constraints give, go to the sister method MINRES with diagonal scaling.
//
// Unless diagonal dominance proves the matrix regular, Factor spends a solve or two
// on finding out.
type CG struct {
	// Tolerance is the factor by which the preconditioned residual must fall. Zero
	// or less means 1e-10. A loose one saves nothing, since the driver refines.
	Tolerance float64
	// MaxIterations limits each solve. Zero or less means 1,000 plus 20 for each unknown.
	MaxIterations int
}

const defaultTolerance = 1e-10

// Factor implements Solver.
func (c CG) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	return factorCSR(ctx, c, a)
}

func (c CG) factor(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	if a.PositiveDiagonal() {
		f, err := newLadder(ctx, a, observe(a), c, nil).open(ctx, 1)
		if !errors.Is(err, ErrNotConverged) {
			return f, err
		}
	}
	return c.minres(ctx, a)
}

func (c CG) minres(ctx context.Context, a *sym.Matrix) (iterative, error) {
	a, err := a.Matched(ctx)
	if err != nil {
		return iterative{}, err
	}
	f := iterative{c.withDefaults(a), krylov.MINRES(a)}
	probe := &reluctant{iterative: f}
	err = checkRegular(ctx, a, probe, patientProbe)
	if errors.Is(err, ErrNotConverged) && probe.first > 0 {
		err = errNullSpace
	}
	return f, err
}

func (c CG) withDefaults(a *sym.Matrix) CG {
	return CG{cmp.Or(max(c.Tolerance, 0), defaultTolerance), cmp.Or(max(c.MaxIterations, 0), 1000+20*a.Order())}
}

// reluctant is an iterative method under a probe. What the first solve misses of a
// singular matrix has only rounding noise for its image, so later solves are cut short.
type reluctant struct {
	iterative iterative
	first     int // steps of the first solve
}

func (r *reluctant) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	const firstTolerance, laterTolerance = 1e-14, 1e-8
	f := r.iterative
	if r.first > 0 {
		f.settings.MaxIterations = 2 * r.first
		return f.solveWithin(ctx, x, b, laterTolerance)
	}
	stats, err := f.solveWithin(ctx, x, b, firstTolerance)
	if err == nil {
		r.first = max(stats.Iterations, 1)
	}
	return stats, err
}

// iterative owns stopping and counting for a Krylov method.
type iterative struct {
	settings CG
	method   krylov.Method
}

func (f iterative) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	return f.solveWithin(ctx, x, b, f.settings.Tolerance)
}

func (f iterative) solveWithin(ctx context.Context, x, b []float64, tolerance float64) (Stats, error) {
	return f.iterate(ctx, x, b, tolerance, func([]float64) bool { return false })
}

// iterate also stops, without having converged, when quit says so on seeing the residuals.
func (f iterative) iterate(ctx context.Context, x, b []float64, tolerance float64, quit func(history []float64) bool) (Stats, error) {
	const diverged = 1e10
	history := make([]float64, 0, 32)
	var last float64
	err := f.method.Iterate(x, b, func(residual float64) bool {
		history, last = append(history, residual), residual
		return !(residual > tolerance && residual < diverged) || len(history) >= f.settings.MaxIterations || ctx.Err() != nil || quit(history)
	})
	journalOf(ctx).note(history)
	stats := Stats{Solver: "cg", Preconditioner: f.method.Name(), Iterations: len(history)}
	switch {
	case ctx.Err() != nil:
		return stats, ctx.Err()
	case err != nil:
		return stats, fmt.Errorf("%w: cg met a direction without stiffness", ErrNotConverged)
	case !(last <= tolerance):
		return stats, fmt.Errorf("%w: cg is at a residual of %.1e after %d iterations", ErrNotConverged, last, len(history))
	}
	return stats, nil
}
