package krylov_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/krylov"
	"github.com/structural-compression/continuum/kkt/internal/sym"
	"github.com/structural-compression/continuum/kkt/internal/sym/symtest"
)

// steps solves for a known answer, and returns the number of steps that it took.
func steps(t *testing.T, a *sym.Matrix, method krylov.Method) (count int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	want, x, b := make([]float64, a.Order()), make([]float64, a.Order()), make([]float64, a.Order())
	for i := range want {
		want[i] = 1 + random.NormFloat64()
	}
	a.MulTo(b, want)
	err := method.Iterate(x, b, func(residual float64) bool {
		count++
		return residual < 1e-13 || count > 2000
	})
	if gap := floats.Distance(x, want, math.Inf(1)); err != nil || !(gap < 1e-5) {
		t.Fatalf("%s is off by %g after %d steps, error %v", method.Name(), gap, count, err)
	}
	return count
}

func TestMultigridStepsDoNotGrowWithTheMesh(t *testing.T) {
	for _, sides := range [][]int{{10, 10}, {50, 50}, {171, 150}, {25, 25, 25}} {
		a := symtest.Grid(sides...)
		method, err := krylov.GaussSeidel(a, 1.4).Multigrid(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := steps(t, a, method); got > 25 {
			t.Errorf("%v takes %d steps", sides, got)
		}
	}
}

func TestMultigridRefusesAnExpander(t *testing.T) {
	if _, err := krylov.GaussSeidel(symtest.Springs(1, 3000, 60000), 1).Multigrid(t.Context()); !errors.Is(err, krylov.ErrNoCoarsening) {
		t.Errorf("got error %v", err)
	}
}

func TestApproximateCholeskyDoesNotMindContrast(t *testing.T) {
	for _, decades := range []float64{0, 3, 6} {
		a := symtest.WeightedGrid(func(random *rand.Rand) float64 { return math.Pow(10, -decades*random.Float64()) }, 20, 20, 20)
		method, err := krylov.Approximate(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		if got := steps(t, a, method); got > 60 {
			t.Errorf("%g decades take %d steps", decades, got)
		}
	}
}

func TestTranslationSparesSteps(t *testing.T) {
	a := symtest.Build(2000, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(1, 1))
		for i := range 10000 {
			add(i/5, i/5, 1e-6)
			symtest.Spring(add, i/5, random.IntN(2000), 1)
		}
	})
	plain := krylov.GaussSeidel(a, 1.4)
	if with, without := steps(t, a, plain.WithTranslation()), steps(t, a, plain); with >= without {
		t.Errorf("%d steps with it, and %d without", with, without)
	}
}

// A sweep out of order is no triangular solve, and the method then finds another answer.
func TestLanesSweepAnyPattern(t *testing.T) {
	for _, a := range []*sym.Matrix{
		symtest.Grid(1), symtest.Grid(700), symtest.Grid(9, 70), symtest.Grid(32, 20), symtest.Springs(1, 600, 6000),
	} {
		if got, inOrder := steps(t, a, krylov.InLanes(a, 1.2)), steps(t, a, krylov.GaussSeidel(a, 1.2)); got > 2*inOrder {
			t.Errorf("order %d takes %d steps in lanes, and %d in order", a.Order(), got, inOrder)
		}
	}
}

func TestSmootherFindsBlocksWhereThereAreAny(t *testing.T) {
	grid := symtest.Springs(1, 300, 900).Whole().Square()
	// Each node has three unknowns, less those that are held at the start.
	solid := func(held int, corner float64) *sym.Matrix {
		coupling := [3][3]float64{{3, 1, -1}, {1, 2, corner}, {-1, corner, 4}}
		return symtest.Build(900-held, func(add func(i, j int, v float64)) {
			grid.DoNonZero(func(i, j int, v float64) {
				for k := range 9 {
					if row, column := 3*i+k/3-held, 3*j+k%3-held; 0 <= row && row <= column && coupling[k/3][k%3] != 0 {
						add(row, column, v*coupling[k/3][k%3])
					}
				}
			})
		})
	}
	for a, want := range map[*sym.Matrix]string{
		solid(0, 0): "block-gauss-seidel", solid(1, 0.5): "block-gauss-seidel", symtest.Springs(1, 900, 9000): "gauss-seidel",
	} {
		method := krylov.Smoother(a, 1.2)
		if got := steps(t, a, method); method.Name() != want || got > 30 {
			t.Errorf("%s takes %d steps, want %s", method.Name(), got, want)
		}
	}
}
