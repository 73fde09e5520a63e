package peers

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt"
)

// Jacobi is the textbook method of conjugate gradients with a diagonal preconditioner, with
// fused loops and 32-bit indices. It stops at a relative residual of 1e-10, and checks
// nothing. It is compiled from C with the build tag cholmod, and otherwise from Go.
type Jacobi struct {
	// Now is the clock for the factorizations' Cost. Nil leaves the time at zero.
	Now func() time.Duration
}

const jacobiTolerance, jacobiSteps = 1e-10, 20_000

// Factor implements kkt.Solver.
func (j Jacobi) Factor(ctx context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	raw := a.RawMatrix()
	f := &jacobiFactor{account: account{now: j.Now}, ptr: narrow(raw.Indptr), ind: narrow(raw.Ind), val: raw.Data}
	for i := range raw.I {
		d := a.At(i, i)
		if d <= 0 {
			return nil, fmt.Errorf("%w: the diagonal is not positive", ErrUnsuited)
		}
		f.inverse = append(f.inverse, 1/d)
	}
	f.bytes = uint64(8 * 4 * raw.I)
	return f, ctx.Err()
}

type jacobiFactor struct {
	account
	mutex        sync.Mutex // guards the account
	ptr, ind     []int32
	val, inverse []float64
}

func (f *jacobiFactor) SolveTo(_ context.Context, x, b []float64) (kkt.Stats, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	stats := kkt.Stats{Solver: jacobiName, Preconditioner: "jacobi"}
	// The vectors are touched first, so that their page faults are not charged.
	work := slices.Concat(b, b, b)
	clear(x)
	f.chargeSolve(func() { stats.Iterations = f.iterate(x, work) })
	if stats.Iterations == jacobiSteps {
		return stats, fmt.Errorf("%w in %d steps", kkt.ErrNotConverged, jacobiSteps)
	}
	return stats, nil
}
