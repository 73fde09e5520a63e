// Package measure times a solver on a problem and checks its answers.
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/kkt"
)

// A Clock returns the time since some fixed moment.
type Clock func() time.Duration

// WallClock returns a clock of elapsed time.
func WallClock() Clock {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

// Result is the cost of one solve.
type Result struct {
	// Time is that of the whole kkt.Solve, which also checks the input, eliminates the
	// supports and checks the answer. For a Foreign solver it is what that reports.
	Time time.Duration
	// Bytes is all that the call allocates, which bounds its peak, or the peak that a
	// Foreign solver reports.
	Bytes uint64
	// Residual is the backward error on the whole problem, computed apart from package kkt.
	Residual float64
	Stats    kkt.Stats
}

// Foreign is a factorization that does its own accounting, so that the driver's work does
// not count against it. If it is also an io.Closer, it is closed after use.
type Foreign interface {
	Cost() (elapsed time.Duration, peakBytes uint64)
}

// warmUnknowns is the size up to which a solve fits in memory that a running program
// already has, as the peers' does.
const warmUnknowns = 10_000

// CoolHeap makes the next solve allocate all its memory, and reuse none from earlier ones.
func CoolHeap() {
	runtime.GC() // a pool outlives one collection
	debug.FreeOSMemory()
}

// Once solves p, from a cold heap unless it is small, and fails if the backward error is
// above kkt.MaxResidual.
func Once(ctx context.Context, p kkt.Problem, solver kkt.Solver, now Clock) (Result, error) {
	watched := &watcher{Solver: solver}
	switch solver.(type) {
	case kkt.Auto, kkt.Sparse, kkt.CG, kkt.Dense: // wrapping one would cost it a copy of the matrix
	default:
		solver = watched
	}
	if len(p.F) > warmUnknowns {
		CoolHeap()
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := now()
	solution, err := kkt.Solve(ctx, p, solver)
	result := Result{Time: now() - start}
	runtime.ReadMemStats(&after)
	result.Bytes = after.TotalAlloc - before.TotalAlloc
	if f, ok := watched.factors.(Foreign); ok {
		result.Time, result.Bytes = f.Cost()
	}
	if f, ok := watched.factors.(io.Closer); ok {
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return Result{}, err
	}
	claim := certify.Equilibrium{K: p.K, F: p.F, U: solution.U}
	if len(solution.Lambda) > 0 {
		claim.C, claim.D, claim.Lambda = p.C, p.D, solution.Lambda
	}
	result.Stats = solution.Stats
	if result.Residual, err = claim.Residual(); err == nil && result.Residual > kkt.MaxResidual {
		err = fmt.Errorf("backward error %.1e", result.Residual)
	}
	return result, err
}

// Best merges two runs: it keeps the shorter time and the larger error.
func Best(a, b Result) Result {
	a.Time, a.Residual = min(a.Time, b.Time), max(a.Residual, b.Residual)
	return a
}

// watcher keeps the factorization of a solver.
type watcher struct {
	kkt.Solver
	factors kkt.Factorization
}

func (w *watcher) Factor(ctx context.Context, a *sparse.CSR) (_ kkt.Factorization, err error) {
	w.factors, err = w.Solver.Factor(ctx, a)
	return w.factors, err
}
