package condense

import (
	"cmp"
	"context"
	"iter"
)

// Diversity keeps what is relevant and unlike what is kept already, for retrieval. An
// item's score is
//
//	relevance × (1 − Weight × its greatest similarity to a kept node) / cost
//
// This is maximal marginal relevance with a product for the difference, so the unit of
// relevance does not matter. A negative relevance is not discounted. Terms are ignored.
type Diversity struct {
	// Relevance has one value for each node. Nil means the system's load.
	Relevance []float64
	// Similar yields the nodes that are like a node, each with a similarity from 0 to 1.
	// It is called once for each pick. Nil means the structure's springs, each as a
	// share of the stiffest.
	Similar func(node int) iter.Seq2[int, float64]
	// Weight, up to 1, is the share of its relevance that a copy of a kept node loses.
	// Zero means 0.7; for relevance alone, use [Coverage].
	Weight float64
}

// Start implements [Selector].
func (s Diversity) Start(_ context.Context, r *Response, items []Item) (Scorer, error) {
	if s.Relevance == nil {
		s.Relevance = r.System.Load
	}
	if s.Similar == nil {
		s.Similar = networkOf(r.System.K).similar()
	}
	s.Weight = cmp.Or(s.Weight, 0.7)
	if len(s.Relevance) != len(r.U) {
		return nil, invalid("%d values of relevance for %d nodes", len(s.Relevance), len(r.U))
	}
	if !isShare(s.Weight) {
		return nil, invalid("the weight of diversity is %v, not between 0 and 1", s.Weight)
	}
	return &diversity{Diversity: s, items: items, discount: make([]float64, len(r.U))}, nil
}

type diversity struct {
	Diversity
	lastGain
	items    []Item
	discount []float64 // by node
}

func (d *diversity) gain(i int) float64 {
	node := d.items[i].Node
	if node == NoNode {
		return 0
	}
	return min(d.Relevance[node], d.Relevance[node]*(1-d.discount[node]))
}

func (d *diversity) Score(i int) float64 { return perCost(d.gain(i), d.items[i].Cost) }

func (d *diversity) Keep(_ context.Context, i int) error {
	d.lastGain = lastGain(d.gain(i))
	node := d.items[i].Node
	if node == NoNode {
		return nil
	}
	d.discount[node] = 1
	for other, similarity := range d.Similar(node) {
		if other < 0 || other >= len(d.discount) {
			return invalid("node %d is similar to node %d, of %d nodes", node, other, len(d.discount))
		}
		d.discount[other] = max(d.discount[other], d.Weight*min(similarity, 1))
	}
	return nil
}

func (*diversity) Diminishing() bool { return true }
