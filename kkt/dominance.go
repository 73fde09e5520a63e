package kkt

import (
	"math"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// dominance measures by how much the diagonal of a outweighs the rest of its rows.
type dominance struct {
	diagonal []float64
	// grounded reports that no row falls short and that every row is joined to one
	// with an excess, which proves a positive definite.
	grounded bool
	// share is the mean over the rows of their excess as a share of their diagonal.
	// For springs, it is the part of the stiffness that comes from the ground.
	share float64
}

func measureDominance(a csr.Matrix) dominance {
	const clearExcess = 1e-9
	n := a.Rows()
	d := dominance{diagonal: make([]float64, n), grounded: true}
	loose := make([]bool, n) // not known to be joined to a row with an excess
	var balanced []int
	for i := range n {
		var sum float64
		cols, vals := a.Row(i)
		for p, j := range cols {
			sum += math.Abs(vals[p])
			if j == i {
				d.diagonal[i] = vals[p]
			}
		}
		switch excess := 2 - sum/d.diagonal[i]; {
		case d.diagonal[i] <= 0 || excess < -4*epsilon*float64(len(cols)):
			d.grounded = false
		case excess > clearExcess:
			d.share += excess / float64(n)
		default:
			loose[i], balanced = true, append(balanced, i)
		}
	}
	d.grounded = d.grounded && allJoined(a, balanced, loose)
	return d
}

// allJoined reports whether each of the balanced rows, which are those marked as
// loose, has a path to some other row. It clears the marks as it goes.
func allJoined(a csr.Matrix, balanced []int, loose []bool) bool {
	var reached []int
	for _, i := range balanced {
		cols, vals := a.Row(i)
		for p, j := range cols {
			if vals[p] != 0 && !loose[j] {
				loose[i], reached = false, append(reached, i)
				break
			}
		}
	}
	for next := 0; next < len(reached) && len(reached) < len(balanced); next++ {
		cols, vals := a.Row(reached[next])
		for p, j := range cols {
			if vals[p] != 0 && loose[j] {
				loose[j], reached = false, append(reached, j)
			}
		}
	}
	return len(reached) == len(balanced)
}
