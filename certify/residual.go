package certify

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// An Equilibrium is the claim that K u + Cᵀλ = f and C u = d.
//
// A matrix that implements [mat.NonZeroDoer], as sparse matrices do, is read in
// time linear in its entries.
type Equilibrium struct {
	K, C      mat.Matrix // C is nil without constraints
	F, D      []float64
	U, Lambda []float64
}

// Residual returns the normwise backward error of the claim, the larger of
//
//	‖f − K u − Cᵀλ‖ / (‖K‖‖u‖ + ‖f‖)   and   ‖d − C u‖ / (‖C‖‖u‖ + ‖d‖)
//
// in the maximum norm. That is the smallest relative change of the data for
// which u is exact. It is capped at 1, which is also its value if any number is
// not finite.
func (e Equilibrium) Residual() (float64, error) {
	if err := e.validate(); err != nil {
		return 0, err
	}
	reactions := make([]float64, len(e.F))
	constraints := 0.0
	if e.C != nil {
		eachEntry(e.C, func(i, j int, v float64) { reactions[j] += v * e.Lambda[i] })
		constraints = backwardError(e.C, e.U, e.D, make([]float64, len(e.D)))
	}
	return max(constraints, backwardError(e.K, e.U, e.F, reactions)), nil
}

func (e Equilibrium) validate() error {
	if e.K == nil {
		return malformed("K is nil")
	}
	n, m := len(e.F), 0
	if rows, columns := e.K.Dims(); rows != n || columns != n || len(e.U) != n {
		return malformed("K is %d×%d, with %d loads and %d displacements", rows, columns, n, len(e.U))
	}
	if e.C != nil {
		var columns int
		if m, columns = e.C.Dims(); columns != n {
			return malformed("C has %d columns for %d nodes", columns, n)
		}
	}
	if len(e.D) != m || len(e.Lambda) != m {
		return malformed("C has %d rows, with %d prescribed values and %d multipliers", m, len(e.D), len(e.Lambda))
	}
	return nil
}

// backwardError returns ‖b − (y + A x)‖ / (‖A‖‖x‖ + ‖b‖). It overwrites y.
func backwardError(a mat.Matrix, x, b, y []float64) float64 {
	rowSums := make([]float64, len(b))
	eachEntry(a, func(i, j int, v float64) {
		y[i] += v * x[j]
		rowSums[i] += math.Abs(v)
	})
	for i := range y {
		y[i] -= b[i]
	}
	residual, scale := norm(y), norm(rowSums)*norm(x)+norm(b)
	switch {
	case !(scale <= math.MaxFloat64):
		return 1
	case residual == 0:
		return 0
	case residual < scale:
		return residual / scale
	}
	return 1
}

// norm returns the maximum norm of x, or NaN if x holds one.
func norm(x []float64) float64 {
	largest := 0.0
	for _, v := range x {
		if v = math.Abs(v); v > largest || math.IsNaN(v) {
			largest = v
		}
	}
	return largest
}

func eachEntry(a mat.Matrix, do func(i, j int, v float64)) {
	if a, ok := a.(mat.NonZeroDoer); ok {
		a.DoNonZero(do)
		return
	}
	rows, columns := a.Dims()
	for i := range rows {
		for j := range columns {
			do(i, j, a.At(i, j))
		}
	}
}
