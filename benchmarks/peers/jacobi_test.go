package peers_test

import (
	"testing"

	"github.com/structural-compression/continuum/benchmarks/peers"
	"github.com/structural-compression/continuum/benchmarks/workloads"
	"github.com/structural-compression/continuum/kkt"
)

// A slip in the recurrence would still converge, but slowly, and so flatter the others.
func TestJacobiTakesTheTextbookNumberOfSteps(t *testing.T) {
	const side = 40
	p, err := workloads.Grid(0, side, side)
	if err != nil {
		t.Fatal(err)
	}
	got, err := kkt.Solve(t.Context(), p, peers.Jacobi{})
	if err != nil || got.Stats.Iterations > 4*side || got.Stats.Refinements > 0 {
		t.Errorf("%+v, error %v", got, err)
	}
}
