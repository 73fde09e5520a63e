package ldl

import (
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/structural-compression/continuum/kkt/internal/cores"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// sharedWork is the work, in rough nanoseconds, that is worth another thread.
const sharedWork = 1e6

// A job is one run of the multifrontal method.
//
// For several threads it cuts the tree at its joints: the fronts with much work below them. A
// thread takes a joint with no other below it, and goes on to the parent if it is the last to
// get there. With each joint it factors all below that is not another's.
type job struct {
	*Factor
	a        *sym.Matrix
	pivoting Pivoting

	// A front is a joint if the work of its subtree reaches least, and that of its parent's exceeds most.
	least, most float64
	waiting     []atomic.Int32 // for each joint, the children that are joints and not yet done
	heap        heap           // for the joints' updates

	idle   atomic.Int32 // threads that are free to help
	crew   crew
	failed atomic.Pointer[error]
	mutex  sync.Mutex // guards the Summary and spare
	spare  []*tools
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

// takeOne lowers a count by one, if it is positive.
func takeOne(count *atomic.Int32) bool {
	for {
		n := count.Load()
		if n <= 0 || count.CompareAndSwap(n, n-1) {
			return n > 0
		}
	}
}

func (j *job) isJoint(f *front) bool {
	return f.work >= j.least && (f.parent == none || j.fronts[f.parent].work > j.most)
}

func (j *job) run(ctx context.Context) error {
	var roots []int32
	var total float64
	for k := range j.fronts {
		if f := &j.fronts[k]; f.parent == none {
			roots, total = append(roots, int32(k)), total+f.work
		}
	}
	j.least, j.spare = math.Inf(1), []*tools{{arena: j.a.Arena}}
	if threads := runtime.GOMAXPROCS(0); threads > 1 && total > sharedWork {
		j.factorJoints(ctx, threads, total)
	}
	w := &worker{job: j, tools: j.takeTools()}
	w.subtrees(ctx, roots)
	j.add(w.counts)
	if err := j.failed.Load(); err != nil {
		return *err
	}
	return nil
}

// factorJoints leaves only the trees that are too small for a joint.
func (j *job) factorJoints(ctx context.Context, threads int, total float64) {
	const jointsPerThread, spread = 8, 16
	j.most = max(total/float64(jointsPerThread*threads), sharedWork/4)
	j.least, j.waiting = j.most/spread, make([]atomic.Int32, len(j.fronts))
	j.crew.loops = make(chan *loop, threads)
	var starts []int32
	for k := range j.fronts {
		f := &j.fronts[k]
		if !j.isJoint(f) {
			continue
		}
		if j.waiting[k].Load() == 0 {
			starts = append(starts, int32(k))
		}
		if f.parent != none {
			j.waiting[f.parent].Add(1)
		}
		j.heap.size = max(j.heap.size, f.stacks[0]+f.stacks[1])
	}
	var next atomic.Int32
	cores.Each(threads, func(int) {
		w := &worker{job: j, tools: j.takeTools()}
		for at := int(next.Add(1)) - 1; at < len(starts); at = int(next.Add(1)) - 1 {
			w.climb(ctx, starts[at])
		}
		j.returnTools(w.tools)
		j.idle.Add(1)
		j.mutex.Lock()
		defer j.mutex.Unlock()
		j.add(w.counts)
	})
	j.idle.Add(-1) // the caller's thread goes on
}

// climb factors joint k, and those above it that wait for nothing else.
func (w *worker) climb(ctx context.Context, k int32) {
	var children []int32
	for {
		f := &w.fronts[k]
		children = children[:0]
		for c := f.child; c != none; c = w.fronts[c].sibling {
			children = append(children, c)
		}
		if w.subtrees(ctx, children); w.failed.Load() != nil {
			return
		}
		w.fail(w.factorFront(ctx, k, w.heap.take(f.updateSize())))
		if k = f.parent; k == none || w.waiting[k].Add(-1) > 0 {
			return
		}
	}
}

// subtrees factors those of the given siblings that are not joints, and all below them. Their
// updates stay on this thread's stacks until its next call.
func (w *worker) subtrees(ctx context.Context, roots []int32) {
	roots = slices.DeleteFunc(roots, func(k int32) bool { return w.isJoint(&w.fronts[k]) })
	var held int
	var room, top [2]int
	for _, k := range roots {
		f := &w.fronts[k]
		room[f.side], room[1-f.side] = max(room[f.side], held+f.stacks[0]), max(room[1-f.side], f.stacks[1])
		held += f.updateSize()
	}
	for side, n := range room {
		w.reserve(&w.stacks[side], n)
	}
	for _, root := range roots {
		for k := w.fronts[root].lowest; k <= root && w.failed.Load() == nil; k++ {
			f := &w.fronts[k]
			w.fail(w.factorFront(ctx, k, w.stacks[f.side][top[f.side]:][:f.updateSize()]))
			top[f.side] += f.updateSize()
			for c := f.child; c != none; c = w.fronts[c].sibling {
				top[1-f.side] -= w.fronts[c].updateSize()
			}
		}
	}
}
