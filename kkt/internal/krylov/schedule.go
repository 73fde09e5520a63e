package krylov

import (
	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// window is the number of edges that are interleaved at a time. Their nodes fit in the cache.
const window = 1 << 13

// scaledEdges lists the lower triangle of S A S, in an order that suits a sweep.
func scaledEdges(a *sym.Matrix, scale []float64) []kernel.Edge {
	edges := mem.Zeros[kernel.Edge](a.Arena, len(a.Ind))
	// Marking where each row starts spares a loop for each, and its mispredicted end.
	for i, p := range a.Ptr[:a.Order()] {
		if int(p) < len(edges) {
			edges[p].From = int32(i)
		}
	}
	var i int32
	val := a.Val[:len(a.Ind)]
	for p, j := range a.Ind {
		i = max(i, edges[p].From)
		edges[p] = kernel.Edge{From: i, To: j, Weight: scale[i] * val[p] * scale[j]}
	}
	interleave(edges, a.Order(), a.Arena)
	return edges
}

// interleave reorders the edges of a sweep over n nodes so that those close together
// share no node. The processor then overlaps them, where in the order of the rows each
// would wait for the last. Each node keeps the order of its own edges, so the sweep
// gives the same bits.
func interleave(edges []kernel.Edge, n int, arena *mem.Arena) {
	size := min(window, len(edges))
	clock := mem.Zeros[int32](arena, n) // when each node is next free
	times, starts, given := mem.Borrow[int32](arena, size), mem.Zeros[int32](arena, size+1), mem.Borrow[kernel.Edge](arena, size)
	for now := int32(0); len(edges) > 0; edges = edges[len(given):] {
		given = given[:copy(given, edges)]
		var end int32
		for p, e := range given {
			time := max(clock[e.From], clock[e.To], now) + 1
			clock[e.From], clock[e.To], times[p] = time, time, time-now-1
			starts[time-now]++
			end = max(end, time-now)
		}
		for t := range end {
			starts[t+1] += starts[t]
		}
		for p, e := range given {
			edges[starts[times[p]]] = e
			starts[times[p]]++
		}
		clear(starts[:end+1])
		now += end
	}
}
