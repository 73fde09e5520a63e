package problem_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/kkt"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// topics returns n vectors in 16 dimensions, around count topics of very unequal size.
func topics(n, count int, noise float64) (vectors *mat.Dense, topicOf []int) {
	const dim = 16
	random := rand.New(rand.NewPCG(1, 1))
	centres := mat.NewDense(count, dim, nil)
	centres.Apply(func(int, int, float64) float64 { return 1 + random.NormFloat64() }, centres)
	for range n {
		topicOf = append(topicOf, int(float64(count)*random.Float64()*random.Float64()))
	}
	vectors = mat.NewDense(n, dim, nil)
	vectors.Apply(func(i, j int, _ float64) float64 { return centres.At(topicOf[i], j) + noise*random.NormFloat64() }, vectors)
	return vectors, topicOf
}

// highest returns the places of the k highest values.
func highest(values []float64, k int) []int {
	places := make([]int, len(values))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return places[:k]
}

// square returns the unit edges of a grid of side × side cells.
func square(side int) (edges []problem.Edge) {
	for cell := range side * side {
		if cell%side > 0 {
			edges = append(edges, problem.Edge{From: cell, To: cell - 1, Weight: 1})
		}
		if cell >= side {
			edges = append(edges, problem.Edge{From: cell, To: cell - side, Weight: 1})
		}
	}
	return edges
}

// Keep 20 of 5,000 vectors, so that each of the others has a kept one near it.
func Example_exemplars() {
	ctx := context.Background()
	vectors, _ := topics(5000, 20, 0.3)

	result, err := problem.Problem{Points: vectors}.Select(ctx, condense.Options{Budget: 20})
	check(err)

	random, err := problem.Problem{Points: vectors, Keep: rand.New(rand.NewPCG(2, 2)).Perm(5000)[:20]}.Select(ctx, condense.Options{Budget: 20})
	check(err)
	fmt.Printf("mean squared distance: %.1f, and %.1f at random\n", result.Distances[19], random.Distances[19])
	// Output: mean squared distance: 1.8, and 6.8 at random
}

// Retrieve 6 passages for a question that touches several topics.
func Example_retrieval() {
	ctx := context.Background()
	passages, topicOf := topics(1000, 20, 0.2)
	question := slices.Repeat([]float64{1}, 16)

	search := problem.Problem{Points: passages, Query: question}
	diverse, err := search.Select(ctx, condense.Options{Budget: 6})
	check(err)

	nearest, err := search.Select(ctx, condense.Options{Budget: 6, Selector: condense.Threshold{}})
	check(err)
	count := func(kept []int) int {
		found := map[int]bool{}
		for _, i := range kept {
			found[topicOf[i]] = true
		}
		return len(found)
	}
	fmt.Printf("topics: %d, and %d among the nearest\n", count(diverse.Kept), count(nearest.Kept))
	// Output: topics: 6, and 1 among the nearest
}

// Place 16 sensors on a floor of 32 × 32 cells, whose field is correlated over about 7 cells.
func Example_sensors() {
	ctx := context.Background()

	floor := problem.Problem{Edges: square(32), Ground: 0.02}
	options := condense.Options{Selector: condense.Variance{}, Budget: 16}
	placed, err := floor.Select(ctx, options)
	check(err)

	for i := range 16 {
		floor.Keep = append(floor.Keep, (4+i/4*8)*32+4+i%4*8)
	}
	grid, err := floor.Select(ctx, options)
	check(err)
	sys, err := floor.System(ctx, nil)
	check(err)
	factored, err := kkt.Factor(ctx, sys.K, nil, nil)
	check(err)
	variances, err := factored.InverseDiagonal(ctx)
	check(err)
	left := func(r *problem.Result) float64 { return (floats.Sum(variances) - r.Objective) / 1024 }
	fmt.Printf("mean variance: %.3f, and %.3f on a regular grid\n", left(placed), left(grid))
	// Output: mean variance: 0.557, and 0.569 on a regular grid
}

