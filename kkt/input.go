package kkt

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// symmetryTolerance is the relative gap between K[i][j] and K[j][i] that is put
// down to rounding.
const symmetryTolerance = 1e-12

// extract checks the square matrix k and returns it in two forms: in compressed rows, and
// as the solvers take it, without the rows and columns whose index is −1. A nil index keeps all.
// The arena may be nil.
func extract(k mat.Matrix, index []int32, arena *mem.Arena) (whole csr.Matrix, a *sym.Matrix, err error) {
	n, _ := k.Dims()
	left := n
	if index != nil {
		// The last number that is given is the highest.
		for left > 0 && index[left-1] < 0 {
			left--
		}
		if left > 0 {
			left = int(index[left-1]) + 1
		}
	}
	// A matrix that is already tidy is checked in the pass that copies it.
	if k, ok := k.(*sparse.CSR); ok {
		if whole = csr.View(k); soundPointers(whole, n) && whole.Nonzeros() <= sym.MaxNonzeros {
			if a, exact := sym.Extract(whole, index, left, arena); a != nil && (exact || mirrored(whole)) {
				return whole, a, nil
			}
		}
	}
	if whole, err = compress("K", k); err != nil {
		return whole, nil, err
	}
	if whole.Nonzeros() > sym.MaxNonzeros {
		return whole, nil, fmt.Errorf("%w: K has %d entries, past the limit of 32-bit indices", ErrTooLarge, whole.Nonzeros())
	}
	if whole, err = symmetric(whole); err != nil {
		return whole, nil, err
	}
	if a, _ = sym.Extract(whole, index, left, arena); a == nil {
		return whole, nil, fmt.Errorf("%w: the sum of a row of K overflows", ErrNonFinite)
	}
	return whole, a, nil
}

func soundPointers(a csr.Matrix, rows int) bool {
	return len(a.Ptr) == rows+1 && a.Ptr[0] == 0 && slices.IsSorted(a.Ptr) && a.Ptr[rows] <= min(len(a.Ind), len(a.Val))
}

// compress returns m in compressed rows, sharing its storage if it has that form
// already. Repeated entries add up. The name is for messages.
func compress(name string, m mat.Matrix) (csr.Matrix, error) {
	rows, cols := m.Dims()
	switch m := m.(type) {
	case *sparse.CSR:
		return canonical(name, csr.View(m), rows, cols)
	case *sparse.CSC:
		raw := m.RawMatrix()
		t, err := canonical(name+"ᵀ", csr.Matrix{Ptr: raw.Indptr, Ind: raw.Ind, Val: raw.Data}, cols, rows)
		if err != nil {
			return csr.Matrix{}, err
		}
		return t.Transpose(rows), nil
	}
	return gather(name, m, rows, cols)
}

// gather compresses a matrix that lists its entries in any order.
func gather(name string, m mat.Matrix, rows, cols int) (csr.Matrix, error) {
	var err error
	each := func(visit func(i, j int, v float64)) { csr.EachEntry(m, visit) }
	each(func(i, _ int, _ float64) {
		if i < 0 || i >= rows {
			err = fmt.Errorf("%w: %s has %d rows and an entry in row %d", ErrShape, name, rows, i)
		}
	})
	if err != nil {
		return csr.Matrix{}, err
	}
	return canonical(name, csr.Gather(rows, each), rows, cols)
}

