package kernel

import "math"

// An Edge is the entry of a sparse matrix L in row To and column From. A list of
// edges has no loop for each row, whose end the processor would have to guess.
type Edge struct {
	From, To int32
	Weight   float64
}

// Push computes y −= L x, from the first edge to the last. If y is x, and the edges
// into each node come before those out of it, that is x = (I + L)⁻¹ x.
func Push(y, x []float64, edges []Edge) {
	if hasAVX2 {
		pushAVX2(y, x, edges)
		return
	}
	for _, e := range edges {
		y[e.To] -= e.Weight * x[e.From]
	}
}

// Pull computes y −= Lᵀ x, from the last edge to the first. If y is x, and the edges
// are ordered as for Push, that is x = (I + Lᵀ)⁻¹ x.
func Pull(y, x []float64, edges []Edge) {
	if hasAVX2 {
		pullAVX2(y, x, edges)
		return
	}
	for p := len(edges) - 1; p >= 0; p-- {
		e := &edges[p]
		y[e.From] -= e.Weight * x[e.To]
	}
}

// ScatterAdd computes y[index[p]−offset] += x[p]. The indices strictly increase.
func ScatterAdd(y, x []float64, index []int32, offset int) {
	if len(index) == 0 {
		return
	}
	x = x[:len(index)]
	_, _ = y[int(index[0])-offset], y[int(index[len(index)-1])-offset]
	if hasAVX2 {
		scatterAddAVX2(&y[0], &x[0], index, offset)
		return
	}
	for p, i := range index {
		y[int(i)-offset] += x[p]
	}
}

// Forces overwrites net with Σ a_ij x_j and gross with Σ |a_ij x_j|, for j ≠ i. The matrix is
// symmetric, and row i has val[ptr[i]:ptr[i+1]] right of the diagonal, in those columns of ind.
func Forces(net, gross, x []float64, ptr, ind []int32, val []float64) {
	net, gross, ptr, val = net[:len(x)], gross[:len(x)], ptr[:len(x)+1], val[:len(ind)]
	if hasAVX2 {
		forcesAVX2(net, gross, x, ptr, ind, val)
		return
	}
	for i := len(x) - 1; i >= 0; i-- {
		var sum, magnitude float64
		for p := ptr[i+1] - 1; p >= ptr[i]; p-- {
			j := ind[p]
			here, there := val[p]*x[j], val[p]*x[i]
			sum += here
			magnitude += math.Abs(here)
			net[j] += there
			gross[j] += math.Abs(there)
		}
		net[i], gross[i] = sum, magnitude
	}
}
