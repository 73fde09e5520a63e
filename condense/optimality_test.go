package condense_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// strainEnergy returns f_Eᵀ K_EE⁻¹ f_E by dense algebra.
func strainEnergy(t *testing.T, sys *fem.System, pinned []int) float64 {
	k, f := sys.K.ToDense(), mat.NewVecDense(len(sys.Load), slices.Clone(sys.Load))
	for _, node := range pinned {
		k.SetRow(node, make([]float64, f.Len()))
		k.Set(node, node, 1)
		f.SetVec(node, 0)
	}
	var v mat.VecDense
	if err := v.SolveVec(k, f); err != nil {
		t.Fatal(err)
	}
	return mat.Dot(f, &v)
}

// The sizes go past the point at which the selector factors afresh.
func TestEnergyScoresAreTheEnergyReleased(t *testing.T) {
	const n = 90
	s := randomStructure(rand.New(rand.NewPCG(1, 1)), n, -1)
	s.Support(3, 2)
	sys := must(s.Assemble())(t)
	for _, name := range kkt.Names() {
		response := must(condense.Solve(t.Context(), sys, must(kkt.ByName(name))(t)))(t)
		selection := must(response.Select(t.Context(), response.Nodes(), options{Selector: condense.Energy{}, Budget: 75}))(t)
		left, released := strainEnergy(t, sys, selection.Kept), 0.0
		for node, d := range selection.Decisions {
			if d.Kept() {
				released += d.Score
			} else if want := left - strainEnergy(t, sys, append(slices.Clone(selection.Kept), node)); math.Abs(d.Score-want) > 1e-8 {
				t.Errorf("%s: node %d scores %v, want %v", name, node, d.Score, want)
			}
		}
		if want := strainEnergy(t, sys, []int{3}) - left; math.Abs(released-want) > 1e-8*want {
			t.Errorf("%s: the scores add up to %v, want %v", name, released, want)
		}
	}
}

// totalVariance returns the trace of K_EE⁻¹ by dense algebra.
func totalVariance(t *testing.T, sys *fem.System, pinned []int) float64 {
	k := sys.K.ToDense()
	for _, node := range pinned {
		k.SetRow(node, make([]float64, len(sys.Load)))
		k.Set(node, node, 1)
	}
	if err := k.Inverse(k); err != nil {
		t.Fatal(err)
	}
	return mat.Trace(k) - float64(len(pinned))
}

func served(similarity mat.Matrix, nodes []int) (sum float64) {
	_, clients := similarity.Dims()
	for client := range clients {
		best := 0.0
		for _, node := range nodes {
			best = max(best, similarity.At(node, client))
		}
		sum += best
	}
	return sum
}

// A smallProblem can be solved by trying every set. Item 0 is a support.
type smallProblem struct {
	response *condense.Response
	selector condense.Selector
	items    []item
	value    func(kept []int) float64
}

func newSmallProblem(t *testing.T, rng *rand.Rand, kind int) smallProblem {
	const nodes, count = 8, 9
	p := smallProblem{response: solve(t, randomStructure(rng, nodes, 0)), items: randomItems(rng, count, nodes, 1)}
	p.items[0].Support = true
	sys := p.response.System
	nodesOf := func(kept []int) []int { return (&condense.Selection{Kept: kept, Items: p.items}).Nodes() }
	switch kind % 5 {
	case 0:
		p.value = func(kept []int) float64 { return covered(p.response.U, p.items, kept) }
	case 1:
		p.selector = condense.Energy{}
		p.value = func(kept []int) float64 { return -strainEnergy(t, sys, nodesOf(kept)) }
	case 2:
		p.selector = &condense.Variance{}
		p.value = func(kept []int) float64 { return -totalVariance(t, sys, nodesOf(kept)) }
	case 3:
		p.selector = &condense.Facility{}
		similarity := condense.Similarities(sys.K, sys.Load)
		p.value = func(kept []int) float64 { return served(similarity, nodesOf(kept)) }
	case 4:
		scores := slices.Clone(sys.Load)
		scores[0], scores[1] = -scores[0]/4, -scores[1]
		p.response = must(condense.Uncoupled(scores))(t)
		p.value = func(kept []int) float64 { return covered(scores, p.items, kept) }
	}
	return p
}

