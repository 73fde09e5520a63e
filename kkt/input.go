package kkt

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
)

// symmetryTolerance is the relative gap between K[i][j] and K[j][i] that is put
// down to rounding.
const symmetryTolerance = 1e-12

// compress returns m in compressed rows, sharing its storage if it has that form
// already. Repeated entries add up. The name is for messages.
func compress(name string, m mat.Matrix) (csr, error) {
	rows, cols := m.Dims()
	switch m := m.(type) {
	case *sparse.CSR:
		return canonical(name, view(m), rows, cols)
	case *sparse.CSC:
		raw := m.RawMatrix()
		t, err := canonical(name+"ᵀ", csr{raw.Indptr, raw.Ind, raw.Data}, cols, rows)
		if err != nil {
			return csr{}, err
		}
		return t.transpose(rows), nil
	case mat.NonZeroDoer:
		return gather(name, m, rows, cols)
	}
	a := csr{ptr: make([]int, rows+1)}
	for i := range rows {
		for j := range cols {
			if v := m.At(i, j); v != 0 {
				a.ind, a.val = append(a.ind, j), append(a.val, v)
			}
		}
		a.ptr[i+1] = len(a.ind)
	}
	return canonical(name, a, rows, cols)
}

// gather compresses a matrix that lists its entries in any order.
func gather(name string, m mat.NonZeroDoer, rows, cols int) (csr, error) {
	var err error
	ptr := make([]int, rows+2)
	m.DoNonZero(func(i, _ int, _ float64) {
		if i < 0 || i >= rows {
			err = fmt.Errorf("%w: %s has %d rows and an entry in row %d", ErrShape, name, rows, i)
			return
		}
		ptr[i+2]++
	})
	if err != nil {
		return csr{}, err
	}
	for i := range rows {
		ptr[i+2] += ptr[i+1]
	}
	a := csr{ptr[:rows+1], make([]int, ptr[rows+1]), make([]float64, ptr[rows+1])}
	m.DoNonZero(func(i, j int, v float64) {
		a.ind[ptr[i+1]], a.val[ptr[i+1]] = j, v
		ptr[i+1]++
	})
	return canonical(name, a, rows, cols)
}

// canonical checks the storage and the values of a. If a row is unsorted or
// repeats a column, it returns a tidy copy.
func canonical(name string, a csr, rows, cols int) (csr, error) {
	if rows == 0 {
		return csr{ptr: []int{0}}, nil
	}
	if len(a.ptr) != rows+1 || a.ptr[0] != 0 || !slices.IsSorted(a.ptr) || a.ptr[rows] > min(len(a.ind), len(a.val)) {
		return csr{}, fmt.Errorf("%w: the row pointers of %s do not match its entries", ErrShape, name)
	}
	a.ind, a.val = a.ind[:a.ptr[rows]], a.val[:a.ptr[rows]]
	sorted := true
	for i := range rows {
		last := -1
		ind, val := a.row(i)
		for p, j := range ind {
			if uint(j) >= uint(cols) {
				return csr{}, fmt.Errorf("%w: %s has %d columns and an entry in column %d", ErrShape, name, cols, j)
			}
			if !isFinite(val[p]) {
				return csr{}, fmt.Errorf("%w: %s[%d][%d] is %v", ErrNonFinite, name, i, j, val[p])
			}
			if j <= last {
				sorted = false
			}
			last = j
		}
	}
	if sorted {
		return a, nil
	}
	return canonical(name, sumRepeats(a.transpose(cols).transpose(rows)), rows, cols)
}

// sumRepeats merges neighbouring entries of the same column, in place.
func sumRepeats(a csr) csr {
	var p, q int
	for i := range a.rows() {
		for start := q; p < a.ptr[i+1]; p++ {
			if q > start && a.ind[q-1] == a.ind[p] {
				a.val[q-1] += a.val[p]
				continue
			}
			a.ind[q], a.val[q] = a.ind[p], a.val[p]
			q++
		}
		a.ptr[i+1] = q
	}
	return a
}

// symmetric checks that k is symmetric up to rounding, and returns it with a
// symmetric pattern, which is k itself unless a negligible entry has no mirror.
func symmetric(k csr) (csr, error) {
	if mirrored(k) {
		return k, nil
	}
	n := k.rows()
	tidy := csr{ptr: make([]int, n+1)}
	for i := range n {
		cols, vals := k.row(i)
		for p, j := range cols {
			v, w := vals[p], k.at(j, i)
			// An entry that came from cancellation is only as exact as the diagonal.
			size := max(math.Abs(v), math.Sqrt(math.Abs(k.at(i, i)))*math.Sqrt(math.Abs(k.at(j, j))))
			if math.Abs(v-w) > symmetryTolerance*size {
				return csr{}, fmt.Errorf("%w: K[%d][%d] is %v and K[%d][%d] is %v", ErrAsymmetric, i, j, v, j, i, w)
			}
			if v != 0 && w != 0 {
				tidy.ind, tidy.val = append(tidy.ind, j), append(tidy.val, v/2+w/2)
			}
		}
		tidy.ptr[i+1] = len(tidy.ind)
	}
	return tidy, nil
}

// mirrored reports whether every entry of k has a mirror of the same value. The
// rows are sorted, so going down them meets each row's upper part in order.
func mirrored(k csr) bool {
	next := make([]int, k.rows())
	for i := range next {
		p, end := k.ptr[i], k.ptr[i+1]
		for ; p < end && k.ind[p] < i; p++ {
			j := k.ind[p]
			q := next[j]
			if q == k.ptr[j+1] || k.ind[q] != i || math.Abs(k.val[q]-k.val[p]) > symmetryTolerance*math.Abs(k.val[p]) {
				return false
			}
			next[j]++
		}
		if p < end && k.ind[p] == i {
			p++
		}
		next[i] = p
	}
	return slices.Equal(next, k.ptr[1:])
}

// checkVector checks that v is nil or holds n finite values.
func checkVector(name string, v []float64, n int) error {
	if v != nil && len(v) != n {
		return fmt.Errorf("%w: %s has %d values, and %d are needed", ErrShape, name, len(v), n)
	}
	if i := slices.IndexFunc(v, func(x float64) bool { return !isFinite(x) }); i >= 0 {
		return fmt.Errorf("%w: %s[%d] is %v", ErrNonFinite, name, i, v[i])
	}
	return nil
}

// isNil also catches a nil pointer that was stored in the interface.
func isNil(m mat.Matrix) bool {
	v := reflect.ValueOf(m)
	return m == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
