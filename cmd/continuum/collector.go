package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector suits the garbage collector to a short process that keeps most of what
// it allocates. The first collection waits for a heap of 20 MB, which usual inputs never
// reach; later ones come early, to bound the peak on huge inputs.
func tuneCollector() {
	const first, later = 500, 60 // percent; the runtime's smallest heap is 4 MB at 100
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(first)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}
