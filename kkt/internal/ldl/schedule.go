package ldl

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// sharedWork is the work, in rough nanoseconds, that is worth another thread.
const sharedWork = 1e6

// A job is one run of the multifrontal method.
type job struct {
	*Factor
	a        *sym.Matrix
	pivoting Pivoting
	storage  []float64 // of L, zero until it is assembled

	idle   atomic.Int32 // threads that are free to help
	spare  sync.Pool    // of *packing, for those that help with a product
	failed atomic.Pointer[error]
	mutex  sync.Mutex // guards the Summary
}

func (j *job) fail(err error) {
	if err != nil {
		j.failed.CompareAndSwap(nil, &err)
	}
}

// stopped polls for cancellation, and reports whether any thread has failed.
func (j *job) stopped(ctx context.Context) bool {
	j.fail(ctx.Err())
	return j.failed.Load() != nil
}

// hire reserves an idle thread, if there is one.
func (j *job) hire() bool {
	for {
		idle := j.idle.Load()
		if idle <= 0 || j.idle.CompareAndSwap(idle, idle-1) {
			return idle > 0
		}
	}
}

func (j *job) run(ctx context.Context) error {
	j.idle.Store(int32(runtime.GOMAXPROCS(0) - 1))
	var roots []int32
	for k, f := range j.fronts {
		if f.parent == none {
			roots = append(roots, int32(k))
		}
	}
	w := j.newWorker(roots, 0)
	w.forest(ctx, roots, 0)
	w.retire()
	if err := j.failed.Load(); err != nil {
		return *err
	}
	return nil
}

func (w *worker) retire() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.add(w.counts)
}

// forest factors the subtrees of the given fronts, which are at that depth. It hands a
// subtree to an idle thread if that and the rest are both worth one.
func (w *worker) forest(ctx context.Context, roots []int32, depth int) {
	var rest float64
	for _, k := range roots {
		rest += w.fronts[k].work
	}
	var helpers sync.WaitGroup
	var shared bool
	for _, k := range roots {
		rest -= w.fronts[k].work
		if min(w.fronts[k].work, rest) < sharedWork || !w.hire() {
			w.subtree(ctx, k, depth)
			continue
		}
		shared = true
		helpers.Go(func() {
			helper := w.newWorker([]int32{k}, depth)
			helper.subtree(ctx, k, depth)
			helper.retire()
			w.idle.Add(1)
		})
	}
	if shared {
		w.idle.Add(1) // while this thread waits, another may take its place
		helpers.Wait()
		w.idle.Add(-1)
	}
}

// subtree factors front k and all below it. It goes down the heaviest branch in a loop
// and recurs into the others, so that a tree of any depth needs little stack.
func (w *worker) subtree(ctx context.Context, k int32, depth int) {
	base := len(w.path)
	for ; k != none; depth++ {
		w.path = append(w.path, visit{k, depth, w.stacks[(depth+1)%2].top})
		k = w.soleBranch(k)
	}
	for len(w.path) > base && w.failed.Load() == nil {
		v := w.path[len(w.path)-1]
		f := &w.fronts[v.front]
		if f.work < 2*sharedWork {
			for c := f.child; c != none; c = w.fronts[c].sibling {
				w.subtree(ctx, c, v.depth+1)
			}
		} else {
			w.forest(ctx, w.otherChildren(v.front), v.depth+1)
		}
		w.path = w.path[:len(w.path)-1]
		if w.failed.Load() == nil {
			w.fail(w.factorFront(ctx, v.front, &w.stacks[v.depth%2]))
		}
		w.stacks[(v.depth+1)%2].top = v.mark
	}
	w.path = w.path[:base]
}

// A visit is a front that waits for its children. Their updates lie above mark.
type visit struct {
	front       int32
	depth, mark int
}

// soleBranch returns the child of a large front that has all the work worth sharing, or none.
func (w *worker) soleBranch(k int32) int32 {
	f := &w.fronts[k]
	if f.work < 2*sharedWork {
		return none
	}
	below := f.work - cost(f.width, f.height)
	for c := f.child; c != none; c = w.fronts[c].sibling {
		if below-w.fronts[c].work < sharedWork {
			return c
		}
	}
	return none
}

func (w *worker) otherChildren(k int32) (children []int32) {
	sole := w.soleBranch(k)
	for c := w.fronts[k].child; c != none; c = w.fronts[c].sibling {
		if c != sole {
			children = append(children, c)
		}
	}
	return children
}

// share calls do for each task from 0 up to count, on this thread and, if the work in
// rough nanoseconds is worth it, on the idle ones. Each passes its own buffers.
func (w *worker) share(count int, work float64, do func(task int, buffers *packing)) {
	var next atomic.Int32
	take := func(buffers *packing) {
		for task := int(next.Add(1)) - 1; task < count; task = int(next.Add(1)) - 1 {
			do(task, buffers)
		}
	}
	var helpers sync.WaitGroup
	for threads := 1; threads < count && work > float64(threads)*sharedLoop && w.hire(); threads++ {
		helpers.Go(func() {
			buffers, ok := w.spare.Get().(*packing)
			if !ok {
				buffers = new(packing)
			}
			take(buffers)
			w.spare.Put(buffers)
			w.idle.Add(1)
		})
	}
	take(&w.packing)
	helpers.Wait()
}

// sharedLoop is the work in one loop, in rough nanoseconds, that is worth another thread.
const sharedLoop = 6e4
