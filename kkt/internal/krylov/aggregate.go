package krylov

import (
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// pair joins each node to a later one that is still single, and returns the pair of each
// node and their number. The partner is the one whose spring is stiffest against the
// weights with which the smoother moves the two. That ratio must be above weakest.
// A node that rests mostly on the ground needs no coarse level, and gets −1.
func pair(a *sym.Matrix, weights []float64, weakest float64) (aggregate []int32, count int) {
	const firm, tie = 5, 1.001
	var singles int
	aggregate = mem.Fill(mem.Make[int32](a.Order()), single)
	inverse := mem.Make[float64](a.Order()) // of the weight
	for i, w := range weights {
		inverse[i] = 1 / w
		if a.Coupling != nil && w > firm*a.Coupling[i] {
			aggregate[i] = -1
		}
	}
	for i, own := range inverse {
		if aggregate[i] != single {
			continue
		}
		partner, best := int32(i), weakest
		cols, vals := a.Row(i)
		for p, j := range cols {
			if strength := -vals[p] * (own + inverse[j]); strength > best && aggregate[j] == single {
				partner, best = j, tie*strength
			}
		}
		if partner == int32(i) {
			singles++
			continue
		}
		aggregate[i], aggregate[partner] = int32(count), int32(count)
		count++
	}
	if singles > 0 {
		count = adopt(a, inverse, aggregate, count)
	}
	return aggregate, count
}

// single marks a node that is in no aggregate yet.
const single = -2

// adopt puts each node that found no partner in the pair that it is most strongly tied to,
// if that tie is a good part of its weight, or else on its own. It returns the new count.
func adopt(a *sym.Matrix, inverse []float64, aggregate []int32, count int) int {
	const weakest = 0.15
	type tie struct {
		stiffness float32 // against the node's weight
		aggregate int32
	}
	best := mem.Make[tie](len(aggregate))
	offer := func(i, k int32, v float64) {
		if s := float32(-v * inverse[i]); k >= 0 && s > best[i].stiffness {
			best[i] = tie{s, k}
		}
	}
	for i, k := range aggregate {
		cols, vals := a.Row(i)
		for p, j := range cols {
			if k == single {
				offer(int32(i), aggregate[j], vals[p])
			} else if aggregate[j] == single {
				offer(j, k, vals[p])
			}
		}
	}
	for i, k := range aggregate {
		switch {
		case k != single:
		case best[i].stiffness > weakest:
			aggregate[i] = best[i].aggregate
		default:
			aggregate[i] = int32(count)
			count++
		}
	}
	return count
}

// coarsen returns Pᵀ A P, where P has a 1 for each node in its aggregate's column. It has
// no Coupling, and its rows are not sorted.
func coarsen(a *sym.Matrix, aggregate []int32, count int) *sym.Matrix {
	c := &sym.Matrix{Diagonal: mem.Make[float64](count)}
	start := mem.Make[int32](count + 2)
	for i, k := range aggregate {
		for _, j := range a.Ind[a.Ptr[i]:a.Ptr[i+1]] {
			if l := aggregate[j]; l != k && min(k, l) >= 0 {
				start[min(k, l)+2]++
			}
		}
	}
	for k := range count {
		start[k+2] += start[k+1]
	}
	ind, val := mem.Make[int32](int(start[count+1])), mem.Make[float64](int(start[count+1]))
	for i, k := range aggregate {
		if k < 0 {
			continue
		}
		diagonal := a.Diagonal[i]
		cols, vals := a.Row(i)
		for p, j := range cols {
			switch l := aggregate[j]; {
			case l == k:
				diagonal += 2 * vals[p]
			case l >= 0:
				next := &start[min(k, l)+1]
				ind[*next], val[*next] = max(k, l), vals[p]
				*next++
			}
		}
		c.Diagonal[k] += diagonal
	}
	// Parallel springs are added up in place.
	latest := mem.Fill(mem.Make[int32](count), -1)
	var p, size int32
	for k := range count {
		first := size
		for ; p < start[k+1]; p++ {
			if l := ind[p]; latest[l] >= first {
				val[latest[l]] += val[p]
			} else {
				ind[size], val[size], latest[l] = l, val[p], size
				size++
			}
		}
		start[k] = first
	}
	start[count] = size
	c.Ptr, c.Ind, c.Val = start[:count+1], ind[:size], val[:size]
	return c
}
