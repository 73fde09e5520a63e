package kkt

import (
	"math"
	"sync"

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
	a      *sym.Matrix
	b      []float64
	forces *[]sym.Force
	verdict
}

type verdict struct {
	backward  float64 // NaN if a term is not finite
	strict    float64 // the same without the floors
	reduction float64 // ‖r‖₂ / ‖b‖₂
	largest   float64 // of the significant residuals, in natural units
	size      float64 // Σ |a_ii| x_i²
}

// noise is the share of a row's terms that is lost in summing them.
const noise = 8 * epsilon

var spareForces sync.Pool

func newResidual(a *sym.Matrix, b []float64) *residual {
	forces, _ := spareForces.Get().(*[]sym.Force)
	if forces == nil || len(*forces) < len(b) {
		forces = new(mem.Make[sym.Force](len(b)))
	}
	return &residual{a: a, b: b, forces: forces}
}

func (e *residual) release() { spareForces.Put(e.forces) }

func (e *residual) measure(x []float64) {
	n := len(x)
	forces, scale, b := (*e.forces)[:n], e.a.Scale()[:n], e.b[:n]
	diagonal, coupling := e.a.Diagonal[:n], e.a.Coupling[:n]
	e.a.ForcesTo(forces, x)
	var strongest float64
	for i, f := range forces {
		if force := scale[i] * f.Gross; force > strongest {
			strongest = force
		}
	}
	farthest, unit := kernel.MaxAbs(x), 1/max(kernel.MaxAbs(b), 1e-300)
	var backward, strict, largest, size, residuals, loads, finite float64
	for i, f := range forces {
		own := diagonal[i] * x[i]
		r, terms := math.Abs(b[i]-own-f.Net), math.Abs(b[i])+math.Abs(own)+f.Gross
		finite += terms - terms
		size += math.Abs(own * x[i])
		residuals += (unit * r) * (unit * r)
		loads += (unit * b[i]) * (unit * b[i])
		if r > backward*terms {
			strict = max(strict, r/terms)
			floor := min((math.Abs(diagonal[i])+coupling[i])*farthest, strongest/scale[i])
			backward = max(backward, r/(terms+floor))
		}
		if r*scale[i] > largest && r > noise*terms {
			largest = r * scale[i]
		}
	}
	e.verdict = verdict{backward + finite, strict, math.Sqrt(residuals / loads), largest, size}
}

// A goal says when refinement may stop.
type goal struct{ definite, iterative bool }

// excess returns the factor by which a solution misses the goal. Only a definite matrix has
// one natural unit for each unknown, so for any other the goal is to do without the floors.
func (g goal) excess(v verdict) float64 {
	backward := v.backward
	if !g.definite {
		backward = max(backward, v.strict)
	}
	excess := backward / goodError
	if g.iterative && excess > 1 {
		return min(excess, max(backward/MaxResidual, v.reduction/goodReduction))
	}
	return excess
}

// significant overwrites r with the residual of x, which was the last to be measured. It
// leaves out rounding noise, which in a huge row would drown all the others.
func (e *residual) significant(r, x []float64) {
	for i, f := range (*e.forces)[:len(x)] {
		own := e.a.Diagonal[i] * x[i]
		r[i] = e.b[i] - own - f.Net
		if math.Abs(r[i]) <= noise*(math.Abs(e.b[i])+math.Abs(own)+f.Gross) {
			r[i] = 0
		}
	}
}
