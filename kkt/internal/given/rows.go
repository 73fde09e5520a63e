package given

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A Tree is an elimination order whose factor has been counted. Column k of L is for row
// Order[k] of A. It has Count[k] entries with its diagonal, and the first other is in row Parent[k].
type Tree struct{ Order, Parent, Count []int32 }

// Factor factors a, which has the pattern that was counted, or returns ErrPivot. It finds a
// row of L at a time, by a sparse solve with those above.
func (t *Tree) Factor(ctx context.Context, a *sym.Matrix) (*Factor, error) {
	n := a.Order()
	ptr, end := mem.Borrow[int32](a.Arena, n+1), mem.Borrow[int32](a.Arena, n)
	ptr[0] = 0
	for k, count := range t.Count {
		end[k], ptr[k+1] = ptr[k], ptr[k]+count-1
	}
	f := &Factor{
		Pattern: &Pattern{ptr, mem.Borrow[int32](a.Arena, int(ptr[n]))}, order: t.Order,
		val: mem.Borrow[float64](a.Arena, int(ptr[n])), inverse: mem.Borrow[float64](a.Arena, n),
	}
	start, entries := t.lower(a)
	y, reached, path := mem.Zeros[float64](a.Arena, n), mem.Borrow[int32](a.Arena, n), mem.Borrow[int32](a.Arena, n)
	for k := range int32(n) {
		if k&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// The row has the columns on the paths from its entries up to k. They end in path[top:],
		// each before its parent.
		top := n
		reached[k] = k
		for _, e := range entries[start[k]:start[k+1]] {
			y[e.column] = a.Val[e.source]
			length := 0
			for j := e.column; reached[j] != k; j = t.Parent[j] {
				path[length], reached[j] = j, k
				length++
			}
			for ; length > 0; length-- {
				top--
				path[top] = path[length-1]
			}
		}
		diagonal := a.Diagonal[t.Order[k]]
		pivot := diagonal
		for _, j := range path[top:] {
			yj, from, to := y[j], ptr[j], end[j]
			vals := f.val[from:to]
			for p, i := range f.ind[from:to] {
				y[i] -= vals[p] * yj
			}
			l := yj * f.inverse[j]
			y[j], f.ind[to], f.val[to], end[j] = 0, k, l, to+1
			pivot -= l * yj
		}
		if !f.accepts(pivot, diagonal) {
			return nil, ErrPivot
		}
		f.inverse[k] = 1 / pivot
	}
	return f, nil
}

// An entry of the reordered matrix is at source in the values of A.
type entry struct{ column, source int32 }

// lower lists the entries left of the diagonal in each row of the reordered matrix.
func (t *Tree) lower(a *sym.Matrix) (start []int32, entries []entry) {
	n := a.Order()
	position := mem.Borrow[int32](a.Arena, n)
	for k, i := range t.Order {
		position[i] = int32(k)
	}
	start, entries = mem.Zeros[int32](a.Arena, n+2), mem.Borrow[entry](a.Arena, len(a.Ind))
	for i, k := range position {
		for _, j := range a.Ind[a.Ptr[i]:a.Ptr[i+1]] {
			start[max(k, position[j])+2]++
		}
	}
	for k := range n {
		start[k+2] += start[k+1]
	}
	for i, k := range position {
		for p := a.Ptr[i]; p < a.Ptr[i+1]; p++ {
			other := position[a.Ind[p]]
			next := &start[max(k, other)+1]
			entries[*next] = entry{min(k, other), p}
			*next++
		}
	}
	return start, entries
}