// canonical checks the storage and the values of a. If a row is unsorted or
// repeats a column, it returns a tidy copy.
func canonical(name string, a csr.Matrix, rows, cols int) (csr.Matrix, error) {
	if rows == 0 {
		return csr.Matrix{Ptr: []int{0}}, nil
	}
	if !soundPointers(a, rows) {
		return csr.Matrix{}, fmt.Errorf("%w: the row pointers of %s do not match its entries", ErrShape, name)
	}
	a.Ind, a.Val = a.Ind[:a.Ptr[rows]], a.Val[:a.Ptr[rows]]
	if isTidy(a, cols) {
		return a, nil
	}
	for i := range rows {
		ind, val := a.Row(i)
		for p, j := range ind {
			if uint(j) >= uint(cols) {
				return csr.Matrix{}, fmt.Errorf("%w: %s has %d columns and an entry in column %d", ErrShape, name, cols, j)
			}
			if !isFinite(val[p]) {
				return csr.Matrix{}, fmt.Errorf("%w: %s[%d][%d] is %v", ErrNonFinite, name, i, j, val[p])
			}
		}
	}
	a = csr.Matrix{Ptr: slices.Clone(a.Ptr), Ind: slices.Clone(a.Ind), Val: slices.Clone(a.Val)}
	return canonical(name, a.Tidy(), rows, cols) // a sum may have overflowed
}

// isTidy reports whether the values of a are finite, and its rows ascend within the columns.
func isTidy(a csr.Matrix, cols int) bool {
	ind, p := a.Ind, 0
	for _, end := range a.Ptr[1:] {
		for last := -1; p < end; p++ {
			if ind[p] <= last || ind[p] >= cols {
				return false
			}
			last = ind[p]
		}
	}
	return allFinite(a.Val)
}

// symmetric checks that k is symmetric up to rounding, and returns it with a
// symmetric pattern, which is k itself unless a negligible entry has no mirror.
func symmetric(k csr.Matrix) (csr.Matrix, error) {
	if mirrored(k) {
		return k, nil
	}
	n := k.Rows()
	tidy := csr.Matrix{Ptr: make([]int, n+1)}
	for i := range n {
		cols, vals := k.Row(i)
		for p, j := range cols {
			v, w := vals[p], k.At(j, i)
			// An entry that came from cancellation is only as exact as the diagonal.
			size := max(math.Abs(v), math.Sqrt(math.Abs(k.At(i, i)))*math.Sqrt(math.Abs(k.At(j, j))))
			if math.Abs(v-w) > symmetryTolerance*size {
				return csr.Matrix{}, fmt.Errorf("%w: K[%d][%d] is %v and K[%d][%d] is %v", ErrAsymmetric, i, j, v, j, i, w)
			}
			if v != 0 && w != 0 {
				tidy.Ind, tidy.Val = append(tidy.Ind, j), append(tidy.Val, v/2+w/2)
			}
		}
		tidy.Ptr[i+1] = len(tidy.Ind)
	}
	return tidy, nil
}

// mirrored reports whether every entry of k has a mirror of the same value. The
// rows are sorted, so going down them meets each row's upper part in order.
func mirrored(k csr.Matrix) bool {
	ptr, ind, val := k.Ptr, k.Ind, k.Val
	unmatched := make([]int32, k.Rows()) // entries at the end of each row
	var total int
	for i := range unmatched {
		p, end := ptr[i], ptr[i+1]
		for ; p < end && ind[p] < i; p++ {
			j := ind[p]
			q := ptr[j+1] - int(unmatched[j])
			if unmatched[j] == 0 || ind[q] != i {
				return false
			}
			if v, w := val[p], val[q]; v != w && math.Abs(v-w) > symmetryTolerance*math.Abs(v) {
				return false
			}
			unmatched[j]--
			total--
		}
		if p < end && ind[p] == i {
			p++
		}
		unmatched[i] = int32(end - p)
		total += end - p
	}
	return total == 0
}

// checkVector checks that v is nil or holds n finite values.
func checkVector(name string, v []float64, n int) error {
	if v != nil && len(v) != n {
		return fmt.Errorf("%w: %s has %d values, and %d are needed", ErrShape, name, len(v), n)
	}
	if !allFinite(v) {
		i := slices.IndexFunc(v, func(x float64) bool { return !isFinite(x) })
		return fmt.Errorf("%w: %s[%d] is %v", ErrNonFinite, name, i, v[i])
	}
	return nil
}

// isNil also catches a nil pointer that was stored in the interface.
func isNil(m mat.Matrix) bool {
	v := reflect.ValueOf(m)
	return m == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
