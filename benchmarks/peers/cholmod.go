//go:build cholmod

package peers

/*
#cgo CFLAGS: -I/usr/include/suitesparse
#cgo LDFLAGS: -lcholmod
#include <stdlib.h>
#include <cholmod.h>
#ifdef __GLIBC__
#include <malloc.h>
#else
static int malloc_trim(size_t pad) { return 0; }
#endif

static cholmod_common *start_quietly(void) {
	cholmod_common *common = malloc(sizeof *common);
	if (cholmod_start(common)) common->print = 0;
	return common;
}
static void free_sparse(cholmod_sparse *a, cholmod_common *common) { cholmod_free_sparse(&a, common); }
static void free_dense(cholmod_dense *x, cholmod_common *common) { cholmod_free_dense(&x, common); }
static void finish(cholmod_factor *factor, cholmod_common *common) {
	cholmod_free_factor(&factor, common);
	cholmod_finish(common);
	free(common);
	malloc_trim(0);
}
*/
import "C"

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"
	"unsafe"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt"
)

// Cholmod is SuiteSparse's CHOLMOD, with 32-bit indices.
// Its factorizations hold C memory until their Close method is called.
type Cholmod struct {
	// Ordering is given, amd or metis. Empty leaves the choice to CHOLMOD.
	Ordering string
	// MaxFlops, unless it is zero, refuses a factorization of more operations.
	MaxFlops float64
	// Now is the clock for the factorizations' Cost. Nil leaves the time at zero.
	Now func() time.Duration
}

// Factor implements kkt.Solver.
func (c Cholmod) Factor(ctx context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if a.NNZ() > math.MaxInt32 {
		return nil, fmt.Errorf("%w for 32-bit indices", kkt.ErrTooLarge)
	}
	f := &cholmodFactor{account: account{now: c.Now}, ordering: c.Ordering, common: C.start_quietly()}
	if f.common == nil {
		return nil, errors.New("CHOLMOD could not start")
	}
	if c.Ordering != "" {
		f.common.nmethods = 1
		f.common.method[0].ordering = map[string]C.int{"given": C.CHOLMOD_NATURAL, "amd": C.CHOLMOD_AMD, "metis": C.CHOLMOD_METIS}[c.Ordering]
	}
	if c.Ordering == "given" {
		f.common.postorder = 0
	}
	for i := range a.RawMatrix().I {
		if a.At(i, i) <= 0 {
			f.common.supernodal = C.CHOLMOD_SIMPLICIAL // only that takes a quasi-definite matrix
		}
	}
	if upper := f.copyUpper(a); upper != nil {
		f.inputBytes = uint64(f.common.memory_inuse)
		f.charge(func() { f.factor = C.cholmod_analyze(upper, f.common) })
		flops := float64(f.common.fl)
		tooLarge := c.MaxFlops > 0 && flops > c.MaxFlops
		if f.factor != nil && !tooLarge {
			f.charge(func() { C.cholmod_factorize(upper, f.factor, f.common) })
		}
		C.free_sparse(upper, f.common)
		if tooLarge {
			return nil, errors.Join(fmt.Errorf("%w: %.0e operations", ErrUnsuited, flops), f.Close())
		}
	}
	if err := f.status(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

type cholmodFactor struct {
	account
	mutex      sync.Mutex // common is a workspace
	common     *C.cholmod_common
	factor     *C.cholmod_factor
	ordering   string
	inputBytes uint64
}

// copyUpper returns the upper triangle by columns, the form that CHOLMOD reads fastest.
func (f *cholmodFactor) copyUpper(a *sparse.CSR) *C.cholmod_sparse {
	n, _ := a.Dims()
	room := (a.NNZ() + n) / 2
	upper := C.cholmod_allocate_sparse(C.size_t(n), C.size_t(n), C.size_t(room), 1, 1, 1, C.CHOLMOD_REAL, f.common)
	if upper == nil {
		return nil
	}
	ptr, ind := unsafe.Slice((*int32)(upper.p), n+1), unsafe.Slice((*int32)(upper.i), room)
	val := unsafe.Slice((*float64)(upper.x), room)
	var q int32
	for col := range n {
		a.DoRowNonZero(col, func(_, row int, v float64) {
			if row <= col {
				ind[q], val[q] = int32(row), v
				q++
			}
		})
		ptr[col+1] = q
	}
	return upper
}

func (f *cholmodFactor) status() error {
	switch status := f.common.status; status {
	case C.CHOLMOD_OK:
		return nil
	case C.CHOLMOD_NOT_POSDEF:
		return fmt.Errorf("%w or, for CHOLMOD, not positive definite", kkt.ErrSingular)
	default:
		return fmt.Errorf("CHOLMOD failed with status %d", status)
	}
}

func (f *cholmodFactor) SolveTo(_ context.Context, x, b []float64) (kkt.Stats, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	n := C.size_t(len(b))
	rhs := C.cholmod_allocate_dense(n, 1, n, C.CHOLMOD_REAL, f.common)
	if rhs == nil {
		return kkt.Stats{}, f.status()
	}
	defer C.free_dense(rhs, f.common)
	copy(unsafe.Slice((*float64)(rhs.x), len(b)), b)
	var solution *C.cholmod_dense
	f.chargeSolve(func() { solution = C.cholmod_solve(C.CHOLMOD_A, f.factor, rhs, f.common) })
	if solution == nil {
		return kkt.Stats{}, f.status()
	}
	defer C.free_dense(solution, f.common)
	copy(x, unsafe.Slice((*float64)(solution.x), len(x)))
	f.bytes = uint64(f.common.memory_usage) - f.inputBytes
	return kkt.Stats{Solver: "cholmod", Ordering: f.ordering, Fill: int(f.common.lnz)}, nil
}

// Close returns the factorization's memory to the operating system.
func (f *cholmodFactor) Close() error {
	C.finish(f.factor, f.common)
	f.common, f.factor = nil, nil
	return nil
}
