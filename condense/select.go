package condense

import (
	"context"
	"math"
)

// fitSlack lets costs that add up to a limit fit it despite rounding.
const fitSlack = 1 + 1e-12

// Select chooses among items. It keeps the supports, and then fills each tier
// with its best items first. An item that does not fit is passed over, and
// smaller ones are still tried. The result depends only on the arguments.
//
// If the supports alone cost more than the budget, the error is a [*BudgetError].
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
	scorer, err := opts.Selector.Start(ctx, r, items)
	if err != nil {
		return nil, err
	}
	g := &greedy{
		Selection: &Selection{Decisions: make([]Decision, len(items)), Items: items, Options: opts},
		scorer:    scorer,
	}
	g.witness, _ = scorer.(witness)
	members, err := g.takeSupports(ctx, r)
	if err != nil {
		return nil, err
	}
	shares := 0.0
	for t, share := range opts.Caps {
		shares += share
		limit := min(g.room, shares*min(opts.Budget, Unlimited))
		if err := g.fill(ctx, g.tier(t, limit, members[t])); err != nil {
			return nil, err
		}
	}
	if err := g.fill(ctx, g.openTier()); err != nil {
		return nil, err
	}
	return g.finish()
}

// greedy is a selection under way.
type greedy struct {
	*Selection
	scorer Scorer

	taken        int
	supports     int
	supportScore float64 // the highest
	room         float64 // the budget less the supports
	spent        float64 // of room
}

// A tier is one round of the selection.
type tier struct {
	index      int
	candidates []candidate
	limit      float64 // on what this tier and the earlier ones spend
	cutOff     float64
	owed       int // picks still due to MinKeep
}

func (t *tier) accepts(score float64) bool { return score > 0 && score >= t.cutOff }

// takeSupports keeps the supports, and returns the other members of each capped
// tier.
func (g *greedy) takeSupports(ctx context.Context, r *Response) ([][]int32, error) {
	members := make([][]int32, len(g.Options.Caps))
	for i := range g.Items {
		item := &g.Items[i]
		if !r.isSupport(item) {
			if item.Tier < len(members) {
				members[item.Tier] = append(members[item.Tier], int32(i))
			}
			continue
		}
		score := g.scorer.Score(i)
		g.supports++
		g.supportScore = max(g.supportScore, score)
		if err := g.take(ctx, i, Decision{Score: score, Tier: item.Tier, Reason: Support}); err != nil {
			return nil, err
		}
	}
	if g.Cost > g.Options.Budget*fitSlack {
		return nil, &BudgetError{SupportCost: g.Cost, Budget: g.Options.Budget}
	}
	g.room = max(g.Options.Budget-g.Cost, 0)
	return members, nil
}

func (g *greedy) tier(index int, limit float64, members []int32) *tier {
	t := &tier{index: index, limit: limit * fitSlack, candidates: make([]candidate, len(members))}
	for p, i := range members {
		t.candidates[p] = candidate{score: g.scorer.Score(int(i)), item: i}
	}
	return t
}

func (g *greedy) openTier() *tier {
	rest := make([]int32, 0, len(g.Items)-g.taken)
	for i := range g.Decisions {
		if !g.Decisions[i].Kept() {
			rest = append(rest, int32(i))
		}
	}
	t := g.tier(len(g.Options.Caps), g.room, rest)
	first := 0.0
	t.owed = g.Options.MinKeep
	if g.Options.CountSupports {
		first, t.owed = g.supportScore, t.owed-g.supports
	}
	for _, c := range t.candidates {
		if c.score > first {
			first = c.score
		}
	}
	t.cutOff = g.Options.Threshold * first
	g.CutOff = t.cutOff
	return t
}

// fill takes the best candidate of t that fits, for as long as it is good enough.
func (g *greedy) fill(ctx context.Context, t *tier) error {
	// An item that does not fit now never will, so it leaves the search for good.
	rescore := func(i int32) (score float64, fits bool) {
		if g.spent+g.Items[i].Cost > t.limit {
			return 0, false
		}
		return g.scorer.Score(int(i)), true
	}
	search := newSearch(t.candidates, rescore, g.scorer.Diminishing())
	for ; ; t.owed-- {
		if err := ctx.Err(); err != nil {
			return err
		}
		floor := max(t.cutOff, math.SmallestNonzeroFloat64)
		if t.owed > 0 {
			floor = 0
		}
		best, ok := search.best(floor)
		if !ok {
			return nil
		}
		decision := Decision{Score: best.score, Tier: t.index, Reason: Chosen}
		if !t.accepts(best.score) {
			decision.Reason = MinKeep
		}
		g.spent += g.Items[best.item].Cost
		if err := g.take(ctx, int(best.item), decision); err != nil {
			return err
		}
	}
}

func (g *greedy) take(ctx context.Context, i int, d Decision) error {
	g.taken++
	g.Cost += g.Items[i].Cost
	d.Order = g.taken
	g.Decisions[i] = d
	return g.scorer.Keep(ctx, i)
}

// finish gives the dropped items their final scores and reasons.
func (g *greedy) finish() (*Selection, error) {
	open := tier{cutOff: g.CutOff}
	g.Kept = make([]int, 0, g.taken)
	for i := range g.Decisions {
		d := &g.Decisions[i]
		if d.Kept() {
			g.Kept = append(g.Kept, i)
		} else {
			d.Score, d.Tier = g.scorer.Score(i), g.Items[i].Tier
			if open.accepts(d.Score) {
				d.Reason = DidNotFit
			}
		}
		if !(0 <= d.Score && d.Score <= math.MaxFloat64) {
			return nil, invalid("item %d scores %v", i, d.Score)
		}
	}
	return g.Selection, nil
}
