package sym

import (
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// Scale returns the natural unit of each unknown: the diagonal of an S for which the
// largest entry in each row of S A S is near 1. For a definite matrix S A S has a
// unit diagonal. The caller must not change the result.
//
// Many S do that for an indefinite matrix, and most of them keep a trace of the units
// that it came in. So Ruiz's iteration starts from an S that undoes any change of units.
func (a *Matrix) Scale() []float64 {
	a.scaled.Do(func() {
		a.scale = a.DiagonalScale()
		// If no row outweighs its diagonal by much, there is nothing to balance.
		if a.positive && a.WorstCoupling() <= 2 {
			return
		}
		a.scale = slices.Clone(a.scale)
		for i, d := range a.Diagonal {
			if d == 0 {
				a.scale[i] = 0
			}
		}
		a.spreadScale()
		a.equilibrate()
	})
	return a.scale
}

// ProvedDefinite spares Scale a pass over a matrix that has been found to be definite.
func (a *Matrix) ProvedDefinite() { a.scaled.Do(func() { a.scale = a.DiagonalScale() }) }

// WorstCoupling returns the largest ratio of a row's coupling to its diagonal, which must be positive.
func (a *Matrix) WorstCoupling() float64 {
	a.compared.Do(func() { a.worst = kernel.MaxRatio(a.Coupling, a.Diagonal) })
	return a.worst
}

// DiagonalScale returns 1/√|a_ii| for each row. The caller must not change the result.
func (a *Matrix) DiagonalScale() []float64 {
	a.rooted.Do(func() {
		a.roots = mem.Borrow[float64](a.Arena, a.Order())
		kernel.InverseRoot(a.roots, a.Diagonal)
	})
	return a.roots
}

// spreadScale gives each row without a diagonal the unit in which its largest entry
// towards the rows that have one is 1, breadth first.
func (a *Matrix) spreadScale() {
	s := a.scale
	if !slices.Contains(s, 0) {
		return
	}
	for i, largest := range a.largestEntries(mem.Make[float64](len(s))) {
		if s[i] == 0 && largest > 0 {
			s[i] = 1 / largest
		}
	}
	if slices.Contains(s, 0) {
		a.fitScale()
	}
}

// fitScale completes a scale that has zeros far from any diagonal entry. There it
// follows a spanning forest, whose entries become 1. A tree without a diagonal has one
// free factor, for its even levels against its odd ones, which its other entries fix.
func (a *Matrix) fitScale() {
	whole, s := a.Whole(), a.scale
	side := make([]float64, len(s)) // ±1 in a tree without a diagonal
	var queue []int
	grow := func() {
		for next := 0; next < len(queue); next++ {
			i := queue[next]
			cols, vals := whole.Row(i)
			for p, j := range cols {
				if s[j] == 0 && vals[p] != 0 {
					s[j], side[j] = boundedUnit(1/math.Abs(s[i]*vals[p])), -side[i]
					queue = append(queue, j)
				}
			}
		}
	}
	for i := range s {
		if s[i] != 0 {
			queue = append(queue, i)
		}
	}
	grow()
	for root := range s {
		if s[root] != 0 {
			continue
		}
		s[root], side[root], queue = 1, 1, append(queue[:0], root)
		grow()
		var excess, count float64
		for _, i := range queue {
			cols, vals := whole.Row(i)
			for p, j := range cols {
				if side[j] == side[i] && vals[p] != 0 {
					excess += side[i] * (math.Log(s[i]) + math.Log(math.Abs(vals[p])) + math.Log(s[j]))
					count += 2
				}
			}
		}
		for _, i := range queue {
			s[i] = boundedUnit(s[i] * math.Exp(-side[i]*excess/max(count, 1)))
		}
	}
}

// boundedUnit keeps a unit that drifts along a long path from overflowing.
func boundedUnit(s float64) float64 { return min(max(s, 1e-150), 1e150) }

// largestEntries overwrites largest with the largest magnitude in each row of A S.
func (a *Matrix) largestEntries(largest []float64) []float64 {
	s := a.scale
	for i := len(s) - 1; i >= 0; i-- {
		own := math.Abs(a.Diagonal[i]) * s[i]
		cols, vals := a.Row(i)
		for p, j := range cols {
			v := math.Abs(vals[p])
			own, largest[j] = larger(own, v*s[j]), larger(largest[j], v*s[i])
		}
		largest[i] = own
	}
	return largest
}

// larger is max for numbers that are not negative, without a branch.
func larger(x, y float64) float64 {
	return math.Float64frombits(max(math.Float64bits(x), math.Float64bits(y)))
}

// equilibrate is Ruiz's iteration, each sweep of which halves the exponents.
func (a *Matrix) equilibrate() {
	const maxSweeps, slack = 16, 3
	s, largest := a.scale, mem.Make[float64](a.Order())
	for range maxSweeps {
		a.largestEntries(largest)
		balanced := true
		for i, v := range largest {
			balanced = balanced && (v == 0 || v*s[i] < slack && v*s[i] > 1.0/slack)
		}
		if balanced {
			return
		}
		for i, v := range largest {
			if v > 0 {
				s[i] = boundedUnit(math.Sqrt(s[i] / v))
			}
		}
	}
}
