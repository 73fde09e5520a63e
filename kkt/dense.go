package kkt

import (
	"context"
	"errors"
	"fmt"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// MaxDense is the most unknowns that Dense accepts.
const MaxDense = 10_000

// Dense solves with gonum's Cholesky factorization, or with its pivoted LU
// factorization if the matrix is not positive definite. It takes cubic time and
// quadratic memory, and cannot be cancelled in the middle of a factorization.
type Dense struct{}

// Factor implements Solver.
func (s Dense) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	return factorCSR(ctx, s, a)
}

func (Dense) factor(ctx context.Context, a *sym.Matrix) (Factorization, error) {
	n := a.Order()
	if n > MaxDense {
		return nil, fmt.Errorf("%w: %d unknowns, and the limit of the dense solver is %d", ErrTooLarge, n, MaxDense)
	}
	a, err := a.Matched(ctx)
	if err != nil {
		return nil, err
	}
	scale := a.Scale()
	scaled := make([]float64, n*n)
	for i, s := range scale {
		scaled[i*n+i] = s * a.Diagonal[i] * s
		cols, vals := a.Row(i)
		for p, j := range cols {
			v := s * vals[p] * scale[j]
			scaled[i*n+int(j)], scaled[int(j)*n+i] = v, v
		}
	}
	f := &denseFactor{scale: scale, stats: Stats{Solver: "dense", Fill: n * (n + 1) / 2}}
	var condition float64
	var cholesky mat.Cholesky
	if cholesky.Factorize(mat.NewSymDense(n, scaled)) {
		condition, f.solve, f.stats.Inertia = cholesky.Cond(), cholesky.SolveVecTo, Inertia{Positive: n}
	} else {
		var lu mat.LU
		lu.Factorize(mat.NewDense(n, n, scaled))
		condition, f.stats.Fill = lu.Cond(), n*n
		f.solve = func(x *mat.VecDense, b mat.Vector) error { return lu.SolveVecTo(x, false, b) }
	}
	// Scaling does not always remove the units from the condition number, so a probe has the last word.
	const doubtful = 1e12
	if condition < doubtful {
		return f, nil
	}
	return f, checkRegular(ctx, a, f, patientProbe)
}

// denseFactor is a factorization of S A S, where S is diagonal.
type denseFactor struct {
	scale []float64
	solve func(x *mat.VecDense, b mat.Vector) error
	stats Stats
}

func (f *denseFactor) SolveTo(_ context.Context, x, b []float64) (Stats, error) {
	v := mat.NewVecDense(len(x), floats.MulTo(x, f.scale, b))
	// With a finite condition number gonum has solved, and only warns.
	var condition mat.Condition
	if err := f.solve(v, v); err != nil && (!errors.As(err, &condition) || !isFinite(float64(condition))) {
		return Stats{}, errNullSpace
	}
	floats.Mul(x, f.scale)
	return f.stats, nil
}
