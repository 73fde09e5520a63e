package condense_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// exactField solves K v = g with the given nodes at 0.
func exactField(t *testing.T, sys *fem.System, pinned []int) []float64 {
	ground := make([]float64, len(sys.Load))
	sys.K.DoNonZero(func(a, _ int, k float64) { ground[a] += k })
	problem := kkt.Problem{K: sys.K, C: kkt.Supports(len(ground), pinned...), F: ground}
	return must(kkt.Solve(t.Context(), problem, kkt.Dense{}))(t).U
}

func TestNoveltyScoresFollowTheExactField(t *testing.T) {
	const n = 60
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 30 {
		s := randomStructure(rng, n, 0)
		s.Group(0.2, rng.Perm(n)[:5]...)
		response := solve(t, s)
		tolerance := []float64{0.05, 1e-3, 1e-7}[trial%3]
		selector := condense.Novelty{Worth: slices.Repeat([]float64{1}, s.Len()), Tolerance: tolerance}
		items := response.Nodes()
		items[0].Support, items[0].Terms = true, []int{1, 2}
		items[3], items[4] = item{Node: 3, Support: true}, item{Node: 4, Support: true}
		selection := must(response.Select(t.Context(), items, options{Selector: selector, Budget: 8}))(t)
		if err := must(response.Certify(t.Context(), selection))(t).Err(); err != nil {
			t.Fatal(err)
		}
		v := exactField(t, response.System, append(selection.Nodes(), 1, 2))
		for node, d := range selection.Decisions {
			if !d.Kept() && math.Abs(d.Score-v[node]) > tolerance {
				t.Errorf("trial %d: node %d scores %v, and the field is %v", trial, node, d.Score, v[node])
			}
		}
	}
}

func TestNoveltyWithoutSpringsIsCoverage(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	u := make([]float64, 40)
	for node := range u {
		u[node] = rng.Float64()
	}
	response, items := must(condense.Uncoupled(u))(t), randomItems(rng, 60, len(u), 1)
	want := must(response.Select(t.Context(), items, options{Selector: condense.Coverage{}, Budget: 12}))(t)
	got := must(response.Select(t.Context(), items, options{Selector: condense.Novelty{}, Budget: 12}))(t)
	if !slices.Equal(got.Decisions, want.Decisions) {
		t.Errorf("novelty keeps %v, and coverage %v", got.Kept, want.Kept)
	}
}

func TestNoveltyRejectsWhatItCannotRelax(t *testing.T) {
	grounded := solve(t, randomStructure(rand.New(rand.NewPCG(6, 6)), 2, 0))
	for name, test := range map[string]struct {
		response *condense.Response
		selector condense.Novelty
	}{
		"no ground":   {solve(t, mesh(3)), condense.Novelty{}},
		"short worth": {grounded, condense.Novelty{Worth: []float64{1}}},
		"NaN worth":   {grounded, condense.Novelty{Worth: []float64{1, math.NaN()}}},
		"tolerance":   {grounded, condense.Novelty{Tolerance: -1}},
	} {
		_, err := test.response.Select(t.Context(), test.response.Nodes(), options{Selector: test.selector, Budget: 9})
		if !errors.Is(err, condense.ErrInput) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// BenchmarkNovelty makes about 500 picks among 20,000 sentences, each similar to a
// few others of its topic.
func BenchmarkNovelty(b *testing.B) {
	const n, topic = 20_000, 50
	rng := rand.New(rand.NewPCG(7, 7))
	s, items := fem.New(n), make([]item, n)
	for a := range n {
		s.Ground(a, 1)
		s.Load(a, math.Pow(rng.Float64(), 4))
		items[a] = item{Node: a, Cost: 8 + 30*rng.Float64()}
		for range 3 {
			cosine := 0.3 + 0.65*math.Pow(rng.Float64(), 3)
			s.Spring(a, (a+rng.IntN(topic))%n, cosine*cosine/(1-cosine*cosine))
		}
	}
	response, opts := solve(b, s), options{Selector: condense.Novelty{}, Budget: 6000}
	timeSelection(b, response, items, opts)
}
