package mem

import (
	"math/bits"
	"sync"
)

// spare holds released vectors, by the number of bits in their length.
var spare [bits.UintSize + 1]sync.Pool

// A Scratch lends vectors for the length of a call, so that the phases of a solve, and
// one solve after another, work in the same memory. The zero value is ready to use.
type Scratch struct{ taken *loan }

// A loan is a vector in the list of those that were taken.
type loan struct {
	vector []float64
	next   *loan
}

// Take returns a vector with arbitrary contents.
func (s *Scratch) Take(n int) []float64 {
	l, _ := spare[bits.Len(uint(n))].Get().(*loan)
	if l == nil || len(l.vector) < n {
		l = &loan{vector: Make[float64](n)}
	}
	l.next, s.taken = s.taken, l
	return l.vector[:n]
}

// Release ends the use of all the vectors that were taken.
func (s *Scratch) Release() {
	for s.taken != nil {
		l := s.taken
		s.taken, l.next = l.next, nil
		spare[bits.Len(uint(len(l.vector)))].Put(l)
	}
}
