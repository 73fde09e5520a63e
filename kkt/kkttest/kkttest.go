// Package kkttest checks that a kkt.Solver keeps the interface's contract.
//
//	func TestConformance(t *testing.T) { kkttest.Run(t, MySolver{}) }
//
// Each case is built from a known solution with a fixed seed, so the suite trusts
// no other solver.
package kkttest

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt"
)

// Run checks a solver on everything that package kkt accepts.
func Run(t *testing.T, solver kkt.Solver) {
	t.Helper()
	RunDefinite(t, solver)
	runCases(t, solver, indefiniteCases(), checkSolution)
	runCases(t, solver, dependentCases(), checkRefusal)
}

// RunDefinite checks a solver that only handles positive definite matrices, such
// as a Cholesky factorization. Its cases have no constraints but supports.
func RunDefinite(t *testing.T, solver kkt.Solver) {
	t.Helper()
	runCases(t, solver, definiteCases(), checkSolution)
	runCases(t, solver, floatingCases(), checkRefusal)
	t.Run("concurrent solves", func(t *testing.T) { checkConcurrency(t, solver) })
	t.Run("cancellation", func(t *testing.T) { checkCancellation(t, solver) })
}

func runCases(t *testing.T, solver kkt.Solver, cases []*model, check func(*testing.T, kkt.Solver, *model)) {
	for _, m := range cases {
		t.Run(m.name, func(t *testing.T) { check(t, solver, m) })
	}
}

// checkSolution solves several right-hand sides with one factorization.
func checkSolution(t *testing.T, solver kkt.Solver, m *model) {
	const tolerance = 1e-7
	k, c := m.matrices()
	before := slices.Clone(k.RawMatrix().Data)
	system, err := kkt.Factor(t.Context(), k, c, solver)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []float64{1, 0, 1e-30} {
		p, u, lambda := m.problem(size)
		got, err := system.Solve(t.Context(), p.F, p.D)
		if err != nil {
			t.Fatalf("solution of size %g: %v", size, err)
		}
		for i := range u {
			if gap := math.Abs(got.U[i]-u[i]) / m.units[i]; !(gap <= tolerance*size) {
				t.Fatalf("U[%d] = %g, want %g", i, got.U[i], u[i])
			}
		}
		if gap := floats.Distance(got.Lambda, lambda, math.Inf(1)); !(gap <= tolerance*size) {
			t.Fatalf("multipliers of size %g are off by %g", size, gap)
		}
		if got.Stats.Solver == "" {
			t.Fatal("Stats.Solver is empty")
		}
	}
	if !slices.Equal(before, k.RawMatrix().Data) {
		t.Error("the solver changed the matrix")
	}
}

// checkRefusal gives a singular system a load that pushes it as a whole.
func checkRefusal(t *testing.T, solver kkt.Solver, m *model) {
	p, _, _ := m.problem(1)
	floats.AddConst(1, p.F)
	if _, err := kkt.Solve(t.Context(), p, solver); !errors.Is(err, kkt.ErrSingular) {
		t.Errorf("got error %v, want ErrSingular", err)
	}
}

func checkConcurrency(t *testing.T, solver kkt.Solver) {
	p, _, _ := newModel("", 400).mesh(20).ground(0.1).problem(1)
	want, err := kkt.Solve(t.Context(), p, solver)
	if err != nil {
		t.Fatal(err)
	}
	system, err := kkt.Factor(t.Context(), p.K, p.C, solver)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, err := system.Solve(t.Context(), p.F, p.D); err != nil {
				t.Error(err)
			} else if !slices.Equal(got.U, want.U) {
				t.Error("the same problem gave different bits")
			}
		})
	}
	group.Wait()
}

// checkCancellation goes to the solver directly, since the driver checks too.
func checkCancellation(t *testing.T, solver kkt.Solver) {
	k, _ := newModel("", 400).mesh(20).ground(0.1).matrices()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solver.Factor(ctx, k); !errors.Is(err, context.Canceled) {
		t.Errorf("Factor with a cancelled context gave error %v", err)
	}
}
