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
	// share is the mean, over a sample of the rows that are coupled, of their excess as a
	// share of their diagonal. For springs, it is the part of the stiffness that comes from the ground.
	share float64
	// balanced reports that some row has no clear excess.
	balanced bool
}

const (
	// clearExcess is the share of its diagonal from which a row's excess is no rounding error.
	clearExcess = 1e-9
	// firmShare is the share from which Gauss–Seidel needs no help.
	firmShare = 0.02
	// rigidShare is the share from which it is better without over-relaxation.
	rigidShare = 0.15
	// looseShare is the share from which the unknowns are so loosely coupled that it takes
	// less time than even a factor without fill.
	looseShare = 0.65
	// samples is about the number of rows in a sample.
	samples = 128
)

func observe(a *sym.Matrix) traits {
	const rounding = 1e-12
	worst := a.WorstCoupling()
	share, count := rigidShare, 1.0 // in case the sample has no spring
	for i := 0; i < a.Order(); i += a.Order()/samples | 1 {
		if a.Coupling[i] > 0 {
			share += 1 - a.Coupling[i]/a.Diagonal[i]
			count++
		}
	}
	return traits{dominant: worst <= 1+rounding, share: share / count, balanced: worst >= 1-clearExcess}
}

func (t traits) firm() bool  { return t.dominant && t.share >= firmShare }
func (t traits) rigid() bool { return t.dominant && t.share >= rigidShare }
func (t traits) loose() bool { return t.dominant && t.share >= looseShare }

// grounded reports that a is dominant and that every row is joined to one with an excess,
// which proves it positive definite.
func (t traits) grounded(a *sym.Matrix) bool {
	return t.dominant && (!t.balanced || heldByEarlier(a) || allHeld(a, clearExcess, clearExcess))
}

// floating reports a spring network with a part whose ground is rounding error at most,
// which proves it singular.
func (t traits) floating(a *sym.Matrix) bool {
	return t.dominant && attractive(a) && !allHeld(a, 4*epsilon, 0)
}

// heldByEarlier reports whether every row has an excess, or hangs firmly on earlier rows.
// That is common, and quicker to see than allHeld.
func heldByEarlier(a *sym.Matrix) bool {
	const firmly = 0.01
	coupling := a.Coupling[:len(a.Diagonal)]
	for i, d := range a.Diagonal {
		earlier := coupling[i]
		if d-earlier > clearExcess*d {
			continue
		}
		_, later := a.Row(i)
		for _, v := range later {
			earlier -= math.Abs(v)
		}
		if earlier < firmly*d {
			return false
		}
	}
	return true
}

// allHeld reports whether every row is joined to one whose excess is over a share of its
// diagonal. A spring counts if it is over a share of the diagonal at each end that needs it.
func allHeld(a *sym.Matrix, excessShare, springShare float64) bool {
	// The sets of a union-find hold rows plus one. Set 0 is the ground, and is always a root.
	set := mem.Zeros[int32](a.Arena, a.Order()+1)
	need := func(i int32) float64 {
		if d := a.Diagonal[i]; d-a.Coupling[i] <= excessShare*d {
			return d
		}
		return 0
	}
	for i := range int32(a.Order()) {
		if need(i) > 0 {
			set[i+1] = i + 1
		}
	}
	find := func(i int32) int32 {
		for set[i] != i {
			set[i] = set[set[i]]
			i = set[i]
		}
		return i
	}
	for i, own := range set[1:] {
		for p := a.Ptr[i]; p < a.Ptr[i+1]; p++ {
			j := a.Ind[p]
			if set[j+1] == own {
				continue
			}
			if math.Abs(a.Val[p]) > springShare*(need(int32(i))+need(j)) {
				one, other := find(own), find(j+1)
				own = min(one, other)
				set[max(one, other)] = own
			}
		}
	}
	for _, i := range set {
		if find(i) != 0 {
			return false
		}
	}
	return true
}

// attractive reports that no entry off the diagonal is positive. A dominant matrix is
// then a network of springs.
func attractive(a *sym.Matrix) bool {
	return !slices.ContainsFunc(a.Val, func(v float64) bool { return v > 0 })
}

// evenness is 1 if all the springs at a node are alike, and near 0 if they differ by orders
// of magnitude. It is the geometric over the arithmetic mean of a sample of the scaled entries.
func evenness(a *sym.Matrix) float64 {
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
	if count == 0 {
		return 1
	}
	return math.Exp(logs/count) / (sum / count)
}