// Choose the tests that cover the most of 2,000 lines in 60 seconds.
func Example_testSuite() {
	ctx := context.Background()
	random := rand.New(rand.NewPCG(3, 3))
	var covers []problem.Edge
	var seconds, linesPerSecond []float64
	for test := range 300 {
		first, lines := int(1900*random.Float64()*random.Float64()), 10+random.IntN(90)
		for line := range lines {
			covers = append(covers, problem.Edge{From: test, To: first + line, Weight: 1})
		}
		seconds = append(seconds, float64(1+random.IntN(5)))
		linesPerSecond = append(linesPerSecond, float64(lines)/seconds[test])
	}

	suite := problem.Problem{Edges: covers, Bipartite: true, Costs: seconds}
	chosen, err := suite.Select(ctx, condense.Options{Budget: 60})
	check(err)

	spent := 0.0
	for _, test := range highest(linesPerSecond, 300) {
		if spent+seconds[test] <= 60 {
			spent += seconds[test]
			suite.Keep = append(suite.Keep, test)
		}
	}
	fastest, err := suite.Select(ctx, condense.Options{Budget: 60})
	check(err)
	fmt.Printf("lines: %v (at least %.2f of the best), and %v by lines a second\n", chosen.Objective, *chosen.Certificate.OptimalityBound, fastest.Objective)
	// Output: lines: 1692 (at least 0.90 of the best), and 1103 by lines a second
}

// Reduce a membrane of 400 uneven masses to 30 master nodes that keep its lowest modes.
func Example_modelReduction() {
	ctx := context.Background()
	sys, err := problem.Problem{Edges: square(20), Ground: 0.01}.System(ctx, nil)
	check(err)
	stiffness, masses, ratios := sys.K, make([]float64, 400), make([]float64, 400)
	for node := range masses {
		masses[node] = 1.5 + math.Sin(float64(node%20)/3)*math.Cos(float64(node/20)/4)
		ratios[node] = masses[node] / stiffness.At(node, node)
	}

	model := problem.Problem{Matrix: stiffness, Scores: masses}
	masters, err := model.Select(ctx, condense.Options{Selector: condense.Variance{}, Budget: 30})
	check(err)
	condensed, err := condense.Onto(ctx, sys, masters.Kept, nil)
	check(err)

	byRatio, err := condense.Onto(ctx, sys, highest(ratios, 30), nil)
	check(err)
	fmt.Printf("worst error of five eigenvalues: %.0f%%, and %.0f%% by the ratio of mass to stiffness\n",
		100*modalError(stiffness, masses, condensed, 30), 100*modalError(stiffness, masses, byRatio, 30))
	// Output: worst error of five eigenvalues: 32%, and 109% by the ratio of mass to stiffness
}

// modalError returns the greatest relative error in the five lowest eigenvalues of a Guyan reduction.
func modalError(k *sparse.CSR, masses []float64, condensed *condense.Condensed, size int) (worst float64) {
	m, shapes := mat.NewDiagDense(len(masses), masses), mat.NewDense(len(masses), size, nil)
	for j := range size {
		moved := make([]float64, size)
		moved[j] = 1
		shape, _, err := condensed.Extend(context.Background(), moved)
		check(err)
		shapes.SetCol(j, shape)
	}
	var reducedK, reducedM mat.Dense
	reducedK.Product(shapes.T(), k.ToDense(), shapes)
	reducedM.Product(shapes.T(), m, shapes)
	exact, reduced := eigenvalues(k.ToDense(), m), eigenvalues(&reducedK, &reducedM)
	for mode := range 5 {
		worst = max(worst, reduced[mode]/exact[mode]-1)
	}
	return worst
}

// eigenvalues solves K x = λ M x, in ascending order.
func eigenvalues(k, m mat.Matrix) []float64 {
	symmetric := func(a mat.Matrix) *mat.SymDense {
		n, _ := a.Dims()
		return mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data)
	}
	var root mat.Cholesky
	var inverse mat.TriDense
	var standard mat.Dense
	var eigen mat.EigenSym
	root.Factorize(symmetric(m))
	check(inverse.InverseTri(root.RawU()))
	standard.Product(inverse.T(), k, &inverse)
	eigen.Factorize(symmetric(&standard), false)
	return eigen.Values(nil)
}
