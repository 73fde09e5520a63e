package condense

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/certify"
)

// Select chooses among items. It keeps the supports, and then fills each tier
// with its best items first. An item that does not fit is passed over, and
// smaller ones are still tried. The result depends only on the arguments.
//
// The open tier is then filled again from a better start, if there is one: the set
// that a selector's swaps lead to, or one costly item that is worth more than all
// the cheap ones that crowded it out.
//
// If the supports alone cost more than the budget, the error is a [*BudgetError].
// If only round-off tells the items apart, it is [ErrTied].
func (r *Response) Select(ctx context.Context, items []Item, opts Options) (*Selection, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	if err := r.validateItems(items, len(opts.Caps)); err != nil {
		return nil, err
	}
	if opts.Selector == nil {
		opts.Selector = Coverage{}
	}
	first, err := r.runGreedy(ctx, items, opts, nil)
	if err != nil {
		return nil, err
	}
	if r.isTied(first.Selection) {
		return nil, ErrTied
	}
	best := first
	if swapper, ok := first.scorer.(swapper); ok && len(first.open) > 0 {
		swapped, err := swapper.swap(ctx, slices.Clone(first.open), first.openRoom)
		if err != nil {
			return nil, err
		}
		if best, err = r.better(ctx, best, swapped); err != nil {
			return nil, err
		}
	}
	if first.single.gain > best.openValue*fitSlack {
		if best, err = r.better(ctx, best, []int{first.single.item}); err != nil {
			return nil, err
		}
	}
	if best != first {
		best.trial = first.Order()[first.supports:]
		best.ceiling = min(best.ceiling, first.ceiling)
	}
	return best.Selection, nil
}

// A swapper is a scorer that can improve on the greedy choice.
type swapper interface {
	// swap is called once, after the last Keep. It returns items to keep instead of
	// the open tier's, at a cost of at most room, and may reuse open for them.
	swap(ctx context.Context, open []int, room float64) ([]int, error)
}

// better selects again with the preferred items first in the open tier. It returns
// the new selection if that is worth more than g, and otherwise g.
func (r *Response) better(ctx context.Context, g *greedy, preferred []int) (*greedy, error) {
	if !slices.ContainsFunc(preferred, func(i int) bool { return !g.Decisions[i].Kept() }) {
		return g, nil
	}
	opts := g.Options
	opts.OnKeep = nil
	other, err := r.runGreedy(ctx, g.Items, opts, preferred)
	if err != nil {
		return nil, err
	}
	if other.openValue <= g.openValue*fitSlack || other.shortfall > g.shortfall {
		return g, nil
	}
	other.Options = g.Options
	return other, nil
}

// isTied reports whether s had to choose among plain nodes by displacements that
// are the same everywhere, as they are under a load in proportion to the ground.
func (r *Response) isTied(s *Selection) bool {
	const noise = 1e-7
	byDisplacement := ruleOf(s.Options.Selector) == certify.Threshold || ruleOf(s.Options.Selector) == certify.Coverage
	hasSprings := r.System.K.NNZ() > len(r.U)
	chose := 0 < len(s.Kept) && len(s.Kept) < len(s.Items)
	if !byDisplacement || !hasSprings || !chose || len(r.System.Supports) > 0 {
		return false
	}
	differs := func(item Item) bool {
		return !item.Support && (len(item.Terms) > 0 || item.Cost != s.Items[len(s.Items)-1].Cost)
	}
	high, low := floats.Max(r.U), floats.Min(r.U)
	return high-low < noise*math.Abs(high) && !slices.ContainsFunc(s.Items, differs)
}
