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
}

// A verdict is what is measured of one solution.
type verdict struct {
	backward  float64 // NaN if a term is not finite
	strict    float64 // the same without the floors
	reduction float64 // ‖r‖₂ / ‖b‖₂
	size      float64 // Σ a_ii x_i²
}

func newResidual(a *sym.Matrix, b []float64, room *mem.Scratch) residual {
	return residual{a, b, room.Take(len(b)), room.Take(len(b))}
}

func (e *residual) measure(x []float64) verdict {
	a := e.a
	kernel.Forces(e.r, e.terms, x, a.Ptr, a.Ind, a.Val)
	judge := kernel.Judge{
		R: e.r, Terms: e.terms, X: x, B: e.b, Diagonal: a.Diagonal, Coupling: a.Coupling, Scale: a.Scale(),
		Farthest: kernel.MaxAbs(x), Strongest: kernel.MaxProduct(a.Scale(), e.terms), Unit: 1 / max(kernel.MaxAbs(e.b), 1e-300),
	}
	judge.Run()
	v := verdict{backward: judge.Backward, strict: judge.Strict, reduction: math.Sqrt(judge.Residuals / judge.Loads), size: judge.Size}
	if math.IsNaN(judge.Residuals) || !isFinite(judge.LargestTerm) {
		v.backward = math.NaN()
	}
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
