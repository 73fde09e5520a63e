package ldl

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// sharedLoop is the work in one loop, in rough nanoseconds, that is worth another thread.
	sharedLoop = 2e4
	// Waking a thread takes as long as most loops of a large front, so one that waits
	// stays awake this long.
	lingering = 100 * time.Microsecond
)

// A crew is the threads that help with the loops of large fronts.
type crew struct {
	awake atomic.Int32 // helpers that wait for a loop, and have not been promised one
	loops chan *loop
}

// A loop is a number of tasks that may run in any order.
type loop struct {
	count      int32
	do         func(task int, own *tools)
	next, done atomic.Int32
	finished   chan struct{}
}

// step does the next task, and reports whether there was one.
func (l *loop) step(own *tools) bool {
	task := l.next.Add(1) - 1
	if task >= l.count {
		return false
	}
	l.do(int(task), own)
	if l.done.Add(1) == l.count {
		close(l.finished)
	}
	return true
}

// share calls do for each task from 0 up to count, which is positive, on this thread and, if the
// work in rough nanoseconds is worth it, on those that are idle or become so. Each passes its own tools.
func (w *worker) share(count int, work float64, do func(task int, own *tools)) {
	l := &loop{count: int32(count), do: do, finished: make(chan struct{})}
	for threads, more := 1, true; more; more = l.step(w.tools) {
		for ; l.next.Load()+1 < l.count && work > float64(threads)*sharedLoop && takeOne(&w.idle); threads++ {
			if takeOne(&w.crew.awake) {
				w.crew.loops <- l
			} else {
				go w.help(l)
			}
		}
	}
	for start := time.Now(); l.done.Load() < l.count && time.Since(start) < lingering; {
		runtime.Gosched()
	}
	<-l.finished
}

// help works on a loop, and on those that follow it closely.
func (j *job) help(l *loop) {
	own := j.takeTools()
	defer j.returnTools(own)
	for l != nil {
		if !l.step(own) {
			j.crew.awake.Add(1)
			j.idle.Add(1)
			l = j.crew.await()
		}
	}
}

// await returns the next loop, or nil if none comes soon.
func (c *crew) await() *loop {
	for start := time.Now(); time.Since(start) < lingering || !takeOne(&c.awake); runtime.Gosched() {
		select {
		case l := <-c.loops:
			return l
		default:
		}
	}
	return nil
}
