package atoms

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls do for each index below n, on every core.
func inParallel(n int, do func(i int)) {
	const batch = 16
	var next atomic.Int64
	work := func() {
		for {
			start := int(next.Add(batch)) - batch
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
