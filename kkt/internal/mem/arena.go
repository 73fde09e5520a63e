package mem

import (
	"sync"
	"unsafe"
)

const (
	// arenaBytes is the most that an Arena keeps from one call to the next.
	arenaBytes = 4 << 20
	cacheLine  = 64
)

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// An Arena lends the small arrays that do not outlive a call, and lends the same memory to the
// next call. On a small system, allocating takes longer than solving. It serves one goroutine.
type Arena struct {
	block  []byte
	used   int
	missed int // bytes that a larger block would have held
}

// NewArena returns an Arena with room for what it was asked for in its last call. A program
// that solves once thus pays for nothing that it does not use.
func NewArena() *Arena {
	a := arenas.Get().(*Arena)
	if a.missed > 0 && len(a.block) < arenaBytes {
		a.block = make([]byte, min(2*(a.used+a.missed), arenaBytes))
	}
	a.used, a.missed = 0, 0
	return a
}

// Release ends the use of a, and of all that was borrowed from it.
func (a *Arena) Release() { arenas.Put(a) }

// Borrow is Make, but the contents are arbitrary. A nil Arena lends for good.
func Borrow[T any](a *Arena, n int) []T {
	if s := lend[T](a, n); s != nil {
		return s
	}
	return Make[T](n)
}

// Zeros is Borrow, with the contents of Make.
func Zeros[T any](a *Arena, n int) []T {
	if s := lend[T](a, n); s != nil {
		clear(s)
		return s
	}
	return Make[T](n)
}

// lend returns nil for an array that is large, or that has no room.
func lend[T any](a *Arena, n int) []T {
	each := int(unsafe.Sizeof(*new(T)))
	if a == nil || n <= 0 || n >= large/each {
		return nil
	}
	size := (n*each + cacheLine - 1) &^ (cacheLine - 1)
	if a.used+size > len(a.block) {
		a.missed += size
		return nil
	}
	start := unsafe.Pointer(&a.block[a.used])
	a.used += size
	return unsafe.Slice((*T)(start), n)
}
