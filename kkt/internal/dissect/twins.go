package dissect

import (
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// mergeTwins returns the graph whose node k stands for the nodes of g from first[k] up to
// first[k+1], which are joined to each other and to the same others, as the unknowns at one
// point of a mesh are. The result is nil unless that shrinks g by a good part.
func mergeTwins(g sym.Graph) (merged sym.Graph, first []int32) {
	n := int32(g.Order())
	group := mem.Make[int32](int(n))
	for i := range n {
		if i == 0 || !twins(g, i) {
			first = append(mem.Grow(first, 1), i)
		}
		group[i] = int32(len(first) - 1)
	}
	if 3*len(first) > 2*int(n) {
		return g, nil
	}
	merged.Ptr = make([]int32, 1, len(first)+1)
	for k, i := range first {
		merged.Ind = mem.Grow(merged.Ind, len(g.Neighbours(i)))
		for _, j := range g.Neighbours(i) {
			if other := group[j]; first[other] == j && int(other) != k {
				merged.Ind = append(merged.Ind, other)
			}
		}
		merged.Ptr = append(merged.Ptr, int32(len(merged.Ind)))
	}
	return merged, append(first, n)
}

// twins reports whether the lists of i − 1 and i differ only in that each has the other.
func twins(g sym.Graph, i int32) bool {
	a, b := g.Neighbours(i-1), g.Neighbours(i)
	p, joined := slices.BinarySearch(a, i)
	return joined && len(a) == len(b) && slices.Equal(a[:p], b[:p]) && slices.Equal(a[p+1:], b[p+1:])
}
