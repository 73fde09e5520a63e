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

// Residual returns the backward error of the claim: the largest share of any one
// equation's terms by which that equation is missed. For a row of K that is
//
//	|f − K u − Cᵀλ|_i / (|f| + |K||u| + |Cᵀ||λ| + floor)_i,
//
// and likewise for a row of C, so a large row cannot hide the error of a small one.
//
// The floor excuses the rows where u has decayed to nothing. It is the smaller of two
// sizes that the row could have had: with every unknown as large as the largest, or with
// each as large as the strongest force between two nodes would make it, in its natural
// unit 1/√K_jj. No change of units and no penalty on the diagonal raises both.
//
// The result is at most 1, which is also its value if any number is not finite.
func (e Equilibrium) Residual() (float64, error) {
	if err := e.validate(); err != nil {
		return 0, err
	}
	nodes, constraints := newEquations(e.F), newEquations(e.D)
	diagonal, between := make([]float64, len(e.U)), make([]float64, len(e.U))
	eachEntry(e.K, func(i, j int, v float64) {
		nodes[i].add(v * e.U[j])
		nodes[i].norm += math.Abs(v)
		if i == j {
			diagonal[i] += v
		} else {
			between[i] += math.Abs(v * e.U[j])
		}
	})
	var strongest float64
	for i, d := range diagonal {
		if d != 0 {
			strongest = max(strongest, between[i]/math.Sqrt(math.Abs(d)))
		}
	}
	for i, d := range diagonal {
		nodes[i].natural = strongest * math.Sqrt(math.Abs(d))
	}
	if e.C != nil {
		eachEntry(e.C, func(row, j int, v float64) {
			nodes[j].add(v * e.Lambda[row])
			constraints[row].add(v * e.U[j])
			constraints[row].norm += math.Abs(v)
			if diagonal[j] != 0 {
				constraints[row].natural += math.Abs(v) * strongest / math.Sqrt(math.Abs(diagonal[j]))
			}
		})
	}
	farthest := norm(e.U)
	return max(worst(nodes, farthest), worst(constraints, farthest)), nil
}

// An equation sums the terms of one row.
type equation struct {
	miss, terms float64
	norm        float64 // of its coefficients on u
	natural     float64 // its floor in natural units; 0 if it has no such units
}

func newEquations(rightHandSide []float64) []equation {
	equations := make([]equation, len(rightHandSide))
	for i, b := range rightHandSide {
		equations[i].add(-b)
	}
	return equations
}

func (q *equation) add(term float64) {
	q.miss += term
	q.terms += math.Abs(term)
}

// worst returns the largest backward error of the equations, given ‖u‖∞.
func worst(equations []equation, farthest float64) (largest float64) {
	for _, q := range equations {
		floor := q.norm * farthest
		if q.natural > 0 {
			floor = min(floor, q.natural)
		}
		size := q.terms + floor
		if !(size <= math.MaxFloat64) {
			return 1
		}
		if q.miss != 0 {
			largest = max(largest, math.Abs(q.miss)/size)
		}
	}
	return min(largest, 1)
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
