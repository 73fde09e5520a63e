package condense

import (
	"context"
	"math"
	"slices"
)

// Energy chooses master nodes: it minimises the strain energy f_Eᵀ K_EE⁻¹ f_E that
// is left in the eliminated part, which is what a reduced model fails to see. With
// G = K_EE⁻¹ and v = G f, pinning node a releases vₐ²/Gₐₐ, and an item's score is that
// divided by its cost. Terms are ignored. K must be positive definite once the
// supports are pinned.
//
// Each pick takes one solve with the response's solver, on the connected piece that
// the node is in. The diagonal of G comes from a sparse factorization, unless that
// solver is not a direct one and K is made of springs on over 2,048 nodes. Then
// a lower bound stands in for Gₐₐ and nothing is factored: scores are upper bounds,
// while [Selection.Gains] stay exact and the optimality bound stays true.
type Energy struct{}

type energy struct {
	lastGain
	*inverse
	items       []Item
	load, v     []float64
	releases    []float64 // by node: vₐ²/Gₐₐ, or a bound on it
	diminishing bool
}

// Start implements [Selector].
func (Energy) Start(ctx context.Context, r *Response, items []Item) (Scorer, error) {
	g, err := newInverse(ctx, r)
	if err != nil {
		return nil, err
	}
	e := &energy{inverse: g, items: items, load: r.System.Load, v: slices.Clone(r.U), releases: slices.Repeat([]float64{math.Inf(1)}, len(r.U))}
	e.diminishing = g.net.springsOnly && slices.Min(r.System.Load) >= 0
	if len(r.System.Supports) > 0 { // they may have been moved, and v has them at 0
		solution, err := g.whole.Solve(ctx, r.System.Load, nil)
		if err != nil {
			return nil, err
		}
		e.v = solution.U
	}
	for _, p := range g.pieces {
		e.rescore(p.nodes)
	}
	return e, nil
}

// rescore finds what each node of a piece would release.
//
// Without the true diagonal, it uses Gₐₐ ≥ xₐ²/xᵀKx for the best x made of eₐ and v. That
// is 1/Kₐₐ plus a term that keeps a node from promising more than its piece holds.
func (e *energy) rescore(nodes []int) {
	held := 0.0
	for _, a := range nodes {
		held += e.load[a] * e.v[a]
	}
	for _, a := range nodes {
		if !e.isFree(a) {
			e.releases[a] = 0
			continue
		}
		flexibility := e.diagonal[a]
		own := e.load[a] * flexibility
		if rest := held - e.load[a]*own; !e.exact && rest > roundOff*held {
			flexibility += (e.v[a] - own) * (e.v[a] - own) / rest
		}
		if release := e.v[a] * e.v[a] / flexibility; release < e.releases[a] || !e.diminishing {
			e.releases[a] = release
		}
	}
}

func (e *energy) Score(i int) float64 {
	a := e.items[i].Node
	if a == NoNode {
		return 0
	}
	return perCost(e.releases[a], e.items[i].Cost)
}

func (e *energy) Keep(ctx context.Context, i int) error {
	a := e.items[i].Node
	e.lastGain = 0
	if !e.isFree(a) {
		return nil
	}
	u, err := e.pin(ctx, a)
	if err != nil {
		return err
	}
	reaction := e.v[a] / u.pivot
	e.lastGain = lastGain(e.v[a] * reaction)
	for q, c := range u.column {
		e.v[u.nodes[q]] -= reaction * c
	}
	e.rescore(u.nodes)
	return nil
}

// Diminishing is false if a negative load or spring can raise a score.
func (e *energy) Diminishing() bool { return e.diminishing }

func (e *energy) boundsGains() bool { return e.diminishing }
