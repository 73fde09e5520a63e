package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
)

// The share of the index that supports may take. A focus needs more of it for itself.
const supportShare, focusedSupportShare = 0.5, 0.2

// reserve chooses what is kept whatever its load: the verbatim block, within its own
// budget, and the supports. At a small budget they can overflow through the headings that
// they bring, and are then given less.
func (j *job) reserve(ctx context.Context, verbatimBudget float64) (*choice, error) {
	first := []int{j.nextStep}
	least := j.draft(first, nil)
	supportBudget := min(supportShare*j.index, 0.8*(j.index-least.size))
	if j.focused { // the user's rules hold whatever the focus is
		supportBudget = min(supportBudget, focusedSupportShare*j.index+j.rulesCost())
	}
	for _, allowance := range []float64{1, 0.8, 0.4} {
		c := &choice{}
		var err error
		if c.verbatim, err = j.reserveVerbatim(ctx, allowance*verbatimBudget); err != nil {
			return nil, err
		}
		whole := c.verbatim.kept()
		if len(whole) > 0 {
			c.verbatimSize = min(verbatimBudget, j.draft(first, whole).size-least.size)
		}
		if c.supports, err = j.reserveSupports(ctx, allowance*supportBudget, whole); err != nil {
			return nil, err
		}
		c.pinned = slices.Concat(first, c.supports.kept())
		c.draft = j.draft(c.pinned, whole)
		if c.size <= j.target(c) {
			return c, nil
		}
	}
	return &choice{pinned: first, draft: least}, nil
}

func (j *job) rulesCost() (cost float64) {
	shown := j.prices.shown(nil)
	for i := range j.set.Atoms {
		if j.set.Atoms[i].Pin == atoms.PinRule {
			cost += j.prices.added(i, shown)
		}
	}
	return cost
}

// target is the size that the text must stay within. Under one total budget, the index
// gets what the verbatim block leaves.
func (j *job) target(c *choice) float64 {
	if j.cfg.Budget > 0 {
		return float64(j.frame.Budget)
	}
	return min(float64(j.frame.Budget), j.index+c.verbatimSize)
}

// reserveVerbatim takes whole texts in their own order, for as long as they fit.
func (j *job) reserveVerbatim(ctx context.Context, budget float64) (*round, error) {
	var offered []int
	var costs []float64
	shown, total := make([]bool, len(j.prices.cost)), 0.0
	textSize := map[int]float64{} // of the passages offered so far
	for i := 0; i < len(j.set.Atoms) && total < 2*budget; i++ {
		a := &j.set.Atoms[i]
		if a.Kind != atoms.Verbatim {
			continue
		}
		for _, required := range j.set.Requires[i] { // it holds the blocks of its own texts
			shown[required] = shown[required] || slices.ContainsFunc(a.Spans, j.set.Holder(required))
		}
		own := 0.0
		for _, span := range a.Spans {
			own += j.writer.TextCost(span, j.count)
		}
		passage := a.Spans[0].Passage
		cost := j.prices.added(i, shown) + max(0, own-textSize[passage])
		offered, costs, total, textSize[passage] = append(offered, i), append(costs, cost), total+cost, own
	}
	return inOrder(ctx, "verbatim", offered, costs, budget)
}

// reserveSupports takes the pinned atoms by their pins. Ten atoms down its list, one pin
// counts as the next lower, so that many rules or actions do not crowd out all else.
func (j *job) reserveSupports(ctx context.Context, budget float64, whole []int) (*round, error) {
	const perPin = 10
	const heldBack = 600 // tokens, from the weak pins; in a small checkpoint the selector spends them better
	var pinned, offered []int
	var before [atoms.PinNextStep + 1]int
	priority := map[int]int{}
	for i := range j.set.Atoms {
		if pin := j.set.Atoms[i].Pin; pin != atoms.Unpinned && i != j.nextStep {
			pinned, priority[i] = append(pinned, i), perPin*int(pin)-min(before[pin], 2*perPin)
			before[pin]++
			if j.focused && pin == atoms.PinRule { // the room that was added for the rules is theirs
				priority[i] += perPin + perPin/2
			}
		}
	}
	slices.SortStableFunc(pinned, func(a, b int) int { return cmp.Compare(priority[b], priority[a]) })
	shown := j.prices.shown(append(slices.Clip(whole), j.nextStep))
	var costs []float64
	spent := 0.0
	for _, atom := range pinned {
		if j.set.Atoms[atom].Pin >= atoms.PinAction || spent <= budget-heldBack {
			cost := j.prices.added(atom, shown)
			offered, costs, spent = append(offered, atom), append(costs, cost), spent+cost
		}
	}
	return inOrder(ctx, "supports", offered, costs, budget)
}

// inOrder takes the offered atoms one after another, passing over those that do not fit.
func inOrder(ctx context.Context, name string, offered []int, costs []float64, budget float64) (*round, error) {
	worth := make([]float64, len(offered))
	for k := range worth {
		worth[k] = 1 - float64(k)/float64(len(worth))
	}
	return byWorth(ctx, name, offered, worth, costs, condense.Options{Selector: condense.Threshold{}, Budget: budget})
}
