package kkt

import (
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A residual judges solutions of A x = b. With r = b − A x, the backward error is the
// largest over the rows of
//
//	|r_i| / (|b_i| + Σ_j |a_ij x_j| + floor_i).
//
// Without the floor that is the least relative change of each entry for which x is exact,
// which no change of units alters. But no iterative method gets relative accuracy where x
// has decayed to nothing. The floor is the smaller of two sizes that a row could have had:
//
//	‖A_i‖₁ ‖x‖∞, which does not depend on the units of the equations, and
//	the largest Σ_{j≠k} |a_kj x_j| of any row k, converted to the natural unit of row i,
//
// which does not depend on the units of the unknowns, nor on a penalty on the diagonal.
type residual struct {
	a *sym.Matrix
	b []float64
	// For the latest x, these hold r and the denominators without their floors.
	r, terms []float64
	one, two []float64 // scratch for a batch of rows
}

// A verdict is what is measured of one solution.
type verdict struct {
	backward  float64 // NaN if a term is not finite
	strict    float64 // the same without the floors
	reduction float64 // ‖r‖₂ / ‖b‖₂
	size      float64 // Σ a_ii x_i²
}

// batch is the number of rows that pass through the kernels together, within the cache.
const batch = 512

func newResidual(a *sym.Matrix, b []float64, room *mem.Scratch) *residual {
	return &residual{a, b, room.Take(len(b)), room.Take(len(b)), room.Take(batch), room.Take(batch)}
}

func (e *residual) measure(x []float64) (v verdict) {
	a, scale := e.a, e.a.Scale()
	kernel.Forces(e.r, e.terms, x, a.Ptr, a.Ind, a.Val)
	var strongest, residuals, loads, largestTerm float64
	for from := 0; from < len(x); from += batch {
		forces := e.one[:min(batch, len(x)-from)]
		kernel.Multiply(forces, scale[from:], e.terms[from:])
		strongest = max(strongest, kernel.MaxAbs(forces))
	}
	farthest, unit := kernel.MaxAbs(x), 1/max(kernel.MaxAbs(e.b), 1e-300)
	for from := 0; from < len(x); from += batch {
		n := min(batch, len(x)-from)
		r, terms, b, one, two := e.r[from:][:n], e.terms[from:][:n], e.b[from:], e.one[:n], e.two[:n]
		kernel.Multiply(one, a.Diagonal[from:], x[from:])
		v.size += kernel.Dot(one, x[from:])
		kernel.AddScaled(r, r, 1, one)
		kernel.AddScaled(r, b, -1, r)
		kernel.AddAbs(terms, terms, one)
		kernel.AddAbs(terms, terms, b)
		largestTerm = max(largestTerm, kernel.MaxAbs(terms))
		kernel.Scale(one, unit, r)
		kernel.Scale(two, unit, b)
		residuals += kernel.Dot(one, one)
		loads += kernel.Dot(two, two)

		v.strict = kernel.MaxRatio(v.strict, r, terms, 0)
		kernel.AddAbs(one, a.Coupling[from:], a.Diagonal[from:])
		kernel.AddScaled(one, terms, farthest, one)
		v.backward = kernel.MaxRatio(v.backward, r, one, 0)
		kernel.Multiply(one, scale[from:], r)
		kernel.Multiply(two, scale[from:], terms)
		v.backward = kernel.MaxRatio(v.backward, one, two, strongest)
	}
	if math.IsNaN(residuals) || !isFinite(largestTerm) {
		v.backward = math.NaN()
	}
	v.reduction = math.Sqrt(residuals / loads)
	return v
}

// dropNoise clears the entries of r that are rounding error, which in a huge row would drown
// all the others. It returns the largest that is left, in natural units.
func (e *residual) dropNoise() (largest float64) {
	const noise = 8 * epsilon
	for i, s := range e.a.Scale() {
		if r := math.Abs(e.r[i]); r <= noise*e.terms[i] {
			e.r[i] = 0
		} else {
			largest = larger(largest, s*r)
		}
	}
	return largest
}
