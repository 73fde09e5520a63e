package passages

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// A Model holds the weights of a selection.
type Model struct {
	// Reach, from 0 to 10, is the distance over which a match fades to 1/e, as a
	// share of the budget. Use 0 for passages whose order means nothing.
	Reach float64
	// Lead, from 0 to 10, is how far ahead half of a match's load is put, as a share
	// of the reach: a subject is named first, and discussed after.
	Lead float64
	// Direct, from 0 to 1000, weighs a passage's own share of the query against the
	// peak of the chain's response.
	Direct float64
}

// DefaultModel returns the weights measured by benchmarks/qmsum.
func DefaultModel() Model { return Model{Reach: 0.4, Lead: 0.5, Direct: 12} }

// Validate reports a weight that is out of range.
func (m Model) Validate() error {
	for _, weight := range []struct {
		name        string
		value, most float64
	}{{"reach", m.Reach, 10}, {"lead", m.Lead, 10}, {"direct", m.Direct, 1000}} {
		if !(0 <= weight.value && weight.value <= weight.most) {
			return fmt.Errorf("%s is %v, not between 0 and %v", weight.name, weight.value, weight.most)
		}
	}
	return nil
}

// Select returns, in ascending order, the passages that best answer the query and
// whose [Index.Costs] add up to at most the budget.
func (ix *Index) Select(ctx context.Context, query string, budget float64, m Model) ([]int, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	if !(budget > 0) {
		return nil, fmt.Errorf("the budget is %v, not positive", budget)
	}
	match := ix.match(query)
	if match.peak() == 0 {
		return nil, ErrNoMatch
	}
	budget = min(budget, floats.Sum(ix.costs))
	scores, err := ix.spread(ctx, match.bm25, budget, m)
	if err != nil {
		return nil, err
	}
	for i, s := range match.share {
		// The cube leaves little to a partial match. The root favours the passages that
		// take little from the rest, and is 1 for a fiftieth of the budget.
		scores[i] += m.Direct * s * s * s * math.Sqrt(budget/50/ix.costs[i])
	}
	ix.deferCopies(scores, match.share)
	return ix.Top(ctx, scores, budget)
}

// deferCopies puts the later copies of each good match behind all other passages,
// as they say nothing new. Those of a poor one, such as "Yes.", are part of
// whatever discussion they stand in.
func (ix *Index) deferCopies(scores, shares []float64) {
	const behind = 1e-30
	good := slices.Max(shares) / 2
	for i, original := range ix.originals {
		if original != i && shares[i] >= good {
			scores[i] *= behind
		}
	}
}

// Top returns, in ascending order, the passages of highest positive score that fit
// the budget. One that does not fit is passed over.
func (ix *Index) Top(ctx context.Context, scores []float64, budget float64) ([]int, error) {
	if len(scores) != len(ix.costs) {
		return nil, fmt.Errorf("%d scores for %d passages", len(scores), len(ix.costs))
	}
	response, err := condense.Uncoupled(scores)
	if err != nil {
		return nil, err
	}
	items := response.Nodes()
	for i := range items {
		if items[i].Cost = ix.costs[i]; scores[i] < 0 {
			items[i].Node = condense.NoNode // Threshold would go by the magnitude
		}
	}
	selection, err := response.Select(ctx, items, condense.Options{Selector: condense.Threshold{}, Budget: budget})
	if err != nil {
		return nil, err
	}
	return selection.Kept, nil
}

// spread returns the response of the chain to the squared scores, with its peak
// at 1. Copies share one load, and a longer passage gets back some of what BM25
// takes from it.
//
// The chain is an elastic bar on a foundation, in which a passage of length l has
// the ground spring l and the stiffness reach²/l. Its length is the mean of its
// size in tokens and in passages, so that the average is 1.
func (ix *Index) spread(ctx context.Context, scores []float64, budget float64, m Model) ([]float64, error) {
	n := len(scores)
	meanCost := floats.Sum(ix.costs) / float64(n)
	length := func(i int) float64 { return (1 + ix.costs[i]/meanCost) / 2 }
	reach := m.Reach * budget / meanCost
	lead := int(math.Ceil(m.Lead * reach))

	chain := fem.New(n)
	chain.Reserve(0, n-1)
	for i, copies := range ix.copies() {
		load := scores[i] * scores[i] * math.Cbrt(length(i)) / copies
		chain.Ground(i, length(i))
		chain.Load(i, load)
		chain.Load(min(i+lead, n-1), load)
		if i > 0 {
			chain.Spring(i-1, i, reach*reach/((length(i-1)+length(i))/2))
		}
	}
	sys, err := chain.Assemble()
	if err != nil {
		return nil, err
	}
	// A chain factors without fill, and an iteration would need about reach steps.
	response, err := condense.Solve(ctx, sys, kkt.Sparse{})
	if err != nil {
		return nil, err
	}
	floats.Scale(1/floats.Max(response.U), response.U)
	return response.U, nil
}
