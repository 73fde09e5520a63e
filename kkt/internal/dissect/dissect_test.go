package dissect_test

import (
	"slices"
	"testing"

	"github.com/structural-compression/continuum/kkt/internal/dissect"
	"github.com/structural-compression/continuum/kkt/internal/sym"
	"github.com/structural-compression/continuum/kkt/internal/sym/symtest"
)

// bricks returns a cube of points with the given unknowns each, all joined within a brick.
func bricks(side, unknowns int) sym.Graph {
	n := side * side * side * unknowns
	near := func(i, j, stride int) bool {
		gap := i/stride%side - j/stride%side
		return gap*gap <= 1
	}
	return symtest.Build(n, func(add func(i, j int, v float64)) {
		for i := range n {
			for j := max(i-2*side*side*unknowns, 0); j < i; j++ {
				if near(i, j, unknowns) && near(i, j, unknowns*side) && near(i, j, unknowns*side*side) {
					add(i, j, 1)
				}
			}
		}
	}).Graph()
}

func TestTheFirstSeparatorOfACubeIsNotMuchMoreThanAPlane(t *testing.T) {
	const side = 9
	for _, unknowns := range []int{1, 3} {
		var sizes []int
		g, _ := bricks(side, unknowns).MergeTwins()
		order := dissect.Order(t.Context(), g, []int32{5, 2}, func(rows int) bool {
			sizes = append(sizes, rows)
			return true
		})
		if !slices.Equal(order[len(order)-2:], []int32{5, 2}) {
			t.Errorf("%d unknowns a point: the order ends with %v", unknowns, order[len(order)-2:])
		}
		slices.Sort(order)
		if 4*sizes[0] > 5*side*side*unknowns || len(slices.Compact(order)) != side*side*side {
			t.Errorf("%d unknowns a point: sizes %v, or a node comes twice", unknowns, sizes)
		}
	}
}

func TestWidth(t *testing.T) {
	star := symtest.Build(500, func(add func(i, j int, v float64)) {
		for i := range 500 {
			add(0, i, 1)
		}
	})
	for a, want := range map[*sym.Matrix]int{symtest.Grid(100, 30): 30, star: 1} {
		if got := dissect.Width(a.Graph()); got != want {
			t.Errorf("order %d: width %d, want %d", a.Order(), got, want)
		}
	}
}
