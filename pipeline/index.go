package pipeline

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
)

// tierShares are the shares of the index that the story, the files and the commands are sure
// of, in the order in which they are filled. What a tier leaves passes on.
var tierShares = []struct {
	tier  atoms.Tier
	share float64
}{{atoms.TierCommands, 0.02}, {atoms.TierFiles, 0.03}, {atoms.TierNow, 0.15}, {atoms.TierStory, 0.15}}

// fillIndex selects among all the other atoms. They share heads and lead-ins, so their costs
// depend on what is kept: a first selection settles the shares, and the text is then
// measured and selected again until it fits.
func (j *job) fillIndex(ctx context.Context, response *condense.Response, reserved *choice) (*choice, error) {
	const attempts, closeEnough = 8, 0.01
	target := j.target(reserved)
	target = max(reserved.size, target-j.namesBudget(target))
	paid := j.prices.shown(reserved.reservedAtoms())
	budget := target - reserved.size
	first, err := j.selectIndex(ctx, response, paid, j.prices.shared(paid, nil), 1.3*budget)
	if err != nil {
		return nil, err
	}
	costs := j.prices.shared(paid, first.kept())
	var best *choice
	for attempt := 1; best == nil || attempt <= attempts/2; attempt++ {
		if attempt == attempts {
			budget = 0
		}
		c := *reserved
		if c.index, err = j.selectIndex(ctx, response, paid, costs, budget); err != nil {
			return nil, err
		}
		c.draft = j.draft(c.pinned, slices.Concat(c.verbatim.kept(), c.index.chosen()))
		slack := target - c.size
		if (slack >= 0 || attempt == attempts) && (best == nil || c.size > best.size) {
			best = &c
		}
		isFull := slices.ContainsFunc(c.index.Decisions, func(d condense.Decision) bool { return d.Reason == condense.DidNotFit })
		if best != nil && (target-best.size <= closeEnough*target || !isFull) {
			break
		}
		// Aim a little lower each time, so that the search ends below the target.
		budget = min(budget, c.index.Cost) + slack - float64(attempt*attempt)*closeEnough*target/3
	}
	return best, nil
}

// chosen returns the atoms that a round keeps beyond its supports.
func (r *round) chosen() []int {
	var chosen []int
	for _, item := range r.Kept {
		if r.Decisions[item].Reason != condense.Support {
			chosen = append(chosen, r.offered[item])
		}
	}
	return chosen
}

// selectIndex runs the selector once. What is paid for already is a free support.
func (j *job) selectIndex(ctx context.Context, response *condense.Response, paid []bool, costs []float64, budget float64) (*round, error) {
	opts := condense.Options{
		Selector: j.cfg.Parts.Selector, Budget: max(budget, 0), Threshold: j.cfg.Threshold(), MinKeep: j.cfg.MinKeep,
		CountSupports: j.cfg.Structure == Reference,
	}
	if opts.Selector == nil {
		var err error
		if opts.Selector, err = condense.ByName(j.cfg.SelectorName()); err != nil {
			return nil, err
		}
	}
	tierOf := [atoms.NumTiers]int{}
	if j.cfg.Structure != Reference && !j.focused && budget > 0 {
		for k, t := range tierShares {
			opts.Caps, tierOf[t.tier] = append(opts.Caps, min(1, t.share*j.index/budget)), k
		}
	}
	tierOf[atoms.TierOpen] = len(opts.Caps)
	r := &round{name: "index", response: response, offered: make([]int, 0, len(costs))}
	items := make([]condense.Item, 0, len(costs))
	for i := range j.set.Atoms {
		a := &j.set.Atoms[i]
		item := condense.Item{Node: i, Terms: j.set.Requires[i], Cost: costs[i], Tier: tierOf[a.Tier]}
		switch {
		case paid[i]:
			item.Cost, item.Terms, item.Support = 0, nil, true
		case a.Dependent || a.Kind == atoms.Verbatim:
			continue
		}
		items, r.offered = append(items, item), append(r.offered, i)
	}
	var err error
	r.Selection, err = response.Select(ctx, items, opts)
	return r, err
}
