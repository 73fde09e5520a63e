package problem_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
)

func choose(t *testing.T, p problem.Problem, opts condense.Options) *problem.Result {
	t.Helper()
	result, err := p.Select(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func meanSquaredDistance(points *mat.Dense, kept []int) (mean float64) {
	n, _ := points.Dims()
	for i := range n {
		nearest := math.Inf(1)
		for _, k := range kept {
			nearest = min(nearest, floats.Distance(points.RawRowView(i), points.RawRowView(k), 2))
		}
		mean += nearest * nearest / float64(n)
	}
	return mean
}

func matrix(n int, values ...float64) *sparse.CSR {
	var a sparse.CSR
	a.Clone(mat.NewDense(n, len(values)/n, values))
	return &a
}

func TestEachKindOfInputHasItsDefault(t *testing.T) {
	line := mat.NewDense(6, 1, []float64{0, 1, 2, 10, 11, 12})
	stars := []problem.Edge{{From: 0, To: 1, Weight: 1}, {From: 2, To: 1, Weight: 1}, {From: 1, To: 0, Weight: 0.5}, {From: 3, To: 4, Weight: 1}, {From: 4, To: 5, Weight: 1}}
	scores := []float64{1, 0.9, 0.1, 0.6, -2, 0}
	for name, test := range map[string]struct {
		problem  problem.Problem
		selector string
		want     []int
	}{
		"points":             {problem.Problem{Points: line}, "facility", []int{1, 4}},
		"points with scores": {problem.Problem{Points: line, Scores: scores}, "diversity", []int{0, 3}},
		"a required point":   {problem.Problem{Points: line, Keep: []int{5, 5}}, "facility", []int{1, 5}},
		"a costly point":     {problem.Problem{Points: line, Costs: []float64{1, 2, 3, 1, 1, 1}}, "facility", []int{0, 4}},
		"a query":            {problem.Problem{Points: mat.NewDense(4, 2, []float64{5, 1, 10, 2.1, 0, 0, 1, -1}), Query: []float64{1, 0}}, "diversity", []int{0, 3}},
		"edges":              {problem.Problem{Edges: stars}, "facility", []int{1, 4}},
		"edges with scores":  {problem.Problem{Edges: stars, Scores: scores}, "diversity", []int{0, 3}},
		"scores":             {problem.Problem{Scores: scores}, "coverage", []int{0, 1}},
		"an adjacency":       {problem.Problem{Matrix: matrix(4, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)}, "facility", []int{0, 3}},
		"correlations":       {problem.Problem{Matrix: matrix(3, 1, 0.9, -0.1, 0.9, 1, -0.2, -0.1, -0.2, 1), Keep: []int{1}}, "facility", []int{1, 2}},
		"a stiffness":        {problem.Problem{Matrix: matrix(3, 2, -1, 0, -1, 2, -1, 0, -1, 1.5), Scores: []float64{1, 0, 1}}, "energy", []int{0, 2}},
		"a Laplacian":        {problem.Problem{Matrix: matrix(3, 1, -1, 0, -1, 3, -2, 0, -2, 2)}, "energy", []int{0, 1}},
	} {
		result := choose(t, test.problem, condense.Options{Budget: 2})
		if got := condense.Name(result.Selector); got != test.selector || !slices.Equal(slices.Sorted(slices.Values(result.Kept)), test.want) {
			t.Errorf("%s: %s keeps %v, want %s and %v", name, got, result.Kept, test.selector, test.want)
		}
	}
}

func TestEverySelectorFindsEveryCluster(t *testing.T) {
	points, topicOf := topics(200, 4, 0.1)
	for _, selector := range []condense.Selector{&condense.Facility{}, condense.Energy{}, condense.Variance{}, condense.Diversity{}} {
		var found []int
		for _, i := range choose(t, problem.Problem{Points: points}, condense.Options{Selector: selector, Budget: 10}).Kept {
			found = append(found, topicOf[i])
		}
		if slices.Sort(found); len(found) != 10 || len(slices.Compact(found)) != 4 {
			t.Errorf("%s finds %v", condense.Name(selector), found)
		}
	}
}

func TestExemplarsDoNotDependOnUnitsOrOrigin(t *testing.T) {
	points, _ := topics(200, 5, 0.3)
	want := choose(t, problem.Problem{Points: points}, condense.Options{Budget: 8})
	for _, change := range [][2]float64{{1e-30, 0}, {1e30, 0}, {1, 1e9}} {
		var moved mat.Dense
		moved.Apply(func(_, _ int, x float64) float64 { return x*change[0] + change[1] }, points)
		if got := choose(t, problem.Problem{Points: &moved}, condense.Options{Budget: 8}); !slices.Equal(got.Kept, want.Kept) {
			t.Errorf("scale and shift %v keep %v, want %v", change, got.Kept, want.Kept)
		}
	}
}

func TestManyPointsHonourCostsAndRequiredItems(t *testing.T) {
	const n = 2600
	points, _ := topics(n, 12, 0.3)
	points.Set(77, 0, 500) // an outlier that no summary may hide
	rng := rand.New(rand.NewPCG(1, 1))
	p := problem.Problem{Points: points, Keep: []int{9, 2500}}
	for range n {
		p.Costs = append(p.Costs, float64(1+rng.IntN(3)))
	}
	result := choose(t, p, condense.Options{Budget: 30})
	cost := 0.0
	for _, i := range result.Kept {
		cost += p.Costs[i]
	}
	if cost != 30 || result.Cost != cost || !slices.Equal(result.Kept[:result.Required], p.Keep) || !slices.Contains(result.Kept, 77) {
		t.Errorf("%v cost %v, reported as %v", result.Kept, cost, result.Cost)
	}
	for _, picks := range []int{1, len(result.Kept)} {
		if got, want := result.Distances[picks-1], meanSquaredDistance(points, result.Kept[:picks]); math.Abs(got-want) > 1e-5*want {
			t.Errorf("after %d picks the distance is %v, want %v", picks, got, want)
		}
	}
}

func TestASummaryStillFindsTheMedoidOfEachCluster(t *testing.T) {
	const count = 8
	points, topicOf := topics(4000, count, 0.1)
	sums, sizes := mat.NewDense(count, 16, nil), make([]float64, count)
	for i, topic := range topicOf {
		floats.Add(sums.RawRowView(topic), points.RawRowView(i))
		sizes[topic]++
	}
	medoids, least := make([]int, count), slices.Repeat([]float64{math.Inf(1)}, count)
	for i, topic := range topicOf {
		centre := floats.ScaleTo(make([]float64, 16), 1/sizes[topic], sums.RawRowView(topic))
		if d := floats.Distance(centre, points.RawRowView(i), 2); d < least[topic] {
			medoids[topic], least[topic] = i, d
		}
	}
	kept := choose(t, problem.Problem{Points: points}, condense.Options{Budget: count}).Kept
	slices.Sort(kept)
	slices.Sort(medoids)
	if !slices.Equal(kept, medoids) {
		t.Errorf("%v are kept, and the medoids are %v", kept, medoids)
	}
}

func TestCopiesAreKeptOnlyTowardsMinKeep(t *testing.T) {
	for _, n := range []int{30, 3000} {
		points := mat.NewDense(n, 2, nil)
		points.Apply(func(i, _ int, _ float64) float64 { return float64(i % 3) }, points)
		for minKeep, want := range map[int]int{0: 3, 5: 5} {
			if kept := choose(t, problem.Problem{Points: points}, condense.Options{Budget: 8, MinKeep: minKeep}).Kept; len(kept) != want {
				t.Errorf("%d points, MinKeep %d: %v", n, minKeep, kept)
			}
		}
	}
}

func TestNeighbourGraph(t *testing.T) {
	edges, err := problem.NeighbourGraph(t.Context(), mat.NewDense(3, 1, []float64{0, 1, 5}), 1)
	want := []problem.Edge{{From: 0, To: 1, Weight: math.Exp(-0.25)}, {From: 1, To: 0, Weight: math.Exp(-0.25)}, {From: 2, To: 1, Weight: math.Exp(-4)}}
	if err != nil || !slices.Equal(edges, want) {
		t.Errorf("got %v, %v, want %v", edges, err, want)
	}
}

func TestBadProblemsAreRefused(t *testing.T) {
	points, edge := mat.NewDense(2, 1, []float64{0, 1}), []problem.Edge{{From: 0, To: 1, Weight: 1}}
	for name, p := range map[string]problem.Problem{
		"nothing":          {},
		"two kinds":        {Points: points, Edges: edge},
		"NaN":              {Points: mat.NewDense(1, 1, []float64{math.NaN()})},
		"short scores":     {Points: points, Scores: []float64{1}},
		"a free item":      {Points: points, Costs: []float64{1, 0}},
		"a missing item":   {Points: points, Keep: []int{2}},
		"a long query":     {Points: points, Query: []float64{1, 2}},
		"a query of zeros": {Points: points, Query: []float64{0}},
		"a negative edge":  {Edges: []problem.Edge{{From: 0, To: 1, Weight: -1}}},
		"a missing node":   {Edges: edge, Nodes: 1},
		"not square":       {Matrix: matrix(1, 1, 2)},
	} {
		if _, err := p.Select(t.Context(), condense.Options{Budget: 1}); !errors.Is(err, condense.ErrInput) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := (problem.Problem{Edges: edge}).Select(t.Context(), condense.Options{Selector: condense.Coverage{}, Budget: 1}); !errors.Is(err, condense.ErrTied) {
		t.Errorf("ranking without scores: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (problem.Problem{Points: points}).Select(ctx, condense.Options{Budget: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// awkwardProblem has few items, and many ties, zeros and negative scores.
func awkwardProblem(rng *rand.Rand) problem.Problem {
	n := 1 + rng.IntN(12)
	few := func(count int, least float64) (values []float64) {
		for range count {
			values = append(values, least+float64(rng.IntN(4)))
		}
		return values
	}
	var p problem.Problem
	if rng.IntN(2) == 0 {
		p.Points = mat.NewDense(n, 2, few(2*n, 0))
	} else {
		p.Nodes = n
		for _, weight := range few(1+rng.IntN(2*n), 0) {
			p.Edges = append(p.Edges, problem.Edge{From: rng.IntN(n), To: rng.IntN(n), Weight: weight})
		}
	}
	if rng.IntN(2) == 0 {
		p.Scores = few(n, -2)
	}
	if rng.IntN(2) == 0 {
		p.Costs = few(n, 0.5)
	}
	p.Keep = rng.Perm(n)[:rng.IntN(2)]
	return p
}

func TestAwkwardProblemsAreCertifiedAndKeepToTheBudget(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 2000 {
		p := awkwardProblem(rng)
		selector, _ := condense.ByName(condense.Names()[trial%len(condense.Names())])
		opts := condense.Options{Selector: selector, Budget: float64(4 + rng.IntN(8)), Threshold: float64(rng.IntN(3)) / 4, MinKeep: rng.IntN(4)}
		result, err := p.Select(t.Context(), opts)
		if errors.Is(err, condense.ErrTied) && p.Scores == nil {
			continue
		}
		if err != nil {
			t.Fatalf("trial %d, %T: %v", trial, selector, err)
		}
		if _, err := json.Marshal(result.Certificate); err != nil || result.Cost > opts.Budget || math.IsNaN(result.Objective) || !slices.Equal(result.Kept[:len(p.Keep)], p.Keep) {
			t.Fatalf("trial %d, %T: %+v, %v", trial, selector, result, err)
		}
	}
}
