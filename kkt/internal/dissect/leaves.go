package dissect

import (
	"context"
	"slices"
	"sync"

	"github.com/structural-compression/continuum/kkt/internal/amd"
	"github.com/structural-compression/continuum/kkt/internal/cores"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// orderLeaves orders each of the parts that were not divided by minimum degree.
func orderLeaves(ctx context.Context, g sym.Graph, order []int32, leaves []part) error {
	const batches = 32
	spare := sync.Pool{New: func() any { return &leafOrderer{g, mem.Make[int32](g.Order())} }}
	cores.Each(batches, func(batch int) {
		o := spare.Get().(*leafOrderer)
		defer spare.Put(o)
		for _, p := range leaves[batch*len(leaves)/batches : (batch+1)*len(leaves)/batches] {
			if p.to-p.from > 1 && ctx.Err() == nil {
				o.order(ctx, order[p.from:p.to])
			}
		}
	})
	return ctx.Err()
}

// A leafOrderer gives one leaf at a time a graph of its own, which fits in the cache. That has
// the leaf's nodes, and then its rim: the nodes around it, which count in the degrees.
type leafOrderer struct {
	sym.Graph
	local []int32 // a node's number in that graph plus one, or zero
}

func (o *leafOrderer) order(ctx context.Context, leaf []int32) {
	arena := mem.NewArena()
	defer arena.Release()
	slices.Sort(leaf)
	nodes, ends := o.number(leaf, arena)
	rim := mem.Borrow[int32](arena, len(nodes)-len(leaf))
	for k := range rim {
		rim[k] = int32(len(leaf) + k)
	}
	ordering, _ := amd.Order(ctx, o.graph(nodes, len(leaf), ends, arena), rim, arena) // it only fails if cancelled
	for k := range min(len(leaf), len(ordering.Order)) {
		leaf[k] = nodes[ordering.Order[k]]
	}
	for _, i := range nodes {
		o.local[i] = 0
	}
}

// number returns the nodes of the leaf and of its rim, and the length of the leaf's lists.
func (o *leafOrderer) number(leaf []int32, arena *mem.Arena) (nodes []int32, ends int) {
	for k, i := range leaf {
		o.local[i] = int32(k) + 1
		ends += len(o.Neighbours(i))
	}
	nodes = mem.Borrow[int32](arena, len(leaf)+ends)[:len(leaf)]
	copy(nodes, leaf)
	for _, i := range leaf {
		for _, j := range o.Neighbours(i) {
			if o.local[j] == 0 {
				nodes = append(nodes, j)
				o.local[j] = int32(len(nodes))
			}
		}
	}
	return nodes, ends
}

// graph leaves out the edges within the rim. Its lists are those of the first nodes, transposed.
func (o *leafOrderer) graph(nodes []int32, first, ends int, arena *mem.Arena) sym.Graph {
	// As in sym.Matrix.Graph, the counts sit two places ahead.
	ptr, ind := mem.Zeros[int32](arena, len(nodes)+2), mem.Borrow[int32](arena, 2*ends)
	for k, i := range nodes[:first] {
		for _, j := range o.Neighbours(i) {
			if ptr[o.local[j]+1]++; int(o.local[j]) > first {
				ptr[k+2]++
			}
		}
	}
	for k := range nodes {
		ptr[k+2] += ptr[k+1]
	}
	add := func(k, neighbour int32) {
		ind[ptr[k+1]] = neighbour
		ptr[k+1]++
	}
	for k, i := range nodes[:first] {
		for _, j := range o.Neighbours(i) {
			other := o.local[j] - 1
			if add(other, int32(k)); int(other) >= first {
				add(int32(k), other)
			}
		}
	}
	g := sym.Graph{Ptr: ptr[:len(nodes)+1], Ind: ind[:ptr[len(nodes)]]}
	if o.Weights != nil {
		g.Weights = mem.Borrow[int32](arena, len(nodes))
		for k, i := range nodes {
			g.Weights[k] = o.Weights[i]
		}
	}
	return g
}
