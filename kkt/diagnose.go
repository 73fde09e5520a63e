package kkt

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Diagnose is Solve, and also fills in Stats.Diagnostics. Its timings include those of
// Factor, and leave out the estimate of the condition number.
func (s *System) Diagnose(ctx context.Context, f, d []float64) (*Solution, error) {
	recorded, log := newJournal(ctx, s.timings, checking)
	solution, err := s.Solve(recorded, f, d)
	if err != nil {
		return nil, err
	}
	diagnostics := log.close()
	if diagnostics.Condition, err = s.Condition(ctx); err != nil {
		return nil, err
	}
	solution.Stats.Diagnostics = &diagnostics
	return solution, nil
}

// Inertia returns the inertia of the matrix that the back-end saw. Unless the System has
// a sparse factor, it takes one.
func (s *System) Inertia(ctx context.Context) (Inertia, error) {
	if s.factors == nil {
		return Inertia{}, nil
	}
	direct, err := s.direct(ctx)
	if err != nil {
		return Inertia{}, err
	}
	return direct.stats.Inertia, nil
}

// Condition estimates the condition number, in the 1-norm, of the matrix that the back-end
// saw, once that is scaled so that each row's largest entry is near 1. The error of a
// solution, in those units, can be that many times its backward error.
//
// It is Hager's method with Higham's extra vector, and takes four to ten solves. The
// estimate is never too high, and rarely too low by more than a factor of three.
func (s *System) Condition(ctx context.Context) (float64, error) {
	const maxSteps, tolerance = 4, 1e-6
	if s.factors == nil {
		return 1, nil
	}
	scale, n := s.a.Scale(), s.a.Order()
	v, b := make([]float64, n), make([]float64, n)
	var failure error
	invert := func() float64 { // v = (S A S)⁻¹ v
		if failure == nil {
			_, failure = solveWithin(ctx, s.factors, v, floats.DivTo(b, v, scale), tolerance)
		}
		return floats.Norm(floats.DivTo(v, v, scale), 1)
	}
	for i := range v {
		v[i] = float64(1-i%2*2) * (1 + float64(i)/float64(n))
	}
	alternating := 1 / floats.Norm(v, 1)
	alternating *= invert()
	for i := range v {
		v[i] = 1 / float64(n)
	}
	estimate := invert()
	for range maxSteps {
		for i := range v {
			v[i] = math.Copysign(1, v[i])
		}
		invert()
		steepest := floats.MaxIdx(floats.MulTo(v, v, v))
		clear(v)
		v[steepest] = 1
		previous := estimate
		if estimate = max(estimate, invert()); !(estimate > 1.01*previous) {
			break
		}
	}
	return scaledNorm(s.a) * max(estimate, alternating), failure
}

// scaledNorm returns ‖S A S‖₁.
func scaledNorm(a *sym.Matrix) (norm float64) {
	scale, net, gross := a.Scale(), make([]float64, a.Order()), make([]float64, a.Order())
	kernel.Forces(net, gross, scale, a.Ptr, a.Ind, a.Val)
	for i, s := range scale {
		norm = max(norm, s*(gross[i]+s*math.Abs(a.Diagonal[i])))
	}
	return norm
}
