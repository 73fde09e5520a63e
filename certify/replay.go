package certify

import "fmt"

const slack = 1e-9

// exceeds reports whether a is above b ≥ 0 by more than rounding.
func exceeds(a, b float64) bool { return a > b*(1+slack) }

// A replay takes the picks of a selection again, one by one.
type replay struct {
	Selection
	scores objective

	kept    []bool    // by item
	final   []float64 // by item: the score, once all picks are taken
	carried []bool    // by node

	supports     int
	supportCost  float64
	supportScore float64 // the highest
	value        float64 // the gains of the picks other than supports

	tiers     []Tier
	limits    []float64 // by tier: the most that it may spend
	violation string    // the first
}

func (s Selection) replay(u []float64) (*replay, error) {
	if err := s.validate(len(u)); err != nil {
		return nil, err
	}
	r := &replay{
		Selection: s, scores: s.objective(u),
		kept: make([]bool, len(s.Items)), final: make([]float64, len(s.Items)),
		carried: make([]bool, len(u)),
		tiers:   make([]Tier, len(s.Caps)+1), limits: make([]float64, len(s.Caps)+1),
	}
	if !isAmount(norm(u)) {
		r.fail("a displacement is not finite")
		return r, nil
	}
	picks := r.takeSupports(s.Picks)
	var shares, spent float64
	for t := range r.tiers {
		r.limits[t] = max(s.Budget-r.supportCost, 0)
		if t < len(s.Caps) {
			if shares += s.Caps[t]; shares == 0 {
				r.limits[t] = 0 // also of an infinite budget
			} else {
				r.limits[t] = min(r.limits[t], shares*s.Budget)
			}
		}
		picks = r.takeTier(t, picks)
		if spent += r.tiers[t].Spent; exceeds(spent, r.limits[t]) {
			r.failTier(t, "%g is spent, over the limit of %g", spent, r.limits[t])
		}
		r.limits[t] -= spent - r.tiers[t].Spent
	}
	if len(picks) > 0 {
		r.fail("item %d is taken out of turn", picks[0].Item)
	}
	r.checkDropped()
	return r, nil
}

// takeSupports takes the leading supports, and returns the other picks.
func (r *replay) takeSupports(picks []Pick) []Pick {
	for ; len(picks) > 0 && r.Items[picks[0].Item].Support; picks = picks[1:] {
		i := picks[0].Item
		r.supports++
		r.supportCost += r.Items[i].Cost
		r.supportScore = max(r.supportScore, r.scores.score(i))
		r.take(i)
	}
	for i := range r.Items {
		if r.Items[i].Support && !r.kept[i] {
			r.fail("support %d is not kept first", i)
		}
	}
	if exceeds(r.supportCost, r.Budget) {
		r.fail("the supports cost %g, over the budget of %g", r.supportCost, r.Budget)
	}
	return picks
}

// takeTier takes the leading picks of tier t, and returns the others.
func (r *replay) takeTier(t int, picks []Pick) []Pick {
	tier, open := &r.tiers[t], t == len(r.Caps)
	tier.Consistent = true
	if open {
		tier.CutOff = r.cutOff(picks)
	}
	for ; len(picks) > 0 && picks[0].Tier == t; picks = picks[1:] {
		i := picks[0].Item
		score := r.scores.score(i)
		if !open && r.Items[i].Tier != t {
			r.failTier(t, "item %d belongs to tier %d", i, r.Items[i].Tier)
		}
		if forced := open && r.belowMinKeep(); !forced && (!(score > 0) || exceeds(tier.CutOff, score)) {
			r.failTier(t, "item %d is kept with score %g, and the cut-off is %g", i, score, tier.CutOff)
		}
		tier.Kept++
		tier.Spent += r.Items[i].Cost
		if r.Gains != nil && r.Rule.isReported() {
			r.value += r.Gains[len(r.Picks)-len(picks)]
		} else {
			r.value += score * r.Items[i].Cost
		}
		r.take(i)
	}
	return picks
}

func (r *replay) checkDropped() {
	open := len(r.Caps)
	for i := range r.Items {
		if r.kept[i] {
			continue
		}
		r.final[i] = r.scores.score(i)
		if t := r.Items[i].Tier; t != open {
			r.checkUnmet(t, i)
		}
		r.checkUnmet(open, i)
	}
}

// checkUnmet checks that tier t had a reason to drop item i.
func (r *replay) checkUnmet(t, i int) {
	tier, score := &r.tiers[t], r.final[i]
	if tier.Spent+r.Items[i].Cost > r.limits[t] {
		return
	}
	tier.BestUnmet = max(tier.BestUnmet, score)
	if exceeds(score, tier.CutOff) {
		r.failTier(t, "item %d fits and is dropped with score %g, and the cut-off is %g", i, score, tier.CutOff)
	}
	if t == len(r.Caps) && r.belowMinKeep() {
		r.failTier(t, "item %d fits, and fewer than %d items are kept", i, r.MinKeep)
	}
}

func (r *replay) belowMinKeep() bool {
	count := r.tiers[len(r.Caps)].Kept
	if r.CountSupports {
		count += r.supports
	}
	return count < r.MinKeep
}

// cutOff returns that of the open tier, which takes the picks. One that is reported
// must at least fit the first pick's score.
func (r *replay) cutOff(picks []Pick) float64 {
	switch {
	case !r.Rule.isReported() || r.CutOff == nil:
		return r.Threshold * r.firstScore()
	case len(picks) > 0:
		return max(*r.CutOff, r.Threshold*r.Scores[picks[0].Item])
	}
	return min(*r.CutOff, r.Threshold*r.firstScore())
}

// firstScore returns the best score as the open tier starts.
func (r *replay) firstScore() float64 {
	first := 0.0
	if r.CountSupports {
		first = r.supportScore
	}
	for i, kept := range r.kept {
		if !kept {
			first = max(first, r.scores.score(i))
		}
	}
	return first
}

func (r *replay) take(i int) {
	if r.kept[i] {
		r.fail("item %d is kept twice", i)
	}
	r.kept[i] = true
	for _, node := range r.Items[i].nodes() {
		r.carried[node] = true
	}
	if violation := r.scores.take(i); violation != "" {
		r.fail("after item %d, %s", i, violation)
	}
}

func (r *replay) failTier(t int, format string, args ...any) {
	r.tiers[t].Consistent = false
	r.fail("tier %d: "+format, append([]any{t}, args...)...)
}

func (r *replay) fail(format string, args ...any) {
	if r.violation == "" {
		r.violation = fmt.Sprintf(format, args...)
	}
}
