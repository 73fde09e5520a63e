package condense_test

import (
	"math/rand/v2"
	"testing"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
)

// must(f())(t) returns the value of f, and ends the test on its error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func solve(tb testing.TB, s *fem.Structure) *condense.Response {
	tb.Helper()
	return must(condense.Solve(tb.Context(), must(s.Assemble())(tb), nil))(tb)
}

// randomStructure is grounded, and its loads lie between least and 1.
func randomStructure(rng *rand.Rand, n int, least float64) *fem.Structure {
	s := fem.New(n)
	for i := range n {
		s.Ground(i, 0.01+0.3*rng.Float64())
		s.Load(i, least+(1-least)*rng.Float64())
	}
	for range rng.IntN(2 * n) {
		s.Spring(rng.IntN(n), rng.IntN(n), 2*rng.Float64())
	}
	return s
}

// mesh is a square grid of unit springs under a uniform load, with one side
// pinned.
func mesh(side int) *fem.Structure {
	s := fem.New(side * side)
	for i := range side * side {
		s.Load(i, 1)
		if i%side > 0 {
			s.Spring(i, i-1, 1)
		}
		if i >= side {
			s.Spring(i, i-side, 1)
		} else {
			s.Support(i, 0)
		}
	}
	return s
}
