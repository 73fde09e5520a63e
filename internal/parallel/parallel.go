// Package parallel spreads independent work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do for each index below n, on every core. It suits many small pieces of work.
func For(n int, do func(i int)) { inBatches(n, 16, do) }

// Each is [For] for a few large pieces of work, which start in order.
func Each(n int, do func(i int)) { inBatches(n, 1, do) }

func inBatches(n, batch int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for {
			start := int(next.Add(int64(batch))) - batch
			if start >= n {
				return
			}
			for i := start; i < min(start+batch, n); i++ {
				do(i)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, n/batch) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
