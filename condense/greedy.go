package condense

import (
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/certify"
)

// fitSlack lets costs that add up to a limit fit it despite rounding.
const fitSlack = 1 + 1e-12

// greedy is one pass of a selection.
type greedy struct {
	*Selection
	scorer Scorer
	valuer valuer           // the scorer, or nil
	survey *certify.Ceiling // nil unless the scorer is a surveyed one

	taken        int
	supports     int
	supportScore float64 // the highest
	room         float64 // the budget less the supports
	spent        float64 // of room

	open      []int   // the picks of the open tier
	openRoom  float64 // what that tier may spend
	openValue float64
	shortfall int      // of the open tier from MinKeep
	single    struct { // the open tier's most valuable item
		item int
		gain float64
	}
}

// A valuer is a scorer whose scores are gains in an objective, for each unit of cost.
type valuer interface {
	// gained returns what the last Keep added to the objective.
	gained() float64
}

// lastGain makes a scorer that embeds it a valuer.
type lastGain float64

func (g lastGain) gained() float64 { return float64(g) }

// A surveyed scorer has scores that package certify cannot compute, so the ceiling
// of the optimality bound is taken as the selection goes.
type surveyed interface {
	// boundsGains reports that no score is below the true gain, and that gains only fall.
	boundsGains() bool
}

// runGreedy makes one pass. The open tier takes the preferred items before any other.
func (r *Response) runGreedy(ctx context.Context, items []Item, opts Options, preferred []int) (*greedy, error) {
	scorer, err := opts.Selector.Start(ctx, r, items)
	if err != nil {
		return nil, err
	}
	g := &greedy{
		Selection: &Selection{Decisions: make([]Decision, len(items)), Items: items, Options: opts},
		scorer:    scorer,
	}
	g.valuer, _ = scorer.(valuer)
	members, err := g.takeSupports(ctx, r)
	if err != nil {
		return nil, err
	}
	if s, ok := scorer.(surveyed); ok && s.boundsGains() {
		g.survey = certify.NewCeiling(g.room, len(items), func(i int) float64 { return items[i].Cost })
	}
	shares := 0.0
	for index, share := range opts.Caps {
		shares += share
		t := &tier{index: index, limit: min(g.room, shares*min(opts.Budget, Unlimited)) * fitSlack}
		if err := g.fill(ctx, t, g.candidates(members[index])); err != nil {
			return nil, err
		}
	}
	if err := g.fillOpenTier(ctx, preferred); err != nil {
		return nil, err
	}
	return g, g.finish()
}

// A tier is one round of the selection.
type tier struct {
	index  int
	limit  float64 // on what this tier and the earlier ones spend
	cutOff float64
	owed   int // picks still due to MinKeep
}

func (t *tier) accepts(score float64) bool { return score > 0 && score >= t.cutOff }

// takeSupports keeps the supports, and returns the other members of each capped
// tier.
func (g *greedy) takeSupports(ctx context.Context, r *Response) ([][]int, error) {
	members := make([][]int, len(g.Options.Caps))
	for i := range g.Items {
		item := &g.Items[i]
		if !r.isSupport(item) {
			if item.Tier < len(members) {
				members[item.Tier] = append(members[item.Tier], i)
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

func (g *greedy) candidates(items []int) []candidate {
	candidates := make([]candidate, len(items))
	for p, i := range items {
		candidates[p] = candidate{score: g.scorer.Score(i), item: int32(i)}
	}
	return candidates
}

func (g *greedy) fillOpenTier(ctx context.Context, preferred []int) error {
	t := &tier{index: len(g.Options.Caps), limit: g.room * fitSlack, owed: g.Options.MinKeep}
	first := 0.0
	if g.Options.CountSupports {
		first = g.supportScore
		t.owed -= g.supports
	}
	rest := make([]candidate, 0, len(g.Items)-g.taken)
	for i := range g.Decisions {
		if g.Decisions[i].Kept() {
			continue
		}
		score := g.scorer.Score(i)
		rest = append(rest, candidate{score: score, item: int32(i)})
		if score > first {
			first = score
		}
	}
	t.cutOff = g.Options.Threshold * first
	g.CutOff = t.cutOff
	g.openRoom = t.limit - g.spent
	g.findSingle(t, rest)

	if len(preferred) > 0 {
		if err := g.fill(ctx, t, g.candidates(preferred)); err != nil {
			return err
		}
		rest = slices.DeleteFunc(rest, func(c candidate) bool { return g.Decisions[c.item].Kept() })
	}
	err := g.fill(ctx, t, rest)
	g.shortfall = max(t.owed, 0)
	return err
}

func (g *greedy) findSingle(t *tier, candidates []candidate) {
	if g.valuer == nil {
		return
	}
	for _, c := range candidates {
		cost := g.Items[c.item].Cost
		if gain := c.score * cost; gain > g.single.gain && cost <= g.openRoom && t.accepts(c.score) {
			g.single.item = int(c.item)
			g.single.gain = gain
		}
	}
}

// fill takes the best candidate that fits t, for as long as it is good enough.
func (g *greedy) fill(ctx context.Context, t *tier, candidates []candidate) error {
	// An item that does not fit now never will, so it leaves the search for good.
	rescore := func(i int32) (score float64, fits bool) {
		if g.spent+g.Items[i].Cost > t.limit {
			return 0, false
		}
		return g.scorer.Score(int(i)), true
	}
	search := newSearch(candidates, rescore, g.scorer.Diminishing())
	for ; ; t.owed-- {
		if err := ctx.Err(); err != nil {
			return err
		}
		floor := max(t.cutOff, math.SmallestNonzeroFloat64)
		if t.owed > 0 {
			floor = -math.MaxFloat64
		}
		best, ok := search.best(floor)
		if !ok {
			return nil
		}
		decision := Decision{Score: best.score, Tier: t.index, Reason: Chosen}
		if !t.accepts(best.score) {
			decision.Reason = MinKeep
		}
		if err := g.choose(ctx, int(best.item), decision); err != nil {
			return err
		}
	}
}

// choose takes an item that is not a support.
func (g *greedy) choose(ctx context.Context, i int, d Decision) error {
	if g.survey != nil {
		g.survey.Step(g.Value, g.scorer.Score)
	}
	if err := g.take(ctx, i, d); err != nil {
		return err
	}
	gain := g.Gains[len(g.Gains)-1]
	g.spent += g.Items[i].Cost
	g.Value += gain
	if d.Tier == len(g.Options.Caps) {
		g.open = append(g.open, i)
		g.openValue += gain
	}
	return nil
}

func (g *greedy) take(ctx context.Context, i int, d Decision) error {
	g.taken++
	g.Cost += g.Items[i].Cost
	d.Order = g.taken
	g.Decisions[i] = d
	if err := g.scorer.Keep(ctx, i); err != nil {
		return err
	}
	gain := d.Score
	if g.valuer != nil {
		gain = g.valuer.gained()
	}
	g.Gains = append(g.Gains, gain)
	if g.Options.OnKeep != nil {
		g.Options.OnKeep(g.Cost)
	}
	return nil
}

// finish gives the dropped items their final scores and reasons.
func (g *greedy) finish() error {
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
		if !isFinite(d.Score) {
			return invalid("item %d scores %v", i, d.Score)
		}
	}
	if g.survey != nil {
		g.survey.Survey(g.Value, g.scorer.Score)
		g.ceiling = g.survey.Least()
	}
	if w, ok := g.scorer.(witness); ok {
		g.evidence = w.testify()
	}
	return nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
