package kkt

import (
	"context"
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
	residual := s.backwardError(x, b)
	for step := 0; residual > goodResidual && step < maxRefinements; step++ {
		r, next := make([]float64, len(b)), make([]float64, len(b))
		s.a.ResidualTo(r, x, b)
		work, err := s.factors.SolveTo(ctx, next, r)
		if err != nil {
			return Stats{}, 0, err
		}
		stats.Iterations += work.Iterations
		floats.Add(next, x)
		improved := s.backwardError(next, b)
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
	return stats, residual, nil
}

// backwardError returns ‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖), or NaN if a term is not finite.
func (s *System) backwardError(x, b []float64) float64 {
	var residual, norm float64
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
		return 0
	}
	size := norm*maxAbs(x) + maxAbs(b)
	if !isFinite(size) {
		return math.NaN()
	}
	return residual / size
}

func errOverflow() error {
	return fmt.Errorf("%w: the solution overflows or is undefined", ErrNonFinite)
}
