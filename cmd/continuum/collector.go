package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// usualHeap is more than usual inputs need.
const usualHeap = 20 << 20

// freeHeap is the size up to which the heap grows without a collection.
var freeHeap atomic.Int64

// tuneCollector suits the garbage collector to a short process that keeps most of what
// it allocates. A collection waits for a heap of some size; past that they come early,
// to bound the peak on huge inputs.
func tuneCollector(heap int64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	isFirst := freeHeap.Swap(heap) == 0
	pace(isFirst)
}

// pace sets the heap at which the next collection starts, and if asked does so again after each.
func pace(again bool) {
	const smallestHeap, leastGrowth = 4 << 20, 60 // the runtime's at 100 percent; percent
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live, free := max(1, int64(sample[0].Value.Uint64())), freeHeap.Load()
	debug.SetGCPercent(int(max(leastGrowth, min(100*free/smallestHeap, 100*free/live-100))))
	if again {
		runtime.AddCleanup(new([32]byte), pace, again)
	}
}
