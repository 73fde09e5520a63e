// Package measure times a solver on a problem and checks its answers.
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
	// Backend is the time to order, factor and solve.
	Backend time.Duration
	// Call is the time of the whole kkt.Solve, which also checks the input,
	// eliminates the supports and checks the answer.
	Call time.Duration
	// Bytes is all that a back-end in Go allocates, which bounds its peak, or the
	// peak that a foreign one reports.
	Bytes uint64
	// Residual is the backward error on the whole problem, computed here.
	Residual float64
	Stats    kkt.Stats
}

// foreign is a factorization that lives outside Go and does its own accounting.
type foreign interface {
	io.Closer
	Cost() (time.Duration, uint64)
}

// Once solves p from a cold heap, and fails if the backward error is above
// kkt.MaxResidual. The matrices of p must be sparse.
func Once(ctx context.Context, p kkt.Problem, solver kkt.Solver, now Clock) (Result, error) {
	debug.FreeOSMemory()
	m := &meter{solver: solver, now: now}
	start := now()
	solution, err := kkt.Solve(ctx, p, m)
	result := Result{Call: now() - start - m.overhead, Backend: m.elapsed, Bytes: m.bytes}
	if f, ok := m.factors.(foreign); ok {
		result.Backend, result.Bytes = f.Cost()
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return Result{}, err
	}
	result.Stats, result.Residual = solution.Stats, backwardError(p, solution)
	if !(result.Residual <= kkt.MaxResidual) {
		return Result{}, fmt.Errorf("backward error %.1e", result.Residual)
	}
	return result, nil
}

// Best merges two runs: it keeps the shorter times and the larger error.
func Best(a, b Result) Result {
	a.Backend, a.Call, a.Residual = min(a.Backend, b.Backend), min(a.Call, b.Call), max(a.Residual, b.Residual)
	return a
}

// meter is a solver that adds up the cost of another.
type meter struct {
	solver            kkt.Solver
	factors           kkt.Factorization
	now               Clock
	elapsed, overhead time.Duration
	bytes             uint64
}

func (m *meter) Factor(ctx context.Context, a *sparse.CSR) (_ kkt.Factorization, err error) {
	m.charge(func() { m.factors, err = m.solver.Factor(ctx, a) })
	return m, err
}

func (m *meter) SolveTo(ctx context.Context, x, b []float64) (stats kkt.Stats, err error) {
	m.charge(func() { stats, err = m.factors.SolveTo(ctx, x, b) })
	return stats, err
}

func (m *meter) charge(work func()) {
	var before, after runtime.MemStats
	entered := m.now()
	runtime.ReadMemStats(&before)
	start := m.now()
	work()
	elapsed := m.now() - start
	runtime.ReadMemStats(&after)
	m.elapsed += elapsed
	m.overhead += m.now() - entered - elapsed
	m.bytes += after.TotalAlloc - before.TotalAlloc
}

// backwardError returns ‖b − A x‖ / (‖A‖ ‖x‖ + ‖b‖) for the bordered system.
func backwardError(p kkt.Problem, s *kkt.Solution) float64 {
	n, x, b := len(s.U), slices.Concat(s.U, s.Lambda), slices.Concat(p.F, p.D)
	r, sums := slices.Clone(b), make([]float64, len(b))
	add := func(i, j int, v float64) {
		r[i] -= v * x[j]
		sums[i] += math.Abs(v)
	}
	p.K.(mat.NonZeroDoer).DoNonZero(add)
	if c, ok := p.C.(mat.NonZeroDoer); ok {
		c.DoNonZero(func(i, j int, v float64) {
			add(n+i, j, v)
			add(j, n+i, v)
		})
	}
	norm := func(v []float64) float64 { return floats.Norm(v, math.Inf(1)) }
	if norm(r) == 0 {
		return 0
	}
	return norm(r) / (norm(sums)*norm(x) + norm(b))
}
