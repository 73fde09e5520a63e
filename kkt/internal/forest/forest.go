// Package forest computes A = L D Lᵀ for a positive definite matrix whose graph has no
// cycle. Eliminating a leaf at a time fills nothing, in whatever order the rows are given.
package forest

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Pattern lists the entries of L in the order of elimination.
type Pattern struct{ cuts []cut }

// A cut takes a leaf from its parent. Entry is the place in A of what joins them.
type cut struct{ leaf, parent, entry int32 }

// A node keeps the exclusive or of its neighbours and of its entries, in place of their
// lists. Once it is a leaf, that is the one of each which is left.
type node struct{ degree, neighbours, entries int32 }

func (v *node) toggle(neighbour, entry, change int32) {
	v.degree += change
	v.neighbours ^= neighbour
	v.entries ^= entry
}

// Analyze returns nil if the graph of a has a cycle.
func Analyze(a *sym.Matrix) *Pattern {
	if len(a.Ind) >= a.Order() {
		return nil
	}
	nodes := mem.Zeros[node](a.Arena, a.Order())
	for i := range int32(len(nodes)) {
		for p := a.Ptr[i]; p < a.Ptr[i+1]; p++ {
			nodes[i].toggle(a.Ind[p], p, 1)
			nodes[a.Ind[p]].toggle(i, p, 1)
		}
	}
	cuts := mem.Borrow[cut](a.Arena, len(a.Ind))[:0]
	for i := range int32(len(nodes)) {
		// A parent that becomes a leaf goes at once, unless its turn is still to come.
		for leaf := i; leaf <= i && nodes[leaf].degree == 1; {
			c := cut{leaf, nodes[leaf].neighbours, nodes[leaf].entries}
			nodes[leaf].degree = 0
			nodes[c.parent].toggle(leaf, c.entry, -1)
			cuts, leaf = append(cuts, c), c.parent
		}
	}
	if len(cuts) < len(a.Ind) {
		return nil
	}
	return &Pattern{cuts}
}

// Factor holds L and D. It is safe for concurrent use.
type Factor struct {
	// Doubtful reports a pivot below ldl.DoubtfulPivot.
	Doubtful bool

	lower   []kernel.Edge
	inverse []float64 // of D
}

// Factor factors a, which has the pattern that was analysed, or returns ldl.ErrIndefinite.
func (s *Pattern) Factor(a *sym.Matrix) (*Factor, error) {
	f := &Factor{lower: mem.Borrow[kernel.Edge](a.Arena, len(s.cuts)), inverse: mem.Borrow[float64](a.Arena, a.Order())}
	d := f.inverse
	copy(d, a.Diagonal)
	for p, c := range s.cuts {
		l := a.Val[c.entry] / d[c.leaf]
		d[c.parent] -= l * a.Val[c.entry]
		f.lower[p] = kernel.Edge{From: c.leaf, To: c.parent, Weight: l}
	}
	for i, pivot := range d {
		if !(pivot > 0) {
			return nil, ldl.ErrIndefinite
		}
		f.Doubtful = f.Doubtful || pivot <= ldl.DoubtfulPivot*a.Diagonal[i]
		d[i] = 1 / pivot
	}
	return f, nil
}

// SolveTo overwrites x with the solution of A x = b.
func (f *Factor) SolveTo(x, b []float64) {
	copy(x, b)
	kernel.Push(x, x, f.lower)
	kernel.Multiply(x, f.inverse, x)
	kernel.Pull(x, x, f.lower)
}

// InverseDiagonal returns the diagonal of A⁻¹, from the roots to the leaves.
func (f *Factor) InverseDiagonal(ctx context.Context) ([]float64, error) {
	diagonal := slices.Clone(f.inverse)
	for _, e := range slices.Backward(f.lower) {
		diagonal[e.From] += e.Weight * e.Weight * diagonal[e.To]
	}
	return diagonal, ctx.Err()
}
