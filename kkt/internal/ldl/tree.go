package ldl

import (
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/amd"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// tree is the elimination tree of an order, in postorder: column j of L has count[j]
// entries with its diagonal, and the others are all rows of column parent[j]. A row counts
// with its weight in the graph.
type tree struct {
	graph         sym.Graph
	order         []int32 // row of A at each position
	parent, count []int32
	eliminated    int // the columns from here on are kept, and are nobody's parent
}

// newTree counts the columns, unless the ordering has.
func newTree(g sym.Graph, ordering amd.Ordering, eliminated int) *tree {
	t := &tree{g, ordering.Order, ordering.Parent, ordering.Count, eliminated}
	if t.count != nil {
		t.postorder()
		return t
	}
	t.findParents(invert(t.order))
	size := t.postorder()
	t.countColumns(invert(t.order), size)
	return t
}

// expand returns the tree of the whole graph, of which that of t has merged the twins.
func (t *tree) expand(whole sym.Graph, first []int32) *tree {
	n := whole.Order()
	e := &tree{whole, mem.Make[int32](n), mem.Make[int32](n), mem.Make[int32](n), n}
	start, end := mem.Make[int32](len(t.order)), int32(n)
	for j, node := range slices.Backward(t.order) {
		start[j] = end - t.graph.Weights[node]
		for k := start[j]; k < end; k++ {
			e.order[k], e.parent[k], e.count[k] = first[node]+k-start[j], k+1, t.count[j]-(k-start[j])
		}
		if e.parent[end-1] = none; t.parent[j] != none {
			e.parent[end-1] = start[t.parent[j]]
		}
		end = start[j]
	}
	return e
}

// findParents is Liu's algorithm, with path compression.
func (t *tree) findParents(position []int32) {
	n := len(t.order)
	parent, ancestor := mem.Fill(mem.Make[int32](n), none), mem.Make[int32](n)
	for k := range int32(t.eliminated) {
		ancestor[k] = k
		for _, i := range t.graph.Neighbours(t.order[k]) {
			for j := position[i]; j < k; {
				next := ancestor[j]
				ancestor[j] = k
				if next == j {
					parent[j] = k
					break
				}
				j = next
			}
		}
	}
	t.parent = parent
}

// postorder renumbers the columns so that each subtree is contiguous, which changes
// no fill. It returns the size of each subtree.
func (t *tree) postorder() []int32 {
	n := len(t.order)
	size := mem.Make[int32](n)
	for j, p := range t.parent {
		size[j]++
		if p != none {
			size[p] += size[j]
		}
	}
	// From the roots down, each subtree takes the top of the range left to its parent.
	place, top, rootTop := mem.Make[int32](n), mem.Make[int32](n), int32(n)
	order, parent, sizes := mem.Make[int32](n), mem.Make[int32](n), mem.Make[int32](n)
	for j := n - 1; j >= 0; j-- {
		limit, p := &rootTop, t.parent[j]
		if p != none {
			limit, p = &top[p], place[p]
		}
		k := *limit - 1
		*limit -= size[j]
		place[j], top[j] = k, k
		order[k], parent[k], sizes[k] = t.order[j], p, size[j]
	}
	if t.count != nil {
		for j, k := range place {
			top[k] = t.count[j]
		}
		t.count = top
	}
	t.order, t.parent = order, parent
	return sizes
}

// countColumns is the method of Gilbert, Ng and Peyton, in time nearly linear in the
// entries of A. Row i of L is a subtree of the tree. It adds 1 at each of its leaves and
// takes 1 away where two of them meet and above its top, so that the sum over the
// descendants of a column counts the rows that hold it.
func (t *tree) countColumns(position, size []int32) {
	n := len(t.order)
	count, set := mem.Make[int32](n), mem.Make[int32](n)
	lastLeaf := mem.Fill(mem.Make[int32](n), none)
	for j := range set {
		set[j] = int32(j)
	}
	for j := range int32(t.eliminated) {
		first, own := j+1-size[j], t.graph.Weight(t.order[j])
		if first == j {
			count[j] += own
		}
		for _, row := range t.graph.Neighbours(t.order[j]) {
			i := position[row]
			if i < j || lastLeaf[i] >= first {
				continue
			}
			weight := t.graph.Weight(row)
			count[j] += weight
			if meet := lastLeaf[i]; meet != none {
				for set[meet] != meet {
					set[meet] = set[set[meet]]
					meet = set[meet]
				}
				// A kept row may have its last leaf in an earlier tree.
				if meet > j {
					count[meet] -= weight
				}
			}
			lastLeaf[i] = j
		}
		if p := t.parent[j]; p != none {
			count[p] += count[j] - own
			set[j] = p
		}
	}
	t.count = count
}
