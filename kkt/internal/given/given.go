// Package given computes A = L D Lᵀ without pivoting, for a matrix whose factor has short
// columns. The order is that of the rows, which suits a chain with hubs, a tree listed from its
// leaves, or a narrow band; ordering those would take longer than factoring them. Or it is one
// that has been found and counted, a [Tree].
package given

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

const (
	// pollMask spaces out the checks for cancellation in loops over rows.
	pollMask = 1<<12 - 1
	// maxColumn is the longest column of L.
	maxColumn = 128
	// workPerEntry bounds the operations for each entry that a Limit allows. Those among hubs are free.
	workPerEntry = 12
	// firstRoom is for the entries of L. Most orders that fail do so before they need more.
	firstRoom = 1 << 12
)

// A Limit allows the columns so far Ratio times their entries in A, and Spare more.
type Limit struct{ Ratio, Spare int }

// Pattern holds the rows of each column of L below the diagonal, in ascending order.
type Pattern struct{ ptr, ind []int32 }

// Fill returns the number of entries in L and D.
func (s *Pattern) Fill() int { return len(s.ind) + len(s.ptr) - 1 }

// Analyze returns the pattern of L. It returns nil as soon as the fill is past the limit,
// so it takes time linear in the size of a at most. A column has its rows of A and those of
// its children, the columns whose first row it is.
func Analyze(ctx context.Context, a *sym.Matrix, limit Limit) (*Pattern, error) {
	n := int32(a.Order())
	tree, ptr := mem.Zeros[links](a.Arena, int(n)), mem.Zeros[int32](a.Arena, int(n)+1)
	ind := mem.Borrow[int32](a.Arena, firstRoom)[:0]
	var work int
	var buffers [2][2 * maxColumn]int32
	for j := range n {
		if j&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if a.Ptr[j] == a.Ptr[j+1] && tree[j].child == 0 { // a node on its own
			ptr[j+1] = ptr[j]
			continue
		}
		rows, tail, side := a.Ind[a.Ptr[j]:a.Ptr[j+1]], min(tree[j].tail, n-1-j), 0
		rows = before(rows, n-tail)
		for c := tree[j].child; c != 0 && len(rows) <= maxColumn; c = tree[c-1].sibling {
			inherited := before(ind[ptr[c-1]+1:max(ptr[c]-tree[c-1].tail, ptr[c-1]+1)], n-tail)
			if len(rows) == 0 {
				rows = inherited
			} else if !slices.Equal(rows, inherited) && len(inherited) > 0 {
				rows, side = union(&buffers[side], rows, inherited), 1-side
			}
		}
		start, size := len(ind), len(rows)+int(tail)
		allowed := min(limit.Ratio*(int(a.Ptr[j+1])+int(j))+limit.Spare, ldl.MaxFill)
		if work += size * len(rows); size > maxColumn || start+size+int(j) > allowed || work/workPerEntry > allowed {
			return nil, nil
		}
		if size > cap(ind)-start {
			ind = mem.Grow(ind, max(size, min(1024*start, 3*len(a.Ind)-start)))
		}
		ind, ptr[j+1] = ind[:start+size], int32(start+size)
		column := ind[start:]
		copy(column, rows)
		for p := len(rows); p < size; p++ {
			column[p] = n - int32(size-p)
		}
		for int(tail) < size && column[size-1-int(tail)] == n-1-tail {
			tail++
		}
		if tree[j].tail = tail; size > 0 {
			parent := &tree[column[0]]
			tree[j].sibling, parent.child, parent.tail = parent.child, j+1, max(parent.tail, tail)
		}
	}
	return &Pattern{ptr, ind}, nil
}

// links ties a column into the elimination tree.
type links struct {
	child, sibling int32 // an index plus one, or 0 for none
	// The column has all of this many last rows. Hubs fill such a tail, and it needs no merging.
	tail int32
}

// before returns the ascending rows that are less than limit.
func before(rows []int32, limit int32) []int32 {
	for len(rows) > 0 && rows[len(rows)-1] >= limit {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// union merges two ascending lists into the buffer.
func union(buffer *[2 * maxColumn]int32, a, b []int32) []int32 {
	var p, q, size int
	for ; p < len(a) && q < len(b); size++ {
		u, v := a[p], b[q]
		buffer[uint8(size)] = min(u, v)
		p += count(u <= v)
		q += count(v <= u)
	}
	size += copy(buffer[size:], a[p:])
	return buffer[:size+copy(buffer[size:], b[q:])]
}

// count compiles to no branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
