package kkt

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// MaxResidual is the largest backward error of any Solution.
const MaxResidual = 1e-10

const (
	// goodResidual is the backward error at which refinement stops.
	goodResidual   = 1e-12
	maxRefinements = 10
	// maxCondition is the condition number, after scaling, from which a matrix
	// counts as singular.
	maxCondition = 1e15
)

// solveChecked solves A x = b with the back-end, then corrects x by solving for
// its residual for as long as that pays.
func (s *System) solveChecked(ctx context.Context, x, b []float64) (Stats, float64, error) {
	if !isFinite(maxAbs(b)) {
		return Stats{}, 0, errOverflow()
	}
	stats, err := s.factors.SolveTo(ctx, x, b)
	if err != nil {
		return Stats{}, 0, err
	}
	residual, norm := s.backwardError(x, b)
	for step := 0; residual > goodResidual && step < maxRefinements; step++ {
		r, next := make([]float64, len(b)), make([]float64, len(b))
		s.a.ResidualTo(r, x, b)
		work, err := s.factors.SolveTo(ctx, next, r)
		if err != nil {
			return Stats{}, 0, err
		}
		stats.Iterations += work.Iterations
		floats.Add(next, x)
		improved, _ := s.backwardError(next, b)
		if !(improved < residual) {
			break
		}
		copy(x, next)
		residual = improved
		stats.Refinements++
	}
	switch {
	case !isFinite(residual):
		return Stats{}, 0, errOverflow()
	case residual > MaxResidual:
		return Stats{}, 0, fmt.Errorf("%w: %s left a backward error of %.1e", ErrNotConverged, stats.Solver, residual)
	}
	return stats, residual, s.checkUnique(ctx, x, b, norm)
}

// backwardError returns ‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖), or NaN if a term is not
// finite, and ‖A‖.
func (s *System) backwardError(x, b []float64) (backward, norm float64) {
	var residual float64
	for i, r := range b {
		var sum float64
		cols, vals := s.a.Row(i)
		for p, j := range cols {
			r -= vals[p] * x[j]
			sum += math.Abs(vals[p])
		}
		residual, norm = larger(residual, r), larger(norm, sum)
	}
	if residual == 0 {
		return 0, norm
	}
	size := norm*maxAbs(x) + maxAbs(b)
	if !isFinite(size) {
		return math.NaN(), norm
	}
	return residual / size, norm
}

// checkUnique catches a singular matrix that a back-end has factored because a
// rounding error passed for a pivot. The backward error of x is then small, but x
// stores next to no energy xᵀAx for its size.
func (s *System) checkUnique(ctx context.Context, x, b []float64, norm float64) error {
	limit := maxCondition * math.Abs(floats.Dot(x, b))
	if norm*floats.Dot(x, x) <= limit {
		return nil
	}
	var size float64
	for i, v := range x {
		size += math.Abs(s.a.At(i, i)) * v * v
	}
	if size <= limit {
		return nil
	}
	// A rigid motion that constraints impose has no energy either.
	p := newProbe(s.a, s.a.Equilibrate())
	_, err := p.try(ctx, s.factors)
	if errors.Is(err, errNullSpace) {
		_, err = p.try(ctx, s.factors)
	}
	return err
}

func errOverflow() error {
	return fmt.Errorf("%w: the solution overflows or is undefined", ErrNonFinite)
}
