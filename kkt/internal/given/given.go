// Package given computes A = L D Lᵀ in the order in which the rows are given, for a
// positive definite matrix whose factor has short columns: a chain with hubs, a tree
// listed from its leaves, or a narrow band. Ordering such a matrix would take longer
// than factoring it.
package given

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

const (
	// pollMask spaces out the checks for cancellation in loops over rows.
	pollMask = 1<<12 - 1
	// maxColumn is the longest column of L, and spareFill the entries that any matrix may fill.
	// fillRatio is the fill, against the entries of A, up to which ordering costs more than it saves.
	fillRatio = 6
	spareFill = 1 << 11
	maxColumn = 128
)

// Pattern holds the rows of each column of L below the diagonal, in ascending order.
type Pattern struct{ ptr, ind []int32 }

// Fill returns the number of entries in L and D.
func (s *Pattern) Fill() int { return len(s.ind) + len(s.ptr) - 1 }

// Analyze returns the pattern of L. It returns nil as soon as the columns so far have over
// fillRatio times their entries in A, so it takes time linear in the size of a at most. A
// column has its rows of A and those of its children, the columns whose first row it is.
func Analyze(ctx context.Context, a *sym.Matrix) (*Pattern, error) {
	n := int32(a.Order())
	tree, ptr := mem.Make[links](int(n)), mem.Make[int32](int(n)+1)
	var ind []int32
	var buffers [2][2 * maxColumn]int32
	for j := range n {
		if j&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		rows, tail, side := a.Ind[a.Ptr[j]:a.Ptr[j+1]], min(tree[j].tail, n-1-j), 0
		rows = before(rows, n-tail)
		for c := tree[j].child; c != 0 && len(rows) <= maxColumn; c = tree[c-1].sibling {
			inherited := before(ind[ptr[c-1]+1:max(ptr[c]-tree[c-1].tail, ptr[c-1]+1)], n-tail)
			if len(rows) == 0 {
				rows = inherited
			} else if !slices.Equal(rows, inherited) && len(inherited) > 0 {
				rows, side = union(&buffers[side], rows, inherited), 1-side
			}
		}
		start, size := len(ind), len(rows)+int(tail)
		if size > maxColumn || start+size+int(j) > min(fillRatio*(int(a.Ptr[j+1])+int(j))+spareFill, ldl.MaxFill) {
			return nil, nil
		}
		if size > cap(ind)-start {
			// Most orders that fail do so within the first, small allocation.
			ind = mem.Grow(ind, max(size, min(1024*start+1<<12, 3*len(a.Ind)-start)))
		}
		ind, ptr[j+1] = ind[:start+size], int32(start+size)
		column := ind[start:]
		for p, i := range rows {
			column[p] = i
		}
		for p := len(rows); p < size; p++ {
			column[p] = n - int32(size-p)
		}
		for int(tail) < size && column[size-1-int(tail)] == n-1-tail {
			tail++
		}
		if tree[j].tail = tail; size > 0 {
			parent := &tree[column[0]]
			tree[j].sibling, parent.child, parent.tail = parent.child, j+1, max(parent.tail, tail)
		}
	}
	return &Pattern{ptr, ind}, nil
}

// links ties a column into the elimination tree.
type links struct {
	child, sibling int32 // an index plus one, or 0 for none
	// The column has all of this many last rows. Hubs fill such a tail, and it needs no merging.
	tail int32
}

