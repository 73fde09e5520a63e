package kkt

import (
	"context"
	"errors"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Auto chooses a method from what it observes, and never from a clock, so the same input
// always gives the same bits.
//
//  1. A matrix whose diagonal is not positive goes to Sparse, as does one whose given
//     order has little fill.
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
	if errors.Is(err, ErrTooLarge) || errors.Is(err, ErrNotConverged) {
		return CG{}.minres(ctx, a)
	}
	return f, err
}

func (s Auto) choose(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	if !a.PositiveDiagonal() {
		return orNil(shape{}.factor(ctx, a))
	}
	leave := during(ctx, analysing)
	t := observe(a)
	leave()
	// A handful of unknowns is better served by an answer that is exact to rounding.
	const handful = 64
	if !t.rigid() || s.Solves > 1 || a.Order() <= handful {
		s, err := analyzeGiven(ctx, a)
		if err != nil {
			return nil, err
		}
		if s.given != nil {
			return orNil(s.factor(ctx, a))
		}
	}
	return newLadder(ctx, a, t, CG{}, newDirectRung(a)).open(ctx, max(s.Solves, 1))
}
