package sym

import (
	"math"
	"math/rand/v2"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// MaxNonzeros is the most entries that a matrix may have.
const MaxNonzeros = math.MaxInt32

// Extract copies the upper triangle of the square matrix k, whose row pointers are
// sound. Unless index is nil, it gives the new number of each row and column in
// ascending order, or −1 to leave it out; n is the number that are left. The arena may be nil.
//
// The same pass checks k. The result is nil if a row is unsorted, if an entry is out
// of range or not finite, or if the upper triangle holds over half of the entries.
// Otherwise exact reports whether k equals its transpose bit for bit. That is told
// by comparing sums of randomly keyed 64-bit hashes, which needs no random access.
func Extract(k csr.Matrix, index []int32, n int, arena *mem.Arena) (a *Matrix, exact bool) {
	room := k.Nonzeros()/2 + kernel.SplitSlack
	s := kernel.Split{
		Ptr: k.Ptr, Ind: k.Ind, Val: k.Val, Index: index, Keys: [2]uint64{rand.Uint64(), rand.Uint64()},
		Touched:  mem.Zeros[bool](arena, len(index)),
		Diagonal: mem.Borrow[float64](arena, n), Coupling: mem.Borrow[float64](arena, n),
		UpperPtr: mem.Borrow[int32](arena, n+1), UpperInd: mem.Borrow[int32](arena, room), UpperVal: mem.Borrow[float64](arena, room),
	}
	s.UpperPtr[0] = 0
	if !s.Run() {
		return nil, false
	}
	size := int(s.UpperPtr[n])
	return &Matrix{
		Diagonal: s.Diagonal, Coupling: s.Coupling, Ptr: s.UpperPtr, Ind: s.UpperInd[:size], Val: s.UpperVal[:size],
		Nonzeros: s.Stored + 2*size, positive: s.Positive == n, Touched: s.Touched, Arena: arena,
	}, s.Balance == 0
}
