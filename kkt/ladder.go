package kkt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A ladder solves with the method that is cheapest to set up, and climbs to another when
// that is forecast to be faster. Every solve starts on the same rung, so that its result
// does not depend on earlier ones; only the set-up of the higher rungs is shared.
type ladder struct {
	a        *sym.Matrix
	settings CG
	rungs    []*rung     // the iterative ones; solves start on the first
	top      *directRung // nil if the matrix must not be factored
	definite bool        // dominance proves that it is
	floating bool        // dominance proves the opposite
	patience float64     // for the top; see rung
	// least is a time that the lower rungs are sure to need, if the matrix shows that.
	least  float64
	solves int // that are expected
}

// open returns the factorization to start from. Unless the matrix is known to be regular and
// has one solve ahead of it, that takes a trial.
func (l *ladder) open(ctx context.Context, solves int) (Factorization, error) {
	if l.top != nil && l.top.within(ctx, outlook{left: l.least, repeats: 1}, 0) {
		return orNil(l.direct(ctx))
	}
	if l.definite && solves == 1 {
		return l, nil
	}
	if l.floating {
		return nil, errNullSpace
	}
	return l.settle(ctx, solves)
}

// settle solves for a random load, which shows that the matrix is regular, and returns the
// part of the ladder from the rung that succeeded.
func (l *ladder) settle(ctx context.Context, solves int) (Factorization, error) {
	b, tolerance := randomLoad(l.a)
	settled := *l
	settled.solves = solves
	// The trial counts as one more solve, of which only a part is needed.
	repeats := float64(solves)
	if !l.definite {
		repeats += 0.7
	}
	x := make([]float64, len(b))
	_, reached, err := settled.climb(ctx, x, b, tolerance, l.settings.Tolerance, repeats)
	if err != nil {
		return nil, err
	}
	if reached == len(l.rungs) || !l.definite && nearlyFree(l.a, x, b) {
		if l.top == nil {
			return nil, fmt.Errorf("%w: cg met a direction with next to no stiffness", ErrNotConverged)
		}
		return orNil(l.direct(ctx))
	}
	settled.rungs = l.rungs[reached:]
	return &settled, nil
}

func (l *ladder) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	return l.solveWithin(ctx, x, b, l.settings.Tolerance)
}

func (l *ladder) solveWithin(ctx context.Context, x, b []float64, tolerance float64) (Stats, error) {
	// A short solve, as in refinement, would otherwise sit out its time on a slow rung.
	stats, _, err := l.climb(ctx, x, b, tolerance, min(tolerance, l.settings.Tolerance), 1)
	if l.definite {
		stats.Inertia = Inertia{Positive: len(x)}
	}
	return stats, err
}

// forecastSpacing is the least time between forecasts, in rough nanoseconds. One takes about 100.
const forecastSpacing = 4000

// climb solves to the tolerance, and chooses as if it had to reach the goal that many times.
// It returns the rung that gave the answer, where the top follows the others.
func (l *ladder) climb(ctx context.Context, x, b []float64, tolerance, goal, repeats float64) (stats Stats, at int, err error) {
	var steps int
	for at < len(l.rungs) {
		method, failure := l.rungs[at].method(ctx)
		next := at + 1
		if failure == nil {
			settings := CG{MaxIterations: max(l.settings.MaxIterations-steps, 1)}
			stride := 1 + int(forecastSpacing/method.Cost())
			stats, failure = iterative{settings, method}.iterate(ctx, x, b, tolerance, func(history []float64) bool {
				if len(history)%stride != 0 {
					return false
				}
				done := float64(len(history)) * method.Cost()
				left := stepsLeft(history, goal) * method.Cost()
				better, ok := l.better(ctx, at, outlook{spent: done * repeats, left: left + (repeats-1)*(done+left), repeats: repeats})
				if ok {
					next = better
				}
				return ok
			})
			steps += stats.Iterations
			stats.Iterations = steps
			if err = failure; !errors.Is(err, ErrNotConverged) {
				return stats, at, err
			}
		}
		if ctx.Err() != nil {
			return stats, at, ctx.Err()
		}
		if at = next; steps >= l.settings.MaxIterations {
			at = len(l.rungs)
		}
	}
	if l.top == nil {
		return stats, at, err
	}
	direct, failure := l.direct(ctx)
	if failure != nil {
		return stats, at, failure
	}
	stats, err = direct.SolveTo(ctx, x, b)
	stats.Iterations = steps
	return stats, at, err
}

// An outlook is the time, in rough nanoseconds, that the current rung has taken and is
// forecast still to take, over all the solves that are expected.
type outlook struct{ spent, left, repeats float64 }

// affords returns the most that another method may cost to be worth changing to. Since
// convergence often stalls before it speeds up, the current one first gets a share of that.
func (o outlook) affords(patience float64) float64 {
	if patience == 0 {
		return o.left
	}
	return min(o.left, o.spent/patience)
}

// better looks for a higher rung that is worth climbing to, and sets it up.
func (l *ladder) better(ctx context.Context, at int, o outlook) (next int, ok bool) {
	// The top goes first, since its forecast, if it gives one, is the surest. But it must also
	// come near those of the rungs between.
	const near = 1.5
	toBeat := o
	for _, r := range l.rungs[at+1:] {
		toBeat.left = min(toBeat.left, near*(r.setUp+o.repeats*r.solve))
	}
	if l.top != nil && l.top.within(ctx, toBeat, l.patience) {
		return len(l.rungs), true
	}
	for next = at + 1; next < len(l.rungs); next++ {
		if r := l.rungs[next]; r.setUp+o.repeats*r.solve < o.affords(r.patience) {
			if _, err := r.method(ctx); err == nil {
				return next, true
			}
		}
	}
	return 0, false
}

// stepsLeft forecasts the steps to the goal, from the rate over the latter half of the history.
func stepsLeft(history []float64, goal float64) float64 {
	const leastSteps, recent, stalled, mostSlowing = 4, 16, 1e9, 3
	const speedUp = 0.6 // conjugate gradients gain pace once they have found the softest modes
	n := len(history)
	if n < leastSteps {
		return 0
	}
	// The residual of conjugate gradients does not fall at every step.
	best := func(end int) float64 { return slices.Min(history[max(end-recent, 0):end]) }
	now, before := best(n), best(n/2)
	if now >= before {
		return stalled
	}
	rate, pace := math.Log(now/before)/float64(n-n/2), speedUp
	// Where the rate has been falling, as it does on a mesh, it will fall further.
	if n >= 2*leastSteps {
		earlier := math.Log(before/best(n/4)) / float64(n/2-n/4)
		pace *= min(max(earlier/rate, 1), mostSlowing)
	}
	return pace * math.Log(goal/now) / rate
}

func (l *ladder) direct(ctx context.Context) (*sparseFactor, error) {
	if l.top == nil {
		return factorSparse(ctx, l.a)
	}
	return l.top.factor(ctx)
}

// worthFactoring reports whether the top takes less time than that many solves below it,
// supposing that they go well.
func (l *ladder) worthFactoring(ctx context.Context, solves int) bool {
	const steps = 30
	method, err := l.rungs[0].method(ctx)
	if err != nil || l.top == nil {
		return false
	}
	time := steps * method.Cost() * float64(solves)
	return l.top.within(ctx, outlook{spent: time, left: time}, 1)
}
