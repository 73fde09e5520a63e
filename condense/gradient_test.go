package condense_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const n, step = 12, 1e-5
	// The parameters: a spring, one to a support, a ground spring, two loads, a
	// group and a support's displacement.
	build := func(p [7]float64) *fem.Structure {
		s := randomStructure(rand.New(rand.NewPCG(8, 8)), n, -1)
		s.Spring(1, 2, p[0])
		s.Spring(0, 3, p[1])
		s.Ground(4, p[2])
		s.Load(5, p[3])
		s.Load(0, p[4])
		s.Group(p[5], 0, 2, 6, 7)
		s.Support(9, -1)
		s.Support(0, p[6])
		return s
	}
	loss := func(u []float64) (j float64, dJdu []float64) {
		for a, x := range u {
			j += math.Sin(x + float64(a))
			dJdu = append(dJdu, math.Cos(x+float64(a)))
		}
		return j, dJdu
	}
	at := [7]float64{0.7, 0.4, 0.3, 1, 1, 0.2, 2}
	response := solve(t, build(at))
	_, dJdu := loss(response.U)
	g := must(response.Gradient(t.Context(), dJdu))(t)
	for p, got := range []float64{g.Spring(1, 2), g.Spring(0, 3), g.Ground(4), g.Load[5], g.Load[0], g.Group(0, 2, 6, 7), g.Support[1]} {
		above, below := at, at
		above[p] += step
		below[p] -= step
		high, _ := loss(solve(t, build(above)).U)
		low, _ := loss(solve(t, build(below)).U)
		if want := (high - low) / (2 * step); math.Abs(got-want) > 1e-6*(1+math.Abs(want)) {
			t.Errorf("parameter %d: the derivative is %v, and the difference quotient %v", p, got, want)
		}
	}
	if _, err := response.Gradient(t.Context(), dJdu[1:]); !errors.Is(err, condense.ErrInput) {
		t.Errorf("too few derivatives: %v", err)
	}
}

// Fit a spring so that a load on node 0 moves node 1 by 0.25.
func ExampleResponse_Gradient() {
	ctx := context.Background()
	weight := 1.0
	for range 50 {
		s := fem.New(2)
		s.Ground(0, 1)
		s.Ground(1, 1)
		s.Spring(0, 1, weight)
		s.Load(0, 1)
		sys, err := s.Assemble()
		check(err)
		response, err := condense.Solve(ctx, sys, nil)
		check(err)
		// J = (u₁ − 0.25)² / 2
		gradient, err := response.Gradient(ctx, []float64{0, response.U[1] - 0.25})
		check(err)
		weight -= 10 * gradient.Spring(0, 1)
	}
	fmt.Printf("%.3f\n", weight)
	// Output: 0.500
}
