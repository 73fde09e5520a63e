package kkt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// CG solves by conjugate gradients with a symmetric Gauss–Seidel preconditioner.
// It needs no more memory than the matrix, and suits well-conditioned graphs
// whose factor would fill in. Indefinite matrices, which general constraints
// give, go to the sister method MINRES with diagonal scaling.
//
// Unless diagonal dominance proves the matrix regular, Factor spends one solve on
// finding out.
type CG struct {
	// Tolerance is the factor by which the preconditioned residual must fall. Zero
	// or less means 1e-12. A loose one saves nothing, since the driver refines.
	Tolerance float64
	// MaxIterations limits each solve. Zero or less means 1,000 plus 20 for each unknown.
	MaxIterations int
}

// Factor implements Solver.
func (c CG) Factor(ctx context.Context, a *sparse.CSR) (Factorization, error) {
	m := csr.View(a)
	return c.factor(ctx, m, measureDominance(m))
}

func (c CG) factor(ctx context.Context, a csr.Matrix, d dominance) (Factorization, error) {
	const defaultTolerance, probeTolerance = 1e-12, 1e-14
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.Tolerance = cmp.Or(max(c.Tolerance, 0), defaultTolerance)
	c.MaxIterations = cmp.Or(max(c.MaxIterations, 0), 1000+20*a.Rows())
	strict := CG{Tolerance: probeTolerance, MaxIterations: c.MaxIterations}
	if slices.Min(d.diagonal) > 0 {
		method := newGaussSeidel(a, d.diagonal)
		if d.grounded {
			return iterative{c, method}, nil
		}
		if err := probe(ctx, a, method.scale, iterative{strict, method}); !errors.Is(err, errIndefinite) {
			return iterative{c, method}, err
		}
	}
	method := minres{a, a.Equilibrate()}
	return iterative{c, method}, probe(ctx, a, method.scale, iterative{strict, method})
}

var errIndefinite = fmt.Errorf("%w: cg met a direction without stiffness", ErrNotConverged)

// krylov is an iterative method on one matrix.
type krylov interface {
	// iterate overwrites x, which holds a right-hand side of norm 1, with the
	// solution. After each step it passes the relative residual to done, and it
	// stops if that returns true.
	iterate(x []float64, done func(residual float64) bool) error
}

// iterative owns stopping and counting for a Krylov method.
type iterative struct {
	settings CG
	method   krylov
}

func (f iterative) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	stats := Stats{Solver: "cg"}
	// The methods square their vectors, which must not overflow or underflow.
	size := maxAbs(b)
	if size == 0 {
		clear(x)
		return stats, nil
	}
	for i, v := range b {
		x[i] = v / size
	}
	var last float64
	err := f.method.iterate(x, func(residual float64) bool {
		stats.Iterations++
		last = residual
		return !(residual > f.settings.Tolerance) || stats.Iterations >= f.settings.MaxIterations || ctx.Err() != nil
	})
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Stats{}, err
	}
	if !(last <= f.settings.Tolerance) {
		return Stats{}, fmt.Errorf("%w: cg is at a residual of %.1e after %d iterations", ErrNotConverged, last, stats.Iterations)
	}
	floats.Scale(size, x)
	return stats, nil
}

// gaussSeidel holds S A S = L + I + Lᵀ, with S diagonal and L strictly lower
// triangular. Conjugate gradients run on B = (I + L)⁻¹ S A S (I + Lᵀ)⁻¹. A product
// with B takes one sweep each way and none with A (Eisenstat's trick), so the
// preconditioner is nearly free.
type gaussSeidel struct {
	scale []float64
	ptr   []int
	ind   []int32
	val   []float64
}

func newGaussSeidel(a csr.Matrix, diagonal []float64) *gaussSeidel {
	n := a.Rows()
	size := (a.Nonzeros() - n) / 2
	g := &gaussSeidel{make([]float64, n), make([]int, n+1), make([]int32, size), make([]float64, size)}
	var q int
	for i, d := range diagonal {
		s := 1 / math.Sqrt(d)
		g.scale[i] = s
		cols, vals := a.Row(i)
		for p := 0; cols[p] < i; p++ {
			g.ind[q], g.val[q] = int32(cols[p]), s*vals[p]*g.scale[cols[p]]
			q++
		}
		g.ptr[i+1] = q
	}
	return g
}

// forward overwrites x with (I + L)⁻¹ x.
func (g *gaussSeidel) forward(x []float64) {
	for i, sum := range x {
		lo, hi := g.ptr[i], g.ptr[i+1]
		vals := g.val[lo:hi]
		for p, j := range g.ind[lo:hi] {
			sum -= vals[p] * x[j]
		}
		x[i] = sum
	}
}

// backward overwrites x with (I + Lᵀ)⁻¹ x.
func (g *gaussSeidel) backward(x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		lo, hi := g.ptr[i], g.ptr[i+1]
		vals, xi := g.val[lo:hi], x[i]
		for p, j := range g.ind[lo:hi] {
			x[j] -= vals[p] * xi
		}
	}
}

func (g *gaussSeidel) iterate(x []float64, done func(float64) bool) error {
	n := len(x)
	work := make([]float64, 4*n)
	r, p, t, q := work[:n], work[n:2*n], work[2*n:3*n], work[3*n:]
	floats.MulTo(r, x, g.scale)
	g.forward(r)
	clear(x)
	copy(p, r)
	rho := floats.Dot(r, r)
	for first := rho; ; {
		copy(t, p)
		g.backward(t) // t = (I + Lᵀ)⁻¹ p
		floats.AddScaledTo(q, p, -1, t)
		g.forward(q)
		floats.Add(q, t) // q = B p
		curvature := floats.Dot(p, q)
		if !(curvature > 0) {
			return errIndefinite
		}
		floats.AddScaled(x, rho/curvature, t)
		floats.AddScaled(r, -rho/curvature, q)
		next := floats.Dot(r, r)
		if done(math.Sqrt(next / first)) {
			floats.Mul(x, g.scale)
			return nil
		}
		floats.AddScaledTo(p, r, next/rho, p)
		rho = next
	}
}
