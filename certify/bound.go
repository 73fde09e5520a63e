package certify

import (
	"container/heap"
	"slices"
)

// hasDiminishingReturns reports whether the value of a kept set is known to be
// monotone and submodular, which the optimality bound needs.
//
// Coverage is so by definition. So is energy when K has no positive entry off its
// diagonal and f ≥ 0: f_Eᵀ K_EE⁻¹ f_E is then a sum of non-negative weights over
// the walks within E, and a pinned set releases those that it touches.
func hasDiminishingReturns(rule Rule, e Equilibrium) bool {
	if rule != Coverage && rule != Energy || slices.ContainsFunc(e.F, func(f float64) bool { return f < 0 }) {
		return false
	}
	springsOnly := true
	if rule == Energy {
		eachEntry(e.K, func(i, j int, v float64) { springsOnly = springsOnly && (i == j || v <= 0) })
	}
	return springsOnly
}

// optimalityBound returns value / (value + knapsack).
//
// For the kept set S and the best set T, value(T) ≤ value(S ∪ T), which is at most
// value(S) plus the gains of T's items over S, each taken alone. Those items
// fit the budget, so their gains are at most a fractional knapsack's.
func (r *replay) optimalityBound() float64 {
	capacity := r.Budget - r.supportCost
	rest := make(offers, 0, len(r.Items))
	for i, score := range r.final {
		if cost := r.Items[i].Cost; score > 0 && !exceeds(cost, capacity) {
			rest = append(rest, offer{score, cost})
		}
	}
	heap.Init(&rest)
	best := r.value
	for capacity > 0 && len(rest) > 0 {
		o := heap.Pop(&rest).(offer)
		best += o.score * min(o.cost, capacity)
		capacity -= o.cost
	}
	return fraction(r.value, best)
}

type offer struct{ score, cost float64 }

// offers is a heap with the best score on top. Most are never reached, so a heap
// is cheaper than a sort.
type offers []offer

func (h offers) Len() int           { return len(h) }
func (h offers) Less(i, j int) bool { return h[i].score > h[j].score }
func (h offers) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *offers) Push(x any)        { *h = append(*h, x.(offer)) }

func (h *offers) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
