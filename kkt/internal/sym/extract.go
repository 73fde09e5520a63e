package sym

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// MaxNonzeros is the most entries that a matrix may have.
const MaxNonzeros = math.MaxInt32

// Extract copies the upper triangle of the square matrix k, whose row pointers are
// sound. Unless index is nil, it gives the new number of each row and column in
// ascending order, or −1 to leave it out; n is the number that are left.
//
// The same pass checks k. The result is nil if a row is unsorted, if an entry is out
// of range or not finite, or if the upper triangle holds over half of the entries.
// Otherwise exact reports whether k equals its transpose bit for bit. That is told
// by comparing sums of randomly keyed 64-bit hashes, which needs no random access.
func Extract(k csr.Matrix, index []int32, n int) (a *Matrix, exact bool) {
	room := k.Nonzeros() / 2
	a = &Matrix{
		Diagonal: mem.Make[float64](n), Coupling: mem.Make[float64](n),
		Ptr: mem.Make[int32](n + 1), Ind: mem.Make[int32](room), Val: mem.Make[float64](room),
	}
	e := extraction{a: a, index: index, order: k.Rows(), placeKey: rand.Uint64(), valueKey: rand.Uint64()}
	for i := range e.order {
		cols, vals := k.Row(i)
		if !e.row(i, cols, vals) {
			return nil, false
		}
	}
	a.Ind, a.Val = a.Ind[:e.size], a.Val[:e.size]
	a.Nonzeros += 2 * e.size
	return a, e.balance == 0
}

type extraction struct {
	a                  *Matrix
	index              []int32
	order, size        int
	placeKey, valueKey uint64
	balance            uint64 // the hashes of the upper triangle less those of the lower
}

func hash(place, value uint64) uint64 {
	hi, lo := bits.Mul64(place, value)
	return hi ^ lo
}

// row takes in row i, and reports whether it is well formed.
func (e *extraction) row(i int, cols []int, vals []float64) bool {
	vals = vals[:len(cols)]
	var coupling, dropped, diagonal float64
	index, balance, last, p := e.index, e.balance, -1, 0
	for key := e.placeKey + uint64(i)<<32; p < len(cols) && cols[p] < i; p++ {
		j, v := cols[p], vals[p]
		if j <= last {
			return false
		}
		last = j
		balance -= hash(key+uint64(j), e.valueKey^math.Float64bits(v))
		if index != nil && index[j] < 0 {
			dropped += v - v
			continue
		}
		coupling += math.Abs(v)
	}
	row, stored := i, p < len(cols) && cols[p] == i
	if stored {
		diagonal = vals[p]
		p++
	}
	if index != nil {
		row = int(index[i])
	}
	cols, vals = cols[p:], vals[p:]
	if len(cols) > len(e.a.Ind)-e.size {
		return false
	}
	ind, val, q := e.a.Ind[e.size:][:len(cols)], e.a.Val[e.size:][:len(cols)], 0
	last = i
	for p, j := range cols {
		if j <= last || j >= e.order {
			return false
		}
		last = j
		v := vals[p]
		balance += hash(e.placeKey+uint64(j)<<32+uint64(i), e.valueKey^math.Float64bits(v))
		if index != nil {
			j = int(index[j])
		}
		if j < 0 {
			dropped += v - v
			continue
		}
		ind[q], val[q] = int32(j), v
		coupling += math.Abs(v)
		q++
	}
	e.balance = balance
	if row >= 0 {
		e.size += q
		e.a.Diagonal[row], e.a.Coupling[row], e.a.Ptr[row+1] = diagonal, coupling, int32(e.size)
		if stored {
			e.a.Nonzeros++
		}
	}
	// A value that is not finite makes one of these terms NaN, as does a sum that overflows.
	return dropped+(coupling-coupling)+(diagonal-diagonal) == 0
}
