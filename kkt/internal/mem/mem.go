// Package mem allocates the solvers' large arrays.
//
// Touching fresh memory costs a page fault every 4 KiB, which for a sparse factor
// takes as long as the arithmetic. Where the system offers huge pages on request,
// this package asks for them.
package mem

import "unsafe"

// large is the size in bytes from which an array is worth a system call.
const large = 384 << 10

// Make is make([]T, n), for a type without pointers.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(*new(T)); size >= large {
		adviseHuge(uintptr(unsafe.Pointer(&s[0])), size)
	}
	return s
}

// Fill sets all of s to v, and returns it.
func Fill[T any](s []T, v T) []T {
	for i := range s {
		s[i] = v
	}
	return s
}

// Grow returns s with room for n more elements, at least doubling it if it must move.
func Grow[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(Make[T](max(2*cap(s), len(s)+n))[:0], s...)
}
