package given

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// ErrPivot reports a pivot that is zero or not finite.
var ErrPivot = errors.New("given: a pivot is unusable")

// Factor holds L and D. It is safe for concurrent use.
type Factor struct {
	// Negative counts the negative pivots. If there are any, see [Factor.Bounded].
	Negative int
	// Doubtful reports a pivot below ldl.DoubtfulPivot.
	Doubtful bool

	*Pattern
	order        []int32 // row of A for each column of L; nil for its own
	val, inverse []float64
}

// accepts takes note of the pivot that elimination has left of a diagonal entry.
func (f *Factor) accepts(pivot, diagonal float64) bool {
	if pivot > ldl.DoubtfulPivot*diagonal && diagonal > 0 {
		return true
	}
	if f.Doubtful = true; pivot < 0 {
		f.Negative++
	}
	return pivot != 0 && pivot-pivot == 0
}

// Bounded reports whether no pivot falls short of the given share of its column, in S A S.
func (f *Factor) Bounded(scale []float64, share float64) bool {
	scale = f.gather(mem.Make[float64](len(f.order)), scale)
	for j, s := range scale {
		rows, vals := f.column(j)
		for p, i := range rows {
			if !(share*math.Abs(vals[p])*scale[i] <= s) {
				return false
			}
		}
	}
	return true
}

// gather returns x in the order of the columns of L. It writes to room if that is another.
func (f *Factor) gather(room, x []float64) []float64 {
	if f.order == nil {
		return x
	}
	for k, i := range f.order {
		room[k] = x[i]
	}
	return room
}

func (f *Factor) column(j int) (rows []int32, vals []float64) {
	lo, hi := f.ptr[j], f.ptr[j+1]
	return f.ind[lo:hi], f.val[lo:hi]
}

// Factor factors a, which has the pattern that was analysed, or returns ErrPivot.
//
// It subtracts each column's outer product from the later ones at once. That takes one
// pass over the factor, however many dense rows it has.
func (s *Pattern) Factor(ctx context.Context, a *sym.Matrix) (*Factor, error) {
	f := &Factor{Pattern: s, val: mem.Zeros[float64](a.Arena, len(s.ind)), inverse: mem.Zeros[float64](a.Arena, a.Order())}
	d := f.inverse
	firstHub := len(d) - cornerOrder
	var hubs *corner
	for j, diagonal := range a.Diagonal {
		if j&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if j == firstHub && hubs != nil {
			hubs.addTo(f)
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
		if !f.accepts(pivot, diagonal) {
			return nil, ErrPivot
		}
		inverse := 1 / pivot
		d[j] = inverse
		early := len(rows)
		if early == 0 {
			continue
		}
		if j < firstHub && early >= worthBatch && int(rows[early-worthBatch]) >= firstHub {
			early = len(before(rows[:early-worthBatch], int32(firstHub)))
		}
		f.eliminate(rows, column, early, inverse)
		if early < len(rows) {
			if hubs == nil {
				hubs = &mem.Zeros[corner](a.Arena, 1)[0]
				hubs.first = firstHub
			}
			hubs.take(rows[early:], column[early:], inverse)
		}
	}
	return f, nil
}

// eliminate turns the first count entries of a column of L D into those of L, and subtracts
// their part of the outer product.
func (f *Factor) eliminate(rows []int32, column []float64, count int, inverse float64) {
	column = column[:len(rows)]
	for p, i := range rows[:count] {
		l := column[p] * inverse
		f.inverse[i] -= l * column[p]
		column[p] = l
		if p+1 == len(rows) {
			return
		}
		// Column i has all the remaining rows, and perhaps others.
		theirs, target := f.column(int(i))
		if len(theirs) == len(rows)-p-1 {
			subtract(target, column[p+1:], l)
			continue
		}
		at, shift := 0, len(theirs)-len(f.inverse)
		for q := p + 1; q < len(rows); q++ {
			at = seek(theirs, max(at, shift+int(rows[q])), len(theirs), rows[q]) // a full tail needs no search
			target[at] -= l * column[q]
			at++
		}
	}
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
	if f.order == nil {
		copy(x, b)
		f.substitute(x)
		return
	}
	var room mem.Scratch
	defer room.Release()
	y := f.gather(room.Take(len(b)), b)
	f.substitute(y)
	for k, i := range f.order {
		x[i] = y[k]
	}
}

func (f *Factor) substitute(x []float64) {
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
	for k, v := range slices.Clone(diagonal[:len(f.order)]) {
		diagonal[f.order[k]] = v
	}
	return diagonal, nil
}
