package main

import (
	"runtime"
	"sync"
	"syscall"
)

var heapIsReady sync.Once

// expectHeap asks for huge pages under the heap that an input of some size will need. Faults
// on small pages take a fifth of the time. A refusal only costs speed.
func expectHeap(inputSize int64) {
	const perByte, least, most = 15, 8 << 20, 48 << 20
	if size := min(perByte*inputSize, most); size >= least {
		heapIsReady.Do(func() {
			tuneCollector(2 * most) // or the range itself would start a collection
			_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
			runtime.GC() // gives the untouched range back to the allocator
			tuneCollector(max(size, usualHeap))
		})
	}
}
