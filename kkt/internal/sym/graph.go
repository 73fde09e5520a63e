package sym

import "github.com/structural-compression/continuum/kkt/internal/mem"

// A Graph lists the neighbours of each node.
type Graph struct {
	Ptr, Ind []int32
	// Weights holds the number of rows that each node stands for. Nil means one each.
	Weights []int32
}

// Weight returns the number of rows that node i stands for.
func (g Graph) Weight(i int32) int32 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[i]
}

// Rows returns the sum of the weights.
func (g Graph) Rows() (rows int) {
	if g.Weights == nil {
		return g.Order()
	}
	for _, w := range g.Weights {
		rows += int(w)
	}
	return rows
}

// Order returns the number of nodes.
func (g Graph) Order() int { return len(g.Ptr) - 1 }

// Neighbours returns the storage of the list of node i.
func (g Graph) Neighbours(i int32) []int32 { return g.Ind[g.Ptr[i]:g.Ptr[i+1]] }

// Graph returns the pattern of a off the diagonal, with ascending lists.
func (a *Matrix) Graph() Graph {
	n := a.Order()
	// The counts sit two places ahead. Filling a list then advances its cursor, one
	// place ahead, to the start of the next.
	ptr, ind := mem.Make[int32](n+2), mem.Make[int32](2*len(a.Ind))
	for _, j := range a.Ind {
		ptr[j+2]++
	}
	for i := range n {
		ptr[i+2] += ptr[i+1] + a.Ptr[i+1] - a.Ptr[i]
	}
	for i := range n {
		q := ptr[i+1]
		for _, j := range a.Ind[a.Ptr[i]:a.Ptr[i+1]] {
			ind[q], ind[ptr[j+1]] = j, int32(i)
			ptr[j+1]++
			q++
		}
		ptr[i+1] = q
	}
	return Graph{Ptr: ptr[:n+1], Ind: ind}
}
