// Package cores spreads a solver's independent work over the processor's cores.
package cores

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls do for each task below count. They start in order, as cores come free.
func Each(count int, do func(task int)) {
	threads := runtime.GOMAXPROCS(0)
	if min(count, threads) <= 1 {
		for task := range count {
			do(task)
		}
		return
	}
	var group errgroup.Group
	group.SetLimit(threads)
	for task := range count {
		group.Go(func() error {
			do(task)
			return nil
		})
	}
	_ = group.Wait() // no task fails
}
