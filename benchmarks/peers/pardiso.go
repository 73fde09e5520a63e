//go:build cholmod

package peers

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

typedef struct {
	void *state[64];
	int options[64], kind, order;
	void *run;
} session;

static session *open_session(const char *path, int kind, int order) {
	void *library = dlopen(path, RTLD_NOW);
	if (!library) return NULL;
	void (*start)(void *, int *, int *) = dlsym(library, "pardisoinit");
	void *run = dlsym(library, "pardiso");
	session *s = start && run ? calloc(1, sizeof *s) : NULL;
	if (!s) return NULL;
	s->kind = kind, s->order = order, s->run = run;
	start(s->state, &s->kind, s->options);
	s->options[34] = 1; // indices start at 0
	return s;
}

static int run_phase(session *s, int phase, int *ptr, int *ind, double *val, double *x, double *b) {
	void (*run)(void *, int *, int *, int *, int *, int *, double *, int *, int *, int *, int *, int *, int *, double *, double *, int *) = s->run;
	int one = 1, quiet = 0, error = 0;
	run(s->state, &one, &one, &s->kind, &phase, &s->order, val, ptr, ind, NULL, &one, s->options, &quiet, b, x, &error);
	return error;
}
*/
import "C"

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
	"unsafe"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt"
)

// Pardiso is the direct solver of Intel's MKL, which is loaded when it is first used. It
// takes a matrix with a positive diagonal to be definite. Its factorizations hold C memory
// until their Close method is called.
type Pardiso struct {
	// Library is the path of libmkl_rt.
	Library string
	// MinimumDegree orders by that, and not by METIS.
	MinimumDegree bool
	// Now is the clock for the factorizations' Cost. Nil leaves the time at zero.
	Now func() time.Duration
}

// Factor implements kkt.Solver.
func (p Pardiso) Factor(ctx context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	const definite, indefinite, analyzeAndFactor = 2, -2, 12
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f, kind := &pardisoFactor{account: account{now: p.Now}, ptr: []int32{0}, ordering: "metis"}, definite
	n, _ := a.Dims()
	for row := range n {
		// It reads the upper triangle, and wants every diagonal entry stored.
		diagonal := a.At(row, row)
		if diagonal <= 0 {
			kind = indefinite
		}
		f.ind, f.val = append(f.ind, int32(row)), append(f.val, diagonal)
		a.DoRowNonZero(row, func(_, col int, v float64) {
			if col > row {
				f.ind, f.val = append(f.ind, int32(col)), append(f.val, v)
			}
		})
		f.ptr = append(f.ptr, int32(len(f.ind)))
	}
	path := C.CString(p.Library)
	defer C.free(unsafe.Pointer(path))
	if f.session = C.open_session(path, C.int(kind), C.int(n)); f.session == nil {
		return nil, fmt.Errorf("cannot load PARDISO from %s", p.Library)
	}
	if p.MinimumDegree {
		f.session.options[1], f.ordering = 0, "minimum degree"
	}
	var err error
	f.charge(func() { err = f.run(analyzeAndFactor, nil, nil) })
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	options := &f.session.options
	f.bytes = 1024 * uint64(max(options[14], options[15]+options[16]))
	return f, nil
}

type pardisoFactor struct {
	account
	mutex    sync.Mutex // the session is a workspace
	session  *C.session
	ordering string
	ptr, ind []int32
	val      []float64
}

func (f *pardisoFactor) run(phase int, x, b *C.double) error {
	if code := C.run_phase(f.session, C.int(phase), ints(f.ptr), ints(f.ind), doubles(f.val), x, b); code != 0 {
		return fmt.Errorf("PARDISO failed with error %d", code)
	}
	return nil
}

func (f *pardisoFactor) SolveTo(_ context.Context, x, b []float64) (stats kkt.Stats, err error) {
	const solve = 33
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.chargeSolve(func() { err = f.run(solve, doubles(x), doubles(b)) })
	return kkt.Stats{Solver: "pardiso", Ordering: f.ordering, Fill: int(f.session.options[17])}, err
}

// Close frees the factorization.
func (f *pardisoFactor) Close() error {
	const release = -1
	defer C.free(unsafe.Pointer(f.session))
	return f.run(release, nil, nil)
}
