package pipeline

import (
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
)

// tierShares are the shares that the tiers are sure of, of what the supports leave, in the order
// in which they are filled. What a tier leaves passes on. They are set for the reader, who wants
// the work at hand whole and every turn told, more than the loads alone would give.
var tierShares = []struct {
	tier  atoms.Tier
	share float64
}{
	{atoms.TierCommands, 0.04},
	{atoms.TierFiles, 0.02},
	{atoms.TierWritten, 0.04},
	{atoms.TierNow, 0.22},
	{atoms.TierStory, 0.18},
	{atoms.TierUnsaved, 0.15},
	{atoms.TierAhead, 0.35},
}

// roomForTiers is the selector's budget below which the shares shrink with its square: the less room
// there is, the more it matters that each token is spent on what has the most worth.
const roomForTiers = 2400

// fillIndex selects among all the other atoms. They share heads and lead-ins, so their costs
// depend on what is kept. A quick first selection settles the shares; the text is then measured,
// and selected again until it fits.
func (j *job) fillIndex(ctx context.Context, response *condense.Response, reserved *choice) (*choice, error) {
	const attempts, closeEnough = 8, 0.02
	const leftOver = 0.15 // of the names' budget, which the index usually leaves unused
	selector, ranked, err := j.selector(response)
	if err != nil {
		return nil, err
	}
	target := j.target(reserved)
	target = max(reserved.size, target-(1-leftOver)*j.namesBudget(target))
	paid := j.prices.shown(reserved.reservedAtoms())
	room := target - reserved.size
	try := func(response *condense.Response, selector condense.Selector, costs []float64, budget float64) (*choice, error) {
		c := *reserved
		if c.index, err = j.selectIndex(ctx, response, selector, paid, costs, budget); err == nil {
			c.draft = j.draft(c.pinned, slices.Concat(c.verbatim.kept(), c.index.chosen()))
		}
		return &c, err
	}
	quick, err := try(ranked, condense.Coverage{}, j.prices.shared(paid, nil), 1.3*room)
	if err != nil {
		return nil, err
	}
	costs, priced := j.prices.shared(paid, quick.index.chosen()), 0.0
	for _, atom := range quick.index.chosen() {
		priced += costs[atom]
	}
	const repriced = 0.92 // the selector keeps other atoms than the quick one, which share less than these costs assume
	budget := repriced * room * (priced + 1) / (quick.size - reserved.size + 1)
	var best *choice
	var under, over trial
	for attempt := 1; best == nil || attempt <= attempts/2; attempt++ {
		if attempt == attempts {
			budget = 0
		}
		c, err := try(response, selector, costs, budget)
		if err != nil {
			return nil, err
		}
		if (c.size <= target || attempt == attempts) && (best == nil || c.size > best.size) {
			best = c
		}
		isFull := slices.ContainsFunc(c.index.Decisions, func(d condense.Decision) bool { return d.Reason == condense.DidNotFit })
		if best != nil && (target-best.size <= closeEnough*room || !isFull) {
			break
		}
		if added := c.size - reserved.size; c.size > target {
			over = trial{c.index.Cost, added}
		} else {
			under = trial{budget, added}
		}
		// Aim a little lower each time, so that the search ends below the target.
		budget = budgetFor(room*(1-float64(attempt)*closeEnough/2), under, over)
	}
	return best, nil
}

// A trial is a selector's budget, and the size that came of it beyond what was reserved.
type trial struct{ budget, size float64 }

// budgetFor returns the budget for a size, from the latest trials that fell under it and over it.
// One of them may be zero.
func budgetFor(size float64, under, over trial) float64 {
	const growth = 0.8 // the size goes with this power of the budget, since further atoms share more
	switch {
	case under.budget > 0 && over.size > 0:
		return under.budget + (over.budget-under.budget)*(size-under.size)/(over.size-under.size)
	case over.size > 0:
		return over.budget * math.Pow(size/over.size, 1/growth)
	case under.size > 0:
		return under.budget * math.Pow(size/under.size, 1/growth)
	}
	return 2 * under.budget
}

// selector returns the selector, and a response whose displacements are what it takes each atom to be worth.
func (j *job) selector(response *condense.Response) (condense.Selector, *condense.Response, error) {
	const tolerance = 0.05 // of the novelty field; the loads are far less sure
	switch name := j.cfg.SelectorName(); name {
	case ownPart:
		return j.cfg.Parts.Selector, response, nil
	case "novelty":
		worth := Worth(response)
		ranked, err := condense.Uncoupled(worth)
		return condense.Novelty{Worth: worth, Tolerance: tolerance}, ranked, err
	default:
		selector, err := condense.ByName(name)
		return selector, response, err
	}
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
func (j *job) selectIndex(ctx context.Context, response *condense.Response, selector condense.Selector, paid []bool, costs []float64, budget float64) (*round, error) {
	opts := condense.Options{
		Selector: selector, Budget: max(budget, 0), Threshold: j.cfg.Threshold(), MinKeep: j.cfg.MinKeep,
		CountSupports: j.cfg.Structure == Reference,
	}
	tierOf := [atoms.NumTiers]int{}
	if j.cfg.Structure != Reference && !j.focused {
		ampleness := min(1, opts.Budget/roomForTiers)
		for k, t := range tierShares {
			opts.Caps, tierOf[t.tier] = append(opts.Caps, t.share*ampleness*ampleness), k
		}
	}
	tierOf[atoms.TierOpen] = len(opts.Caps)
	unaffordable := unaffordableSupports(response, paid, costs, opts.Budget)
	r := &round{name: "index", response: response, offered: make([]int, 0, len(costs))}
	items := make([]condense.Item, 0, len(costs))
	for i := range j.set.Atoms {
		a := &j.set.Atoms[i]
		item := condense.Item{Node: i, Terms: j.set.Requires[i], Cost: costs[i], Tier: tierOf[a.Tier]}
		if a.Spare {
			item.Tier = tierOf[atoms.TierOpen]
		}
		switch {
		case paid[i]:
			item.Cost, item.Terms, item.Support = 0, nil, true
		case a.Dependent || a.Kind == atoms.Verbatim || slices.Contains(unaffordable, i):
			continue
		}
		items, r.offered = append(items, item), append(r.offered, i)
	}
	// The first support carries all the others, so that the field settles once, not for each.
	if first := slices.IndexFunc(items, func(item condense.Item) bool { return item.Support }); first >= 0 {
		for _, item := range items[first+1:] {
			if item.Support {
				items[first].Terms = append(items[first].Terms, item.Node)
			}
		}
	}
	var err error
	r.Selection, err = response.Select(ctx, items, opts)
	return r, err
}

// unaffordableSupports returns the atoms that a structure pins beyond those that are paid for, if
// together they exceed the budget. A selection would have to keep them.
func unaffordableSupports(response *condense.Response, paid []bool, costs []float64, budget float64) []int {
	var pinned []int
	for _, support := range response.System.Supports {
		if node := support.Node; node < len(costs) && !paid[node] {
			pinned, budget = append(pinned, node), budget-costs[node]
		}
	}
	if budget >= 0 {
		return nil
	}
	return pinned
}
