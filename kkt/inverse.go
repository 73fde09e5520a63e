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
// matrix that Sparse cannot factor cleanly takes a solve for each unknown.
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
	factors := s.factors
	if _, ok := factors.(*sparseFactor); !ok {
		var err error
		factors, err = Sparse{}.Factor(ctx, s.a.Square())
		if err != nil && !errors.Is(err, ErrTooLarge) && !errors.Is(err, ErrSingular) {
			return nil, err
		}
	}
	if direct, ok := factors.(*sparseFactor); ok {
		return direct.factor.InverseDiagonal(ctx)
	}
	n := s.a.Rows()
	diagonal, x, unit := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n - len(s.general) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		unit[i] = 1
		if _, _, err := s.solveChecked(ctx, x, unit); err != nil {
			return nil, err
		}
		diagonal[i], unit[i] = x[i], 0
	}
	return diagonal, nil
}
