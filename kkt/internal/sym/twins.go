package sym

import (
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// MergeTwins returns the graph whose node k stands for the nodes of g from first[k] up to
// first[k+1], which are joined to each other and to the same others, as the unknowns at one
// point of a mesh are. Unless that shrinks g by a good part, it returns g and nil.
func (g Graph) MergeTwins() (merged Graph, first []int32) {
	n := int32(g.Order())
	if !showsTwins(g) {
		return g, nil
	}
	group := mem.Make[int32](int(n))
	var count int32
	var room int
	for i := range n {
		if i == 0 || !twins(g, i) {
			count, room = count+1, room+len(g.Neighbours(i))
		}
		if group[i] = count - 1; 3*int(count) > 2*int(n) {
			return g, nil
		}
	}
	first = mem.Make[int32](int(count) + 1)
	for i, k := range group {
		first[k+1] = int32(i) + 1
	}
	merged = Graph{mem.Make[int32](len(first)), mem.Make[int32](room)[:0], mem.Make[int32](int(count))}
	for k := range count {
		for _, j := range g.Neighbours(first[k]) {
			if other := group[j]; first[other] == j && other != k {
				merged.Ind = append(merged.Ind, other)
			}
		}
		merged.Ptr[k+1], merged.Weights[k] = int32(len(merged.Ind)), first[k+1]-first[k]
	}
	return merged, first
}

// showsTwins looks at a few stretches of nodes, which for most graphs settles it.
func showsTwins(g Graph) bool {
	const stretches, length = 8, 4
	var found int
	for k := range stretches {
		from := k * g.Order() / stretches
		for i := from + 1; i < min(from+1+length, g.Order()); i++ {
			if twins(g, int32(i)) {
				found++
			}
		}
	}
	return found >= length
}

// twins reports whether the lists of i − 1 and i differ only in that each has the other.
func twins(g Graph, i int32) bool {
	a, b := g.Neighbours(i-1), g.Neighbours(i)
	if len(a) != len(b) {
		return false
	}
	for p, j := range a {
		if j != b[p] {
			return j == i && b[p] == i-1 && slices.Equal(a[p+1:], b[p+1:])
		}
	}
	return false
}
