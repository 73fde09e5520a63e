package kkt

import (
	"context"
	"fmt"
)

// SolveMany solves for several right-hand sides: solution r has the loads f[r] and
// the constraint values d[r]. Either list, and any vector in it, may be nil for zeros.
func (s *System) SolveMany(ctx context.Context, f, d [][]float64) ([]*Solution, error) {
	if f == nil {
		f = make([][]float64, len(d))
	}
	if d == nil {
		d = make([][]float64, len(f))
	}
	if len(f) != len(d) {
		return nil, fmt.Errorf("%w: %d sets of loads and %d of constraint values", ErrShape, len(f), len(d))
	}
	solutions := make([]*Solution, len(f))
	for r := range f {
		var err error
		if solutions[r], err = s.Solve(ctx, f[r], d[r]); err != nil {
			return nil, fmt.Errorf("right-hand side %d: %w", r, err)
		}
	}
	return solutions, nil
}
