package kkt

import (
	"context"
	"errors"
)

// InverseDiagonal returns, for each unknown, its displacement under a unit load on
// itself alone, with all constraints held at zero. Without constraints that is the
// diagonal of K⁻¹; a supported unknown has 0.
//
// It costs a few sparse factorizations, whichever solver the System has. Only a
// matrix that is too large for Sparse takes a solve for each unknown.
func (s *System) InverseDiagonal(ctx context.Context) ([]float64, error) {
	diagonal := make([]float64, s.k.Rows())
	if s.factors == nil {
		return diagonal, nil
	}
	reduced, err := s.reducedInverseDiagonal(ctx)
	if err != nil {
		return nil, err
	}
	s.scatter(diagonal, reduced)
	return diagonal, nil
}

func (s *System) reducedInverseDiagonal(ctx context.Context) ([]float64, error) {
	direct, err := s.direct(ctx)
	if err == nil && direct.rough {
		// Nothing refines the recurrence, so it needs a stable factor.
		direct, err = direct.shape.pivotStrictly(ctx, s.a)
	}
	if err == nil {
		return direct.factor.InverseDiagonal(ctx)
	}
	if !errors.Is(err, ErrTooLarge) && !errors.Is(err, ErrSingular) {
		return nil, err
	}
	n := s.a.Order()
	diagonal, x, unit := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n - len(s.general) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		unit[i] = 1
		stats, err := s.factors.SolveTo(ctx, x, unit)
		if err != nil {
			return nil, err
		}
		if _, err := refine(ctx, s.a, s.factors, x, unit, &stats); err != nil {
			return nil, err
		}
		diagonal[i], unit[i] = x[i], 0
	}
	return diagonal, nil
}

// direct returns a sparse factor of the System's matrix: its own, if it has one.
func (s *System) direct(ctx context.Context) (*sparseFactor, error) {
	switch f := s.factors.(type) {
	case *sparseFactor:
		return f, nil
	case *ladder:
		return f.direct(ctx)
	}
	return factorSparse(ctx, s.a)
}
