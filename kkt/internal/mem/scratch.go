package mem

import (
	"math/bits"
	"sync"
)

// spare holds released vectors, by the number of bits in their length.
var spare [bits.UintSize + 1]sync.Pool

// A Scratch lends vectors for the length of a call, so that the phases of a solve, and
// one solve after another, work in the same memory. The zero value is ready to use.
type Scratch struct{ taken []*[]float64 }

// Take returns a vector with arbitrary contents.
func (s *Scratch) Take(n int) []float64 {
	v, _ := spare[bits.Len(uint(n))].Get().(*[]float64)
	if v == nil || len(*v) < n {
		v = new(Make[float64](n))
	}
	s.taken = append(s.taken, v)
	return (*v)[:n]
}

// Release ends the use of all the vectors that were taken.
func (s *Scratch) Release() {
	for _, v := range s.taken {
		spare[bits.Len(uint(len(*v)))].Put(v)
	}
	s.taken = nil
}
