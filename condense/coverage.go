package condense

import "context"

// Coverage keeps the most displacement for the budget, and pays for no node
// twice. An item's score is Σ|u| over its node and terms, leaving out those that
// a kept item carries already, divided by its cost. The scores of an [Uncoupled]
// response keep their signs, and a negative one counts against every item that carries it.
type Coverage struct{}

// Start implements [Selector].
func (Coverage) Start(_ context.Context, r *Response, items []Item) (Scorer, error) {
	c := newCoverage(len(r.U), items)
	for node := range r.U {
		c.worth[node] = r.size(node)
	}
	return c, nil
}

// newCoverage returns a coverage of n nodes that are worth nothing yet.
func newCoverage(n int, items []Item) *coverage {
	size := len(items)
	for i := range items {
		size += len(items[i].Terms)
	}
	c := &coverage{worth: make([]float64, n), offers: make([]offer, len(items)+1)}
	nodes := make([]int32, 0, size)
	listedBy := make([]int32, n) // 1 + the last item to list each node
	for i := range items {
		item, mark := &items[i], int32(i+1)
		c.offers[i] = offer{len(nodes), item.Cost}
		if item.Node != NoNode {
			nodes, listedBy[item.Node] = append(nodes, int32(item.Node)), mark
		}
		for _, term := range item.Terms {
			if listedBy[term] != mark {
				nodes, listedBy[term] = append(nodes, int32(term)), mark
			}
		}
	}
	c.nodes, c.offers[len(items)].start = nodes, len(nodes)
	return c
}

// coverage packs the items' nodes together, without repeats, because the lazy
// search revisits items in no order.
type coverage struct {
	lastGain
	worth  []float64 // by node: |u|, or 0 once it is carried
	nodes  []int32
	offers []offer // by item, and one more to end the last
}

type offer struct {
	start int // in nodes
	cost  float64
}

func (c *coverage) carriedBy(i int) []int32 { return c.nodes[c.offers[i].start:c.offers[i+1].start] }

func (c *coverage) gain(i int) (gain float64) {
	for _, node := range c.carriedBy(i) {
		gain += c.worth[node]
	}
	return gain
}

func (c *coverage) Score(i int) float64 { return perCost(c.gain(i), c.offers[i].cost) }

func (c *coverage) Keep(_ context.Context, i int) error {
	c.lastGain = lastGain(c.gain(i))
	for _, node := range c.carriedBy(i) {
		c.worth[node] = min(c.worth[node], 0)
	}
	return nil
}

func (*coverage) Diminishing() bool { return true }

// perCost returns gain/cost, or 0 for a free support, which needs no score.
func perCost(gain, cost float64) float64 {
	if cost == 0 {
		return 0
	}
	return gain / cost
}
