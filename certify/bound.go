package certify

import (
	"container/heap"
	"math"
	"slices"
	"sync"
)

// hasDiminishingReturns reports whether the value of a kept set is known to be
// submodular, which the optimality bound needs.
//
// Coverage and facility location are so by definition. So is energy when K has no
// positive entry off its diagonal and f ≥ 0: f_Eᵀ K_EE⁻¹ f_E is then a sum of
// non-negative weights over the walks within E, and a pinned set releases those that
// it touches. The variances are such sums over the closed walks.
func hasDiminishingReturns(rule Rule, e Equilibrium) bool {
	switch rule {
	case Coverage, Facility:
		return true
	case Energy:
		return !slices.ContainsFunc(e.F, func(f float64) bool { return f < 0 }) && isSpringsOnly(e)
	case Variance:
		return isSpringsOnly(e)
	}
	return false
}

func isSpringsOnly(e Equilibrium) bool {
	springsOnly := true
	eachEntry(e.K, func(i, j int, v float64) { springsOnly = springsOnly && (i == j || v <= 0) })
	return springsOnly
}

// optimalityBound returns the value of the picks over the least [Ceiling].
func (r *replay) optimalityBound(u []float64) float64 {
	var least float64
	if r.Rule.isReported() {
		ceiling := r.newCeiling()
		ceiling.Survey(r.value, func(i int) float64 { return r.final[i] })
		least = ceiling.Least()
		if r.Ceiling > 0 {
			least = min(least, r.Ceiling)
		}
	} else {
		var order []int
		for _, pick := range r.Picks[r.supports:] {
			order = append(order, pick.Item)
		}
		ofTrial := math.Inf(1)
		var beside sync.WaitGroup
		if len(r.Trial) > 0 {
			beside.Go(func() { ofTrial = r.ceilingAlong(r.Trial, u) })
		}
		least = r.ceilingAlong(order, u)
		beside.Wait()
		least = min(least, ofTrial)
	}
	if r.value >= 0 && !exceeds(least, r.value) {
		return 1
	}
	return fraction(max(r.value, 0), max(least, math.SmallestNonzeroFloat64))
}

func (r *replay) newCeiling() *Ceiling {
	return NewCeiling(r.Budget-r.supportCost, len(r.Items), func(i int) float64 { return r.Items[i].Cost })
}

// ceilingAlong takes the supports and then the items in order, and returns the least
// ceiling of the prefixes.
func (r *replay) ceilingAlong(order []int, u []float64) float64 {
	scores, ceiling := r.objective(u), r.newCeiling()
	for _, pick := range r.Picks[:r.supports] {
		scores.take(pick.Item)
	}
	value := 0.0
	for _, i := range order {
		ceiling.Step(value, scores.score)
		value += scores.score(i) * r.Items[i].Cost
		scores.take(i)
		// What a kept item still scores is its negative worth, which the best set need not pay.
		value -= scores.score(i) * r.Items[i].Cost
	}
	ceiling.Survey(value, scores.score)
	return ceiling.Least()
}

// A Ceiling bounds the value of the best set within a capacity, for a value whose
// gains only fall as the set grows.
//
// For any set S and the best set T, value(T) ≤ value(S ∪ T), which is at most
// value(S) plus the gains of T's items over S, each taken alone. Those items fit the
// capacity, so their gains are at most a fractional knapsack's. A Ceiling keeps the
// least such bound over the prefixes of a selection.
type Ceiling struct {
	capacity float64
	offers   offers
	surveyed bool
	packed   int // the items in the last knapsack
	skips    int // the calls of Step before the next survey
	least    float64
}

// NewCeiling returns a ceiling for the given number of items.
func NewCeiling(capacity float64, items int, cost func(i int) float64) *Ceiling {
	c := &Ceiling{capacity: capacity, offers: make(offers, 0, items), least: math.Inf(1)}
	for i := range items {
		if cost := cost(i); cost > 0 && !exceeds(cost, capacity) {
			c.offers = append(c.offers, offer{item: i, cost: cost})
		}
	}
	return c
}

// Least returns the least bound so far.
func (c *Ceiling) Least() float64 { return c.least }

// Step is called before each pick. It surveys every prefix while a knapsack holds at most
// 64 items. Past that it surveys about 16 in all, so that a long selection is not quadratic.
func (c *Ceiling) Step(value float64, score func(i int) float64) {
	const fewItems, surveys = 64, 16
	if c.skips > 0 {
		c.skips--
		return
	}
	c.Survey(value, score)
	if c.packed > fewItems {
		c.skips = c.packed / surveys
	}
}

// Survey takes the bound of a set, given its value and each item's gain over it for
// each unit of cost. The set must contain those of the earlier surveys.
func (c *Ceiling) Survey(value float64, score func(i int) float64) {
	if !c.surveyed {
		for p := range c.offers {
			c.offers[p].score = score(c.offers[p].item)
		}
		heap.Init(&c.offers)
		c.surveyed = true
	}
	// An old score is an upper bound, so an offer that is still on top once it is
	// scored again is the best. Those that are packed wait past the end of the heap.
	count := len(c.offers)
	for room := c.capacity; room > 0 && len(c.offers) > 0 && value < c.least; {
		top := c.offers[0]
		if present := score(top.item); present < top.score {
			c.offers[0].score = present
			heap.Fix(&c.offers, 0)
			continue
		}
		if !(top.score > 0) {
			break
		}
		heap.Pop(&c.offers)
		value += top.score * min(top.cost, room)
		room -= top.cost
	}
	c.packed = count - len(c.offers)
	for len(c.offers) < count {
		heap.Push(&c.offers, nil)
	}
	c.least = min(c.least, value)
}

type offer struct {
	item        int
	score, cost float64
}

// offers is a heap with the best score on top. Pop leaves its offer just past the
// end, and Push takes that one back, so neither allocates.
type offers []offer

func (h offers) Len() int           { return len(h) }
func (h offers) Less(i, j int) bool { return h[i].score > h[j].score }
func (h offers) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *offers) Push(any)          { *h = (*h)[:len(*h)+1] }

func (h *offers) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