// before returns the ascending rows that are less than limit.
func before(rows []int32, limit int32) []int32 {
	for len(rows) > 0 && rows[len(rows)-1] >= limit {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// union merges two ascending lists into the buffer.
func union(buffer *[2 * maxColumn]int32, a, b []int32) []int32 {
	var p, q, size int
	for ; p < len(a) && q < len(b); size++ {
		u, v := a[p], b[q]
		buffer[uint8(size)] = min(u, v)
		p += count(u <= v)
		q += count(v <= u)
	}
	size += copy(buffer[size:], a[p:])
	return buffer[:size+copy(buffer[size:], b[q:])]
}

// count compiles to no branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Factor holds L and D. It is safe for concurrent use.
type Factor struct {
	// Doubtful reports a pivot below ldl.DoubtfulPivot.
	Doubtful bool

	*Pattern
	val, inverse []float64
}

func (f *Factor) column(j int) (rows []int32, vals []float64) {
	lo, hi := f.ptr[j], f.ptr[j+1]
	return f.ind[lo:hi], f.val[lo:hi]
}

// Factor factors a, which has the pattern that was analysed, or returns ldl.ErrIndefinite.
//
// It subtracts each column's outer product from the later ones at once. That takes one
// pass over the factor, however many dense rows it has.
func (s *Pattern) Factor(ctx context.Context, a *sym.Matrix) (*Factor, error) {
	f := &Factor{Pattern: s, val: mem.Make[float64](len(s.ind)), inverse: mem.Make[float64](a.Order())}
	ptr, ind, val, d := f.ptr, f.ind, f.val, f.inverse
	for j, diagonal := range a.Diagonal {
		if j&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		rows, column := f.column(j)
		cols, vals := a.Row(j)
		for p, at := 0, 0; p < len(cols); at++ {
			if rows[at] == cols[p] {
				column[at] += vals[p]
				p++
			}
		}
		pivot := d[j] + diagonal
		if !(pivot > ldl.DoubtfulPivot*diagonal) {
			if !(pivot > 0) {
				return nil, ldl.ErrIndefinite
			}
			f.Doubtful = true
		}
		inverse := 1 / pivot
		d[j] = inverse
		for p, i := range rows {
			l := column[p] * inverse
			d[i] -= l * column[p]
			column[p] = l
			// Column i has all the remaining rows, and perhaps others.
			rest, at, end := rows[p+1:], int(ptr[i]), int(ptr[i+1])
			if len(rest) == end-at {
				subtract(val[at:end], column[p+1:], l)
				continue
			}
			for q, row := range rest {
				at = seek(ind, max(at, end-len(d)+int(row)), end, row) // a full tail needs no search
				val[at] -= l * column[p+1+q]
				at++
			}
		}
	}
	return f, nil
}

// subtract computes y −= a x.
func subtract(y, x []float64, a float64) {
	const worthCall = 16
	if len(y) >= worthCall {
		kernel.AddScaled(y, y, -a, x)
		return
	}
	x = x[:len(y)]
	for i := range y {
		y[i] -= a * x[i]
	}
}

// seek returns the position of row in the ascending ind[at:end], which has it.
func seek(ind []int32, at, end int, row int32) int {
	const stride = 16
	for at+stride < end && ind[at+stride] <= row {
		at += stride
	}
	for ind[at] != row {
		at++
	}
	return at
}

// SolveTo overwrites x with the solution of A x = b.
func (f *Factor) SolveTo(x, b []float64) {
	copy(x, b)
	for j, inverse := range f.inverse { // x = D⁻¹ L⁻¹ x
		rows, vals := f.column(j)
		xj := x[j]
		for p, i := range rows {
			x[i] -= vals[p] * xj
		}
		x[j] = xj * inverse
	}
	for j := len(x) - 1; j >= 0; j-- { // x = L⁻ᵀ x
		rows, vals := f.column(j)
		xj := x[j]
		for p, i := range slices.Backward(rows) { // the newest x comes last, so columns overlap in the processor
			xj -= vals[p] * x[i]
		}
		x[j] = xj
	}
}

// InverseDiagonal returns the diagonal of A⁻¹. Takahashi's recurrence,
// Z = D⁻¹ L⁻¹ + (I − Lᵀ) Z, gives the inverse Z on the pattern of L from the last
// column to the first, in a few times the operations of the factorization.
func (f *Factor) InverseDiagonal(ctx context.Context) ([]float64, error) {
	z, diagonal := mem.Make[float64](len(f.val)), slices.Clone(f.inverse)
	for j := len(diagonal) - 1; j >= 0; j-- {
		if j&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		rows, l := f.column(j)
		zj := z[f.ptr[j]:f.ptr[j+1]]
		for p, k := range rows {
			// Column k has all the later rows of column j, in the same order.
			sum, at := zj[p]-diagonal[k]*l[p], int(f.ptr[k])
			for q := p + 1; q < len(rows); q++ {
				at = seek(f.ind, at, int(f.ptr[k+1]), rows[q])
				zj[q] -= z[at] * l[p]
				sum -= z[at] * l[q]
			}
			zj[p] = sum
			diagonal[j] -= sum * l[p]
		}
	}
	return diagonal, nil
}
