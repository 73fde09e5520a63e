package amd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/structural-compression/continuum/kkt/internal/sym"
	"github.com/structural-compression/continuum/kkt/internal/sym/symtest"
)

func graphOf(n int, edges [][2]int) sym.Graph {
	return symtest.Build(n, func(add func(i, j int, v float64)) {
		for _, e := range edges {
			add(e[0], e[1], 1)
		}
	}).Graph()
}

// fill eliminates the graph edge by edge, and counts the entries below the
// diagonal of its factor.
func fill(t *testing.T, a sym.Graph) (entries int) {
	t.Helper()
	ordering, err := Order(t.Context(), a, nil, nil)
	order := ordering.Order
	if err != nil || len(order) != a.Order() {
		t.Fatalf("%d of %d rows, error %v", len(order), a.Order(), err)
	}
	position := make([]int, len(order))
	for k, i := range order {
		position[i] = k
	}
	later := make([][]int, len(order))
	for k, i := range order {
		if position[i] != k {
			t.Fatalf("row %d comes twice", i)
		}
		for _, j := range a.Neighbours(i) {
			if position[j] > k {
				later[k] = append(later[k], position[j])
			}
		}
		slices.Sort(later[k])
		rows := slices.Compact(later[k])
		if ordering.Count != nil && int(ordering.Count[k]) != len(rows)+1 {
			t.Fatalf("column %d has %d entries, and %d are counted", k, len(rows)+1, ordering.Count[k])
		}
		if entries += len(rows); len(rows) > 0 {
			later[rows[0]] = append(later[rows[0]], rows[1:]...)
		}
	}
	return entries
}

func TestTreesDoNotFill(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1; n < 300; n += 7 {
		label := random.Perm(n)
		var edges [][2]int
		for i := 1; i < n; i++ {
			edges = append(edges, [2]int{label[i], label[random.IntN(i)]})
		}
		if got := fill(t, graphOf(n, edges)); got != n-1 {
			t.Errorf("a tree of %d edges has %d entries", n-1, got)
		}
	}
}

func TestGridFillsFarLessThanItsBand(t *testing.T) {
	const side = 60
	var edges [][2]int
	for i := range side * side {
		if i%side > 0 {
			edges = append(edges, [2]int{i, i - 1})
		}
		if i >= side {
			edges = append(edges, [2]int{i, i - side})
		}
	}
	if got, band := fill(t, graphOf(side*side, edges)), side*side*side; got > band*3/10 {
		t.Errorf("%d entries, and the band has %d", got, band)
	}
}

func TestDenseRowComesLast(t *testing.T) {
	const n = 500
	var edges [][2]int
	for i := 1; i < n; i++ {
		edges = append(edges, [2]int{0, i}, [2]int{i - 1, i})
	}
	if got, err := Order(t.Context(), graphOf(n, edges), nil, nil); err != nil || got.Order[n-1] != 0 {
		t.Errorf("the hub is not last, or error %v", err)
	}
}

func TestRandomGraphsGivePermutations(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		n := 1 + random.IntN(150)
		edges := make([][2]int, random.IntN(1+random.IntN(n*n)))
		for e := range edges {
			edges[e] = [2]int{random.IntN(n), random.IntN(n)}
		}
		fill(t, graphOf(n, edges))
	}
}
