package workloads

import (
	"context"
	"errors"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt"
)

// Reduced returns what a back-end is given of p: the system that is left once the supports
// are eliminated. If they leave none, it returns p.
func Reduced(ctx context.Context, p kkt.Problem) (kkt.Problem, error) {
	var r recorder
	if _, err := kkt.Solve(ctx, p, &r); !errors.Is(err, errRecorded) {
		return p, err
	}
	return r.Problem, nil
}

var errRecorded = errors.New("recorded")

// A recorder is a back-end that keeps its system, and does not solve it.
type recorder struct{ kkt.Problem }

func (r *recorder) Factor(_ context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	r.K = a
	return r, nil
}

func (r *recorder) SolveTo(_ context.Context, _, b []float64) (kkt.Stats, error) {
	r.F = slices.Clone(b)
	return kkt.Stats{}, errRecorded
}
