package kkt

import (
	"context"
	"fmt"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// MaxDense is the most unknowns that Dense accepts.
const MaxDense = 10_000

// Dense solves with gonum's Cholesky factorization, or with its pivoted LU
// factorization if the matrix is not positive definite. It takes cubic time and
// quadratic memory, and cannot be cancelled in the middle of a factorization.
type Dense struct{}

// Factor implements Solver.
func (Dense) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	m := csr.View(a)
	n := m.Rows()
	if n > MaxDense {
		return nil, fmt.Errorf("%w: %d unknowns, and the limit of the dense solver is %d", ErrTooLarge, n, MaxDense)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Scaling makes the condition number a test of singularity, whatever the units.
	scale := m.Equilibrate()
	scaled := make([]float64, n*n)
	for i := range n {
		cols, vals := m.Row(i)
		for p, j := range cols {
			scaled[i*n+j] = scale[i] * vals[p] * scale[j]
		}
	}
	f := &denseFactor{scale: scale, fill: n * (n + 1) / 2}
	var cholesky mat.Cholesky
	if cholesky.Factorize(mat.NewSymDense(n, scaled)) {
		f.cond, f.solve = cholesky.Cond(), cholesky.SolveVecTo
	} else {
		var lu mat.LU
		lu.Factorize(mat.NewDense(n, n, scaled))
		f.cond, f.fill = lu.Cond(), n*n
		f.solve = func(x *mat.VecDense, b mat.Vector) error { return lu.SolveVecTo(x, false, b) }
	}
	if !(f.cond < maxCondition) {
		return nil, fmt.Errorf("%w: condition number %.1e", ErrSingular, f.cond)
	}
	return f, nil
}

// denseFactor is a factorization of S A S, where S is diagonal.
type denseFactor struct {
	scale []float64
	solve func(x *mat.VecDense, b mat.Vector) error
	cond  float64
	fill  int
}

func (f *denseFactor) SolveTo(_ context.Context, x, b []float64) (Stats, error) {
	for i, s := range f.scale {
		x[i] = s * b[i]
	}
	v := mat.NewVecDense(len(x), x)
	if err := f.solve(v, v); err != nil {
		return Stats{}, fmt.Errorf("%w: %w", ErrSingular, err)
	}
	for i, s := range f.scale {
		x[i] *= s
	}
	return Stats{Solver: "dense", Fill: f.fill}, nil
}
