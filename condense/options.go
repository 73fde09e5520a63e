package condense

import "math"

// NoNode is the node of an item whose only value is in its terms.
const NoNode = -1

// Unlimited is a budget that everything fits.
const Unlimited = math.MaxFloat64

// An Item is a candidate for selection.
type Item struct {
	// Node is the item's own node, or [NoNode]. It cannot be a hub.
	Node int
	// Terms are the other nodes that it carries. Items that share terms, or a
	// node, are alternatives: [Coverage] pays for each node once.
	Terms []int
	// Cost is what it takes of the budget. It is positive; a support may be free.
	Cost float64
	// Tier is an index into [Options.Caps], or len(Caps) for the open tier.
	Tier int
	// Support means that it is always kept. An item whose node the structure pins
	// is a support whatever this says.
	Support bool
}

func costOf(items []Item, chosen []int) (cost float64) {
	for _, i := range chosen {
		cost += items[i].Cost
	}
	return cost
}

// Options control a selection.
type Options struct {
	// Selector scores the items. Nil means [Coverage].
	Selector Selector
	// Budget bounds the total cost, supports included. It is taken literally, so
	// zero keeps nothing; see [Unlimited].
	Budget float64
	// Caps has, for each priority tier, its share of the whole budget, from 0 to
	// 1. Tiers are filled in order, and what one leaves of its share passes on to
	// the next. After them comes the open tier, in which every item not yet kept
	// competes for all that is left. Without caps there is only the open tier.
	Caps []float64
	// Threshold, from 0 to 1, sets the cut-off of the open tier as a share of the
	// best score when that tier starts. A score of zero or less is below every
	// cut-off.
	Threshold float64
	// MinKeep is the number of items that the open tier takes even below the
	// cut-off, as far as the budget allows.
	MinKeep int
	// CountSupports makes the supports count in that best score and towards
	// MinKeep, as they do in the reference model.
	CountSupports bool
	// OnKeep, unless nil, hears the cost so far after each pick of the greedy pass.
	OnKeep func(cost float64)
}

func (o *Options) validate() error {
	switch {
	case !(o.Budget >= 0):
		return invalid("the budget is %v", o.Budget)
	case !isShare(o.Threshold):
		return invalid("the threshold is %v, not between 0 and 1", o.Threshold)
	case o.MinKeep < 0:
		return invalid("MinKeep is %d", o.MinKeep)
	}
	for tier, share := range o.Caps {
		if !isShare(share) {
			return invalid("the cap of tier %d is %v, not between 0 and 1", tier, share)
		}
	}
	return nil
}

func isShare(x float64) bool { return 0 <= x && x <= 1 }

func (r *Response) validateItems(items []Item, openTier int) error {
	n := len(r.U)
	for i := range items {
		item := &items[i]
		switch {
		case item.Node < NoNode || item.Node >= n:
			return invalid("item %d has node %d, of %d nodes", i, item.Node, n)
		case item.Node != NoNode && r.roles[item.Node] == hub:
			return invalid("item %d is on the hub %d", i, item.Node)
		case item.Tier < 0 || item.Tier > openTier:
			return invalid("item %d has tier %d, and the last is %d", i, item.Tier, openTier)
		case !(0 <= item.Cost && item.Cost <= math.MaxFloat64), item.Cost == 0 && !r.isSupport(item):
			return invalid("item %d costs %v", i, item.Cost)
		}
		for _, term := range item.Terms {
			if uint(term) >= uint(n) {
				return invalid("item %d has term %d, of %d nodes", i, term, n)
			}
		}
	}
	return nil
}

func (r *Response) isSupport(item *Item) bool {
	return item.Support || item.Node != NoNode && r.roles[item.Node] == pinned
}
