package condense_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// BenchmarkCoverage selects among sentences that carry a few terms each, from a
// vocabulary with a long tail.
func BenchmarkCoverage(b *testing.B) {
	const sentences, terms = 30_000, 15_000
	rng := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(rng, 1.1, 10, terms-1)
	u := make([]float64, sentences+terms)
	for i := range u {
		u[i] = math.Pow(rng.Float64(), 4)
	}
	items := make([]condense.Item, sentences)
	for i := range items {
		items[i] = condense.Item{Node: i, Cost: 4 + 40*rng.Float64(), Tier: min(rng.IntN(100), 3)}
		for range rng.IntN(12) {
			items[i].Terms = append(items[i].Terms, sentences+int(zipf.Uint64()))
		}
	}
	response := must(condense.Uncoupled(u))(b)
	opts := condense.Options{Budget: 6000, Caps: []float64{0.2, 0.1, 0.1}, Threshold: 0.005, MinKeep: 8}
	timeSelection(b, response, items, opts)
}

// timeSelection times a selection, and its certificate.
func timeSelection(b *testing.B, response *condense.Response, items []condense.Item, opts condense.Options) {
	b.Helper()
	b.Run("select", func(b *testing.B) {
		for b.Loop() {
			must(response.Select(b.Context(), items, opts))(b)
		}
	})
	b.Run("certify", func(b *testing.B) {
		selection := must(response.Select(b.Context(), items, opts))(b)
		for b.Loop() {
			must(response.Certify(b.Context(), selection))(b)
		}
	})
}

// BenchmarkReference goes from items to certificate, with three items a message.
func BenchmarkReference(b *testing.B) {
	for _, messages := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(messages), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(2, 2))
			items := make([]fem.Item, 3*messages)
			for i := range items {
				items[i] = fem.Item{Unit: i / 3, Kind: rng.IntN(11), Load: rng.Float64()}
			}
			opts := condense.Options{Selector: condense.Threshold{}, Budget: 500, Threshold: 0.35, CountSupports: true}
			for b.Loop() {
				must(condense.Reduce(b.Context(), fem.Reference(items, []int{0, len(items) - 1}), nil, opts, kkt.Sparse{}))(b)
			}
		})
	}
}

// BenchmarkEnergy chooses 50 master nodes of a mesh.
func BenchmarkEnergy(b *testing.B) {
	for _, side := range []int{100, 300} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			opts := condense.Options{Selector: condense.Energy{}, Budget: float64(side + 50)}
			for b.Loop() {
				must(condense.Reduce(b.Context(), mesh(side), nil, opts, nil))(b)
			}
		})
	}
}

// BenchmarkStiffness condenses a 300×300 mesh onto every tenth row and column.
func BenchmarkStiffness(b *testing.B) {
	const side = 300
	sys := must(mesh(side).Assemble())(b)
	var retained []int
	for i := range side * side {
		if i%side%10 == 0 || i/side%10 == 0 {
			retained = append(retained, i)
		}
	}
	for b.Loop() {
		condensed := must(condense.Onto(b.Context(), sys, retained, nil))(b)
		must(condensed.Stiffness(b.Context()))(b)
	}
}
