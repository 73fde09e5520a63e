package kkt

import (
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// traits is what a pass or two over a matrix with a positive diagonal shows.
type traits struct {
	// dominant reports that no row's diagonal falls short of the rest of the row.
	dominant bool
	// share is the mean over the rows of their excess as a share of their diagonal.
	// For springs, it is the part of the stiffness that comes from the ground.
	share float64
	// balanced counts the rows without a clear excess.
	balanced int
}

const (
	// clearExcess is the share of its diagonal from which a row's excess is no rounding error.
	clearExcess = 1e-9
	// firmShare is the share from which Gauss–Seidel needs no help.
	firmShare = 0.02
)

func observe(a *sym.Matrix) traits {
	const rounding = 1e-12
	t := traits{dominant: true}
	for i, d := range a.Diagonal {
		excess := 1 - a.Coupling[i]/d
		if excess > clearExcess {
			t.share += excess
			continue
		}
		t.balanced++
		if excess < -rounding {
			return traits{}
		}
	}
	t.share /= float64(a.Order())
	return t
}

func (t traits) firm() bool { return t.dominant && t.share >= firmShare }

// grounded reports that a is dominant and that every row is joined to one with an excess,
// which proves it positive definite.
func (t traits) grounded(a *sym.Matrix) bool {
	if !t.dominant || t.balanced == 0 {
		return t.dominant
	}
	// The sets of a union-find hold rows plus one. Set 0 is the ground, and is always a root.
	set := mem.Make[int32](a.Order() + 1)
	for i, d := range a.Diagonal {
		if d-a.Coupling[i] <= clearExcess*d {
			set[i+1] = int32(i + 1)
		}
	}
	find := func(i int32) int32 {
		for set[i] != i {
			set[i] = set[set[i]]
			i = set[i]
		}
		return i
	}
	for i := range a.Order() {
		own := find(int32(i + 1))
		cols, vals := a.Row(i)
		for p, j := range cols {
			// A spring that is lost in the rounding of either diagonal holds nothing.
			if other := find(j + 1); other != own && math.Abs(vals[p]) > clearExcess*max(a.Diagonal[i], a.Diagonal[j]) {
				set[max(own, other)], own = min(own, other), min(own, other)
			}
		}
	}
	return !slices.ContainsFunc(set[1:], func(i int32) bool { return find(i) != 0 })
}

// attractive reports that no entry off the diagonal is positive. A dominant matrix is
// then a network of springs.
func attractive(a *sym.Matrix) bool {
	return !slices.ContainsFunc(a.Val, func(v float64) bool { return v > 0 })
}

// contrasted reports that the springs at a node typically differ by orders of magnitude:
// in a sample of the scaled entries, the geometric mean is far below the arithmetic one.
func contrasted(a *sym.Matrix) bool {
	const samples, smooth = 256, 0.35
	var sum, logs, count float64
	for i := 0; i < a.Order(); i += a.Order()/samples | 1 {
		cols, vals := a.Row(i)
		for p, j := range cols[:min(len(cols), 8)] {
			if v := math.Abs(vals[p]) / math.Sqrt(a.Diagonal[i]) / math.Sqrt(a.Diagonal[j]); v > 0 {
				sum += v
				logs += math.Log(v)
				count++
			}
		}
	}
	return math.Exp(logs/count) < smooth*sum/count
}
