package kkt

import (
	"context"
	"errors"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/given"
	"github.com/structural-compression/continuum/kkt/internal/krylov"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Auto chooses a method from what it observes, and never from a clock, so the same input
// always gives the same bits.
//
//  1. A matrix whose diagonal is not positive goes to Sparse, unless its factor would cost
//     thousands of steps of MINRES and that converges. A forest goes to Sparse too, as do
//     one with a few cycles on a soft ground, and a matrix whose given order has little
//     fill: the firmer its ground, the less.
//  2. Any other starts with conjugate gradients and Gauss–Seidel, whose set-up is one pass.
//  3. After each step the rate of convergence gives a forecast of the time that is left.
//     Auto moves on as soon as another method is forecast to take less: multigrid or an
//     approximate Cholesky factor for a spring network, or Sparse for any matrix.
//
// A matrix is only ordered once a cheap estimate of its separators makes that look worthwhile.
type Auto struct {
	// Solves is the number of right-hand sides that are expected. The more there
	// are, the more a factorization is worth. Zero or less means one.
	Solves int
}

// Factor implements Solver.
func (s Auto) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	return factorCSR(ctx, s, a)
}

func (s Auto) factor(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	f, err := s.choose(ctx, a)
	if errors.Is(err, ErrTooLarge) {
		return CG{}.minres(ctx, a)
	}
	return f, err
}

func (s Auto) choose(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	if !a.PositiveDiagonal() {
		return chooseIndefinite(ctx, a)
	}
	leave := during(ctx, analysing)
	t := observe(a)
	leave()
	if limit, ok := s.givenLimit(a, t); ok {
		known, err := analyzeQuickly(ctx, a, limit)
		if err != nil {
			return nil, err
		}
		if known != (shape{}) {
			return orNil(known.factor(ctx, a))
		}
	}
	return newLadder(ctx, a, t, CG{}, &directRung{a: a}).open(ctx, max(s.Solves, 1))
}

// givenLimit returns the fill up to which the given order is the best choice, if it may be.
func (s Auto) givenLimit(a *sym.Matrix, t traits) (limit given.Limit, ok bool) {
	// A handful of unknowns is better served by an answer that is exact to rounding.
	const handful = 64
	if !t.firm() || s.Solves > 1 || a.Order() <= handful {
		return beatsOrdering, true
	}
	return beatsIterating, !t.loose()
}

// chooseIndefinite gives MINRES a share of the factor's time, if that is enough steps to matter.
func chooseIndefinite(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	const share, leastSteps = 1.0 / 20, 300
	known, err := analyzeQuickly(ctx, a, beatsOrdering)
	if err != nil {
		return nil, err
	}
	if known != (shape{}) {
		return orNil(known.factor(ctx, a))
	}
	top := &directRung{a: a}
	analysis, err := top.analysis(ctx)
	if err != nil {
		return nil, err
	}
	if steps := int(share * flopCost * analysis.Flops / krylov.MINRES(a).Cost()); steps >= leastSteps {
		if f, err := (CG{MaxIterations: steps}).minres(ctx, a); err == nil {
			first := &rung{build: func(context.Context) (krylov.Method, error) { return f.method, nil }}
			return &ladder{a: a, settings: f.settings, rungs: []*rung{first}, top: top, patience: longPatience, solves: 1}, nil
		}
	}
	return orNil(top.factor(ctx))
}
