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
	// Tolerance, between 1e-9 and 1, bounds how far v may lie from the exact field.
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
	case !(roundOff <= s.Tolerance && s.Tolerance < 1):
		return nil, invalid("the tolerance is %v, not between %g and 1", s.Tolerance, roundOff)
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
		f.nodes[a] = fieldNode{
			v: 1, settled: 1, loose: net.diagonal[a] - net.ground[a],
			limit: s.Tolerance * max(net.ground[a], certify.LeastGround*net.diagonal[a]),
		}
	}
	return f, nil
}

// novelty is a coverage whose worth follows the field.
type novelty struct {
	*coverage
	net      *network
	nodes    []fieldNode
	queue    []int32 // the nodes whose force is over their limit
	moved    []int32 // the nodes that have moved since the field was last in balance
	evidence certify.Field
}

type fieldNode struct {
	v       float64
	settled float64 // v when the field was last in balance, which it never exceeds
	force   float64 // (K v − g)ₐ, which pulls v down
	limit   float64 // the force that may be left; +Inf once the node is pinned
	loose   float64 // the weight of its springs to nodes that are not pinned
	stride  float64 // for that looseness, or 0 until it is needed
	queued  uint8   // 1 or 0
	isMoved bool
}

func (f *novelty) Score(i int) float64 {
	if f.offers[i].cost > 0 {
		f.settle(nil)
	}
	return f.coverage.Score(i)
}

// Keep pins the item's nodes. A free support reads nothing from the field, so after a run of
// those it settles only once, when it is next read.
func (f *novelty) Keep(ctx context.Context, i int) error {
	isFree := f.offers[i].cost == 0
	if !isFree {
		f.settle(ctx.Done())
	}
	f.lastGain = lastGain(f.gain(i))
	f.evidence.Moves = append(f.evidence.Moves, nil)
	for _, a := range f.carriedBy(i) {
		f.pin(a)
	}
	if !isFree {
		f.settle(ctx.Done())
	}
	return ctx.Err()
}

func (f *novelty) pin(a int32) {
	if math.IsInf(f.nodes[a].limit, 1) {
		return
	}
	f.nodes[a].limit = math.Inf(1)
	f.worth[a] = 0
	columns, entries := f.net.row(int(a))
	for p, b := range columns {
		f.nodes[b].loose += entries[p]
		f.nodes[b].stride = 0
	}
	f.move(a, 0)
}

// settle relaxes every node whose force is over its limit, by projected over-relaxation.
// Among stiff springs that takes far fewer steps than to balance one node at a time.
func (f *novelty) settle(cancelled <-chan struct{}) {
	if len(f.moved) == 0 {
		return
	}
	for len(f.queue) > 0 {
		select {
		case <-cancelled:
			return
		default:
		}
		round := len(f.queue)
		for _, a := range f.queue[:round] {
			node := &f.nodes[a]
			node.queued = 0
			if math.Abs(node.force) > node.limit {
				if node.stride == 0 {
					node.stride = stride(node.loose, f.net.diagonal[a])
				}
				f.move(a, min(max(node.v-node.stride*node.force, 0), node.settled))
			}
		}
		f.queue = slices.Delete(f.queue, 0, round)
	}
	f.record()
}

// stride returns how far a node moves for a unit of force. The factor of over-relaxation is the best
// if all the nodes around are as loose as this one, and stays below 2, where relaxation would never end.
func stride(loose, stiffness float64) float64 {
	looseness := loose / stiffness
	return 2 / (1 + math.Sqrt(1-0.97*looseness*looseness)) / stiffness
}

// move gives node a the value v, which changes the force on it and its neighbours.
func (f *novelty) move(a int32, v float64) {
	node := &f.nodes[a]
	step := v - node.v
	if step == 0 {
		return
	}
	node.v = v
	if !node.isMoved {
		node.isMoved = true
		f.moved = append(f.moved, a)
	}
	// Each neighbour is written down and only some are counted, since a branch would be mispredicted.
	columns, entries := f.net.row(int(a))
	queued := len(f.queue)
	queue, nodes := slices.Grow(f.queue, len(columns))[:queued+len(columns)], f.nodes
	for p, b := range columns {
		other := &nodes[b]
		other.force += entries[p] * step
		var isOver uint8
		if math.Abs(other.force) > other.limit {
			isOver = 1
		}
		queue[queued] = int32(b)
		queued += int(isOver &^ other.queued)
		other.queued |= isOver
	}
	f.queue = queue[:queued]
}

// record passes what has moved on to the scores, and to the certificate under the last pick.
func (f *novelty) record() {
	moves := make([]certify.Move, len(f.moved))
	for p, a := range f.moved {
		node := &f.nodes[a]
		node.isMoved = false
		node.settled = node.v
		f.worth[a] = max(f.evidence.Worth[a], 0) * node.v
		moves[p] = certify.Move{Node: int(a), To: node.v}
	}
	f.moved = f.moved[:0]
	f.evidence.Moves[len(f.evidence.Moves)-1] = moves
}

func (f *novelty) testify() certify.Selection {
	f.settle(nil)
	return certify.Selection{Field: new(f.evidence)}
}
