package main

import (
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

var heapIsReady sync.Once

// expectHeap asks for huge pages under the heap that an input of some size will need. Faults
// on small pages take a fifth of the time. A refusal only costs speed.
func expectHeap(inputSize int64) {
	const perByte, surePerByte, least, most = 13, 7, 8 << 20, 48 << 20
	size := min(perByte*inputSize, most)
	if size < least {
		return
	}
	heapIsReady.Do(func() {
		tuneCollector(2 * most) // or the range itself would start a collection
		heap := make([]byte, size)
		_ = unix.Madvise(heap, unix.MADV_HUGEPAGE)
		start := uintptr(unsafe.Pointer(&heap[0]))
		go populate(start, uintptr(min(surePerByte*inputSize, size)))
		runtime.GC() // gives the untouched range back to the allocator
		tuneCollector(max(size, usualHeap))
	})
}

// populate has the kernel clear the pages of a range, while reading the input leaves a core
// idle. It changes no byte. It takes a page at a time, since the heap cannot grow meanwhile.
func populate(start, size uintptr) {
	const hugePage = 2 << 20
	for at := uintptr(0); at+hugePage <= size; at += hugePage {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start+at, hugePage, unix.MADV_POPULATE_WRITE)
	}
}
