package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// usualHeap is more than usual inputs need.
const usualHeap = 20 << 20

// afterFirstCollection is pending until the collector has run.
var afterFirstCollection runtime.Cleanup

// tuneCollector suits the garbage collector to a short process that keeps most of what
// it allocates. The first collection waits for a heap of some size; later ones come early,
// to bound the peak on huge inputs.
func tuneCollector(heap int64) {
	const smallestHeap, later = 4 << 20, 60 // the runtime's at 100 percent; percent
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(int(100 * heap / smallestHeap))
	afterFirstCollection = runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}
