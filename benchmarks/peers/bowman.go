// Package peers plugs other libraries' solvers into package kkt, for comparison.
//
// The peers in C need cgo, SuiteSparse (Debian's libsuitesparse-dev) and the build tag
// cholmod.
package peers

import (
	"context"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
)

// Bowman is the Cholesky factorization of github.com/james-bowman/sparse. It takes
// quadratic time at best, and answers NaN if the matrix is not positive definite.
type Bowman struct{}

// Factor implements kkt.Solver.
func (Bowman) Factor(ctx context.Context, a *sparse.CSR) (kkt.Factorization, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f := new(bowmanFactor)
	f.cholesky.Factorize(a)
	return f, nil
}

type bowmanFactor struct{ cholesky sparse.Cholesky }

func (f *bowmanFactor) SolveTo(_ context.Context, x, b []float64) (kkt.Stats, error) {
	return kkt.Stats{Solver: "bowman"}, f.cholesky.SolveVecTo(mat.NewVecDense(len(x), x), mat.NewVecDense(len(b), b))
}
