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

func TestOptimalityBoundHoldsAgainstBruteForce(t *testing.T) {
	const nodes, count = 8, 9
	rng := rand.New(rand.NewPCG(2, 2))
	shortfalls := 0
	for trial := range 200 {
		response := solve(t, randomStructure(rng, nodes, 0))
		opts := options{Budget: float64(4 + rng.IntN(4)), Caps: []float64{0.3}, Threshold: 0.5 * rng.Float64()}
		items := randomItems(rng, count, nodes, 2)
		items[0].Support = true
		value := func(kept []int) float64 { return covered(response.U, items, kept) }
		if trial%2 == 1 {
			opts.Selector = condense.Energy{}
			value = func(kept []int) float64 {
				return -strainEnergy(t, response.System, (&condense.Selection{Kept: kept, Items: items}).Nodes())
			}
		}
		selection := must(response.Select(t.Context(), items, opts))(t)
		bound := *must(response.Certify(t.Context(), selection))(t).OptimalityBound

		base := value([]int{0})
		best := base
		for set := 1; set < 1<<count; set += 2 {
			var kept []int
			cost := 0.0
			for i := range items {
				if set>>i&1 == 1 {
					kept, cost = append(kept, i), cost+items[i].Cost
				}
			}
			if cost <= opts.Budget {
				best = max(best, value(kept))
			}
		}
		ratio := (value(selection.Kept) - base) / (best - base)
		if bound > ratio+1e-9 || bound < 0.1 {
			t.Errorf("trial %d: the bound is %v, and the true ratio %v", trial, bound, ratio)
		}
		if ratio < 0.99 {
			shortfalls++
		}
	}
	if shortfalls < 20 {
		t.Errorf("only %d selections fall short of the best, so the bound is hardly tested", shortfalls)
	}
}

func covered(u []float64, items []item, kept []int) (sum float64) {
	for node := range u {
		if slices.ContainsFunc(kept, func(i int) bool { return items[i].Node == node || slices.Contains(items[i].Terms, node) }) {
			sum += u[node]
		}
	}
	return sum
}