// best returns the most that a set within the budget, and one item alone, add to the support.
func (p smallProblem) best(budget float64) (set, single float64) {
	base := p.value([]int{0})
	for members := 1; members < 1<<len(p.items); members += 2 {
		var kept []int
		cost := 0.0
		for i := range p.items {
			if members>>i&1 == 1 {
				kept, cost = append(kept, i), cost+p.items[i].Cost
			}
		}
		if cost <= budget {
			value := p.value(kept) - base
			set = max(set, value)
			if len(kept) == 2 {
				single = max(single, value)
			}
		}
	}
	return set, single
}

func TestOptimalityBoundHoldsAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	shortfalls := 0
	for trial := range 600 {
		p := newSmallProblem(t, rng, trial)
		opts := options{Selector: p.selector, Budget: float64(4 + rng.IntN(4))}
		unitCosts, tiered := trial%3 == 1, trial%3 == 2
		for i := range p.items {
			if unitCosts {
				p.items[i].Cost = 1
			}
			if tiered {
				p.items[i].Tier = rng.IntN(2)
				opts.Caps, opts.Threshold = []float64{0.3}, 0.5*rng.Float64()
			}
		}
		selection := must(p.response.Select(t.Context(), p.items, opts))(t)
		certificate := must(p.response.Certify(t.Context(), selection))(t)
		if err := certificate.Err(); err != nil {
			t.Fatalf("trial %d: %v", trial, err)
		}
		value, bound := p.value(selection.Kept)-p.value([]int{0}), *certificate.OptimalityBound
		best, single := p.best(opts.Budget)
		switch {
		case math.Abs(value-selection.Value) > 1e-8*(1+value):
			t.Errorf("trial %d: the value is %v, reported as %v", trial, value, selection.Value)
		case bound*best > value+1e-9:
			t.Errorf("trial %d: the bound is %v, and the true ratio %v", trial, bound, value/best)
		case unitCosts && bound < 0.63:
			t.Errorf("trial %d: the bound is only %v", trial, bound)
		case !tiered && value < single-1e-9:
			t.Errorf("trial %d: the value is %v, and one item alone has %v", trial, value, single)
		case value < 0.99*best:
			shortfalls++
		}
	}
	if shortfalls < 20 {
		t.Errorf("only %d selections fall short of the best, so the bound is hardly tested", shortfalls)
	}
}

func TestBoundIsOneForAnExactTopK(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	scores := make([]float64, 500)
	for i := range scores {
		scores[i] = rng.NormFloat64()
	}
	response := must(condense.Uncoupled(scores))(t)
	for _, selector := range []condense.Selector{condense.Coverage{}, &condense.Coverage{}, condense.Facility{}} {
		for _, k := range []float64{1, 10, 200, 400} {
			selection := must(response.Select(t.Context(), response.Nodes(), options{Selector: selector, Budget: k}))(t)
			if bound := must(response.Certify(t.Context(), selection))(t).OptimalityBound; bound == nil || *bound != 1 {
				t.Errorf("%T, top %v: the bound is %v", selector, k, bound)
			}
		}
	}
}

func TestOneCostlyItemBeatsTheCheapOnesThatCrowdItOut(t *testing.T) {
	response := must(condense.Uncoupled([]float64{2, 100, 1}))(t)
	items := []item{{Node: 0, Cost: 1}, {Node: 1, Cost: 100}, {Node: 2, Cost: 1}}
	for minKeep, want := range [][]int{{1}, {1}, {0, 2}} {
		selection := must(response.Select(t.Context(), items, options{Budget: 100, MinKeep: minKeep}))(t)
		if err := must(response.Certify(t.Context(), selection))(t).Err(); err != nil || !slices.Equal(selection.Kept, want) {
			t.Errorf("MinKeep %d keeps %v, want %v: %v", minKeep, selection.Kept, want, err)
		}
	}
}

// covered pays for a positive node once, and for a negative one in every item.
func covered(u []float64, items []item, kept []int) (sum float64) {
	for node := range u {
		carriers := 0.0
		for _, i := range kept {
			if items[i].Node == node || slices.Contains(items[i].Terms, node) {
				carriers++
			}
		}
		sum += min(u[node]*carriers, u[node]*min(carriers, 1))
	}
	return sum
}
