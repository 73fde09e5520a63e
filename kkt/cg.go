package kkt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
// Unless diagonal dominance proves the matrix regular, Factor spends a solve or two
// on finding out.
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
	const defaultTolerance = 1e-12
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.Tolerance = cmp.Or(max(c.Tolerance, 0), defaultTolerance)
	c.MaxIterations = cmp.Or(max(c.MaxIterations, 0), 1000+20*a.Rows())
	if slices.Min(d.diagonal) > 0 {
		method := newGaussSeidel(a, d.diagonal)
		if d.grounded {
			return iterative{c, method}, nil
		}
		if err := c.checkRegular(ctx, newProbe(a, method.scale), method); !errors.Is(err, errIndefinite) {
			return iterative{c, method}, err
		}
	}
	method := minres{a, a.Equilibrate()}
	return iterative{c, method}, c.checkRegular(ctx, newProbe(a, method.scale), method)
}

// checkRegular gives the probe a second try, on which an ill-conditioned matrix
// yields the rest of the vector and a singular one does not.
func (c CG) checkRegular(ctx context.Context, p probe, method krylov) error {
	const firstTolerance, secondTolerance = 1e-14, 1e-8
	first, err := p.try(ctx, iterative{CG{firstTolerance, c.MaxIterations}, method})
	if !errors.Is(err, errNullSpace) {
		return err
	}
	_, err = p.try(ctx, iterative{CG{secondTolerance, 2 * first.Iterations}, method})
	if errors.Is(err, ErrNotConverged) {
		return errNullSpace
	}
	return err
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
