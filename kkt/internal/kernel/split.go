package kernel

import "math"

// A Split copies the upper triangle out of a square matrix in compressed rows, and checks
// the whole matrix in the same pass.
type Split struct {
	// The matrix. Its row pointers must ascend from 0 and stay within its entries.
	Ptr, Ind []int
	Val      []float64
	// Index, unless it is nil, gives the new number of each row and column in ascending
	// order, or −1 to leave it out.
	Index []int32
	// Touched is as long as Index, and false. Run marks at least the rows that lose an entry.
	Touched []bool
	// Keys are for the hashes of the entries.
	Keys [2]uint64

	// For each row that is left: its diagonal, the sum of its other magnitudes, and its
	// entries right of the diagonal. Those need room for half of all, and SplitSlack more.
	Diagonal, Coupling []float64
	UpperPtr, UpperInd []int32
	UpperVal           []float64
	// Stored counts the diagonal entries that were there, and Positive those above zero.
	Stored, Positive int
	// Balance is the sum of the hashes of the upper triangle less that of the lower.
	Balance uint64
}

// SplitSlack is the room that vector stores need behind the upper triangle.
const SplitSlack = 8

const hashFactor = 0x9e3779b97f4a7c15

// hash mixes an entry's place in the upper triangle with its value.
func (s *Split) hash(low, high int, v float64) uint64 {
	h := ((uint64(high)<<32 + uint64(low)) ^ s.Keys[0]) * hashFactor
	h = (h ^ h>>32 ^ math.Float64bits(v) ^ math.Float64bits(v)>>32) * (s.Keys[1] | 1)
	return h ^ h>>29
}

// Run reports false if a row is unsorted, if an entry is out of range or not finite, if
// the sum of a row overflows, or if the upper triangle has no room. The copy is only
// meaningful if the pattern is symmetric.
func (s *Split) Run() bool {
	s.markTouched()
	if hasAVX512 {
		return s.runWide()
	}
	n, size := len(s.Ptr)-1, 0
	for i := range n {
		row, last, start := s.number(i), -1, size
		var diagonal, coupling, finite float64
		vals := s.Val[s.Ptr[i]:s.Ptr[i+1]]
		for p, j := range s.Ind[s.Ptr[i]:s.Ptr[i+1]] {
			if j <= last || j >= n || size+SplitSlack > len(s.UpperInd) {
				return false
			}
			v, column := vals[p], s.number(j)
			last, finite = j, finite+(v-v)
			switch {
			case j < i:
				s.Balance -= s.hash(j, i, v)
			case j > i:
				s.Balance += s.hash(i, j, v)
			case row >= 0:
				diagonal = v
				s.Stored++
			}
			if j != i && column >= 0 {
				coupling += math.Abs(v)
			}
			if j > i && column >= 0 {
				s.UpperInd[size], s.UpperVal[size] = int32(column), v
				size++
			}
		}
		if finite+(coupling-coupling) != 0 {
			return false
		}
		if row < 0 {
			size = start
			continue
		}
		s.Diagonal[row], s.Coupling[row], s.UpperPtr[row+1] = diagonal, coupling, int32(size)
		if diagonal > 0 {
			s.Positive++
		}
	}
	return true
}

func (s *Split) markTouched() {
	ptr, ind, touched := s.Ptr, s.Ind, s.Touched
	if 2*len(s.Diagonal) < len(touched) { // then most do
		for i := range touched {
			touched[i] = true
		}
		return
	}
	for i, row := range s.Index {
		if row >= 0 {
			continue
		}
		for _, j := range ind[ptr[i]:ptr[i+1]] {
			if uint(j) < uint(len(touched)) {
				touched[j] = true
			}
		}
	}
}

func (s *Split) number(i int) int {
	if s.Index == nil {
		return i
	}
	return int(s.Index[i])
}

// runWide looks up the new numbers afterwards, and while copying only in the rows that
// touch one that is left out: a vector of lookups takes longer than all the rest of a row.
func (s *Split) runWide() bool {
	if s.Index == nil {
		return splitAVX512(s)
	}
	if !splitAVX512(s) {
		return false
	}
	index, upper := s.Index, s.UpperInd[:s.UpperPtr[len(s.Diagonal)]]
	for p, j := range upper {
		upper[p] = index[j]
	}
	return true
}
