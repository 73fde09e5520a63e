package kkt

import (
	"context"
	"fmt"
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/krylov"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// MaxResidual is the largest backward error of any Solution.
const MaxResidual = 1e-10

const (
	// Refinement stops at a backward error of goodError. MaxResidual will do once
	// ‖r‖₂/‖b‖₂ is at most goodReduction, if the method is iterative and every digit has
	// its price, or if the matrix is definite and only a long row's rounding is left.
	goodError      = 6e-13
	goodReduction  = 5e-10
	maxRefinements = 20
	// maxCondition is the condition number, after scaling, from which a matrix
	// is suspected of being singular.
	maxCondition = 1e15
)

// A tolerant factorization can be told how far its residual has to fall.
type tolerant interface {
	solveWithin(ctx context.Context, x, b []float64, tolerance float64) (Stats, error)
}

// solveWithin solves with f. A tolerance of zero leaves that to f.
func solveWithin(ctx context.Context, f Factorization, x, b []float64, tolerance float64) (Stats, error) {
	defer during(ctx, solving)()
	if t, ok := f.(tolerant); ok && tolerance > 0 {
		return t.solveWithin(ctx, x, b, tolerance)
	}
	return f.SolveTo(ctx, x, b)
}

// A goal says when refinement may stop.
type goal struct{ definite, iterative bool }

func goalFor(stats *Stats, order int) goal {
	iterative := stats.Preconditioner != ""
	// Conjugate gradients would have broken down on an indefinite matrix.
	return goal{stats.Inertia.Positive == order || iterative && stats.Preconditioner != krylov.Diagonal, iterative}
}

// excess returns the factor by which a solution misses the goal. Only a definite matrix has
// one natural unit for each unknown, so for any other the goal is to do without the floors.
func (g goal) excess(v verdict) float64 {
	backward := v.backward
	if !g.definite {
		backward = max(backward, v.strict)
	}
	excess := backward / goodError
	if (g.iterative || g.definite) && excess > 1 {
		return min(excess, max(backward/MaxResidual, v.reduction/goodReduction))
	}
	return excess
}

// refine corrects the solution x of A x = b by solving for its residual, for as long as
// that pays. It returns the backward error, and adds the work to stats.
func refine(ctx context.Context, a *sym.Matrix, f Factorization, x, b []float64, stats *Stats) (float64, error) {
	var room mem.Scratch
	defer room.Release()
	g, residual := goalFor(stats, len(x)), newResidual(a, b, &room)
	e := residual.measure(x)
	journalOf(ctx).note(nil, e.backward)
	var next []float64
	var largest float64
	if g.excess(e) > 1 {
		next, largest = room.Take(len(x)), residual.dropNoise()
	}
	for stats.Refinements < maxRefinements && g.excess(e) > 1 {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		work, err := solveWithin(ctx, f, next, residual.r, max(0.05/g.excess(e), defaultTolerance))
		if err != nil {
			return 0, err
		}
		stats.Iterations += work.Iterations
		kernel.AddScaled(next, next, 1, x)
		after := residual.measure(next)
		var left float64
		if g.excess(after) > 1 {
			left = residual.dropNoise()
		}
		// While a huge row converges, the backward error of the small ones stays near 1.
		better := g.excess(after) < 0.9*g.excess(e) || after.backward < e.backward/2 || left < largest/2
		if !better || math.IsNaN(after.backward) {
			break
		}
		copy(x, next)
		e, largest = after, left
		journalOf(ctx).note(nil, e.backward)
		stats.Refinements++
	}
	switch {
	case !isFinite(e.backward):
		return 0, errOverflow()
	case e.backward > MaxResidual:
		return 0, fmt.Errorf("%w: %s left a backward error of %.1e", ErrNotConverged, stats.Solver, e.backward)
	}
	// A rounding error may have passed for a pivot of a singular matrix. The backward error
	// of x is then small, but x stores next to no energy xᵀAx for its size. A rigid motion
	// that constraints impose has none either, so a probe decides.
	if math.Abs(e.size) > maxCondition*math.Abs(kernel.Dot(x, b)) {
		return e.backward, checkRegular(ctx, a, f, patientProbe)
	}
	return e.backward, nil
}

func errOverflow() error {
	return fmt.Errorf("%w: the solution overflows or is undefined", ErrNonFinite)
}
