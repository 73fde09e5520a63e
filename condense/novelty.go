package condense

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/certify"
)

// Novelty keeps what is worth most and is not yet said. Springs join similar nodes,
// and the field v solves K v = g, where g holds the ground springs, with the nodes
// and terms of the kept items pinned at 0. So v is 1 while nothing is kept, and
// then the share of each node that nothing kept stands for: on a unit ground
// spring, a spring of weight w to a kept node leaves 1/(1+w).
//
// An item's score is Σ worth × v over its node and terms, divided by its cost.
// Without springs that is [Coverage] of the worth. The response's displacements
// play no part, and a support of the structure counts only through an item.
//
// K must consist of springs and ground springs, as one from a [fem.Structure]
// does. A pick relaxes only the nodes near it, and calls no solver.
type Novelty struct {
	// Worth has one value for each node, hubs included. Nil means the system's
	// load. A negative value counts as 0.
	Worth []float64
	// Tolerance, between 0 and 1, bounds how far v may lie above the exact field.
	// Zero means 0.01. The bound is looser around nodes whose ground spring is
	// under a thousandth of their stiffness; see [certify.Field].
	Tolerance float64
}

const defaultNoveltyTolerance = 0.01

// Start implements [Selector].
func (s Novelty) Start(_ context.Context, r *Response, items []Item) (Scorer, error) {
	n := len(r.U)
	if s.Worth == nil {
		s.Worth = r.System.Load
	}
	s.Tolerance = cmp.Or(s.Tolerance, defaultNoveltyTolerance)
	net := networkOf(r.System.K)
	switch {
	case len(s.Worth) != n:
		return nil, invalid("%d values of worth for %d nodes", len(s.Worth), n)
	case !(0 < s.Tolerance && s.Tolerance < 1):
		return nil, invalid("the tolerance is %v, not between 0 and 1", s.Tolerance)
	case !net.springsOnly:
		return nil, invalid("novelty needs a stiffness made of springs, and this one has a negative spring")
	case slices.Max(net.ground) == 0:
		return nil, invalid("novelty needs ground springs, and the structure has none")
	}
	f := &novelty{
		coverage: newCoverage(n, items),
		net:      net,
		nodes:    make([]fieldNode, n),
		evidence: certify.Field{K: r.System.K, Worth: s.Worth, Tolerance: s.Tolerance},
	}
	for a, worth := range s.Worth {
		if !isFinite(worth) {
			return nil, invalid("node %d is worth %v", a, worth)
		}
		f.worth[a] = max(worth, 0)
		f.nodes[a] = fieldNode{v: 1, limit: s.Tolerance * max(net.ground[a], certify.LeastGround*net.diagonal[a])}
	}
	return f, nil
}

// novelty is a coverage whose worth follows the field.
type novelty struct {
	*coverage
	net      *network
	nodes    []fieldNode
	queue    []int32 // the nodes whose force is over their limit
	moved    []int32 // the nodes that the present pick has moved
	evidence certify.Field
}

type fieldNode struct {
	v       float64
	force   float64 // (K v − g)ₐ, which pulls v down
	limit   float64 // the force that may be left; +Inf once the node is pinned
	queued  bool
	isMoved bool
}

// Keep pins the item's nodes, and relaxes every node that is pulled by more than
// its limit. Forces stay positive, so v falls towards the exact field and never
// passes it.
func (f *novelty) Keep(ctx context.Context, i int) error {
	f.lastGain = lastGain(f.gain(i))
	for _, a := range f.carriedBy(i) {
		f.nodes[a].limit = math.Inf(1)
	}
	for _, a := range f.carriedBy(i) {
		f.lower(a, f.nodes[a].v)
	}
	for len(f.queue) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		round := len(f.queue)
		for _, a := range f.queue[:round] {
			node := &f.nodes[a]
			f.lower(a, min(node.force/f.net.diagonal[a], node.v))
			node.force = 0
			node.queued = false
		}
		f.queue = slices.Delete(f.queue, 0, round)
	}
	f.record()
	return nil
}

// lower moves node a down by step, which pulls on its neighbours.
func (f *novelty) lower(a int32, step float64) {
	node := &f.nodes[a]
	if step == 0 {
		return
	}
	node.v -= step
	if !node.isMoved {
		node.isMoved = true
		f.moved = append(f.moved, a)
	}
	columns, entries := f.net.row(int(a))
	for p, b := range columns {
		other := &f.nodes[b]
		other.force -= entries[p] * step
		if other.force > other.limit && !other.queued {
			other.queued = true
			f.queue = append(f.queue, int32(b))
		}
	}
}

// record passes what a pick moved on to the scores and to the certificate.
func (f *novelty) record() {
	moves := make([]certify.Move, len(f.moved))
	for p, a := range f.moved {
		node := &f.nodes[a]
		node.isMoved = false
		f.worth[a] = max(f.evidence.Worth[a], 0) * node.v
		moves[p] = certify.Move{Node: int(a), To: node.v}
	}
	f.moved = f.moved[:0]
	f.evidence.Moves = append(f.evidence.Moves, moves)
}

func (f *novelty) testify() certify.Selection { return certify.Selection{Field: new(f.evidence)} }
