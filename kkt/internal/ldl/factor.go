package ldl

import (
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// A pivot is judged against the sum of the magnitudes that it was computed from.
const (
	doubtfulPivot = 1e-9  // below this it may be rounding error
	vanishedPivot = 1e-14 // below this it is
	repairedPivot = 1e-8  // what takes its place: about √ε, to balance change and growth
)

// Factor holds L and D.
type Factor struct {
	// Doubtful reports a pivot that lost most of its digits or was repaired. A may
	// then be singular, and Solve is only an approximation to its inverse.
	Doubtful bool

	a     csr.Matrix
	order []int32
	d     []float64
	// Below the diagonal, column j holds val[ptr[j]:ptr[j+1]], in the ascending
	// rows that begin at ind[start[j]]. The columns of a supernode share theirs.
	ptr, start, ind []int32
	val             []float64
}

// Factor factors a, the matrix that was analysed.
func (s *Analysis) Factor(ctx context.Context, a csr.Matrix) (*Factor, error) {
	f := &Factor{a: a, order: s.order, d: make([]float64, a.Rows())}
	var err error
	switch {
	case s.frontal():
		err = f.byFronts(ctx, s.tree)
	case s.Reordered():
		permuted := permuteUpper(a, s.order)
		var shape pattern
		if shape, err = findPattern(ctx, permuted, MaxFill, MaxFill, false); err == nil {
			err = f.byColumns(ctx, permuted, shape)
		}
	default:
		err = f.byColumns(ctx, a, s.given)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *Factor) column(j int) (rows []int32, vals []float64) {
	vals = f.val[f.ptr[j]:f.ptr[j+1]]
	return f.ind[f.start[j]:][:len(vals)], vals
}

// setPivot records pivot k, computed as d from terms of the given total magnitude.
func (f *Factor) setPivot(k int, d, magnitude float64) {
	if !(d > doubtfulPivot*magnitude) {
		d = f.unusualPivot(k, d, magnitude)
	}
	f.d[k] = d
}

func (f *Factor) unusualPivot(k int, d, magnitude float64) float64 {
	if math.Abs(d) > doubtfulPivot*magnitude {
		return d
	}
	f.Doubtful = true
	if math.Abs(d) > vanishedPivot*magnitude {
		return d
	}
	if magnitude == 0 {
		if f.order != nil {
			k = int(f.order[k])
		}
		_, vals := f.a.Row(k)
		for _, v := range vals {
			magnitude = max(magnitude, math.Abs(v))
		}
	}
	if magnitude == 0 {
		return 1
	}
	return repairedPivot * magnitude
}

// SolveTo overwrites x with the solution of Pᵀ L D Lᵀ P x = b.
func (f *Factor) SolveTo(x, b []float64) {
	if f.order == nil {
		copy(x, b)
		f.substitute(x)
		return
	}
	y := make([]float64, len(b))
	for k, i := range f.order {
		y[k] = b[i]
	}
	f.substitute(y)
	for k, i := range f.order {
		x[i] = y[k]
	}
}

func (f *Factor) substitute(x []float64) {
	for j, d := range f.d { // x = D⁻¹ L⁻¹ x
		rows, vals := f.column(j)
		xj := x[j]
		for p, i := range rows {
			x[i] -= vals[p] * xj
		}
		x[j] = xj / d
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
