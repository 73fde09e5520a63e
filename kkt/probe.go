package kkt

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

var errNullSpace = fmt.Errorf("%w: a part is free to move, or constraints depend on each other", ErrSingular)

// A probe tests a matrix for singularity by asking a solver to recover a known
// vector from its image: the part that lies in a null space cannot come back.
type probe struct {
	a     csr.Matrix
	scale []float64 // the units of the unknowns
	lost  []float64 // what has not been recovered yet
}

// newProbe starts from a pseudo-random vector with a fixed seed. It is positive,
// so that it never misses the rigid motion of a structure.
func newProbe(a csr.Matrix, scale []float64) probe {
	p := probe{a, scale, make([]float64, len(scale))}
	random := rand.New(rand.NewPCG(1, 1))
	for i, s := range scale {
		p.lost[i] = s * (1 + 4*random.Float64())
	}
	return p
}

// try has f recover what is still lost, and returns errNullSpace if too much stays so.
func (p probe) try(ctx context.Context, f Factorization) (Stats, error) {
	const tolerance = 1e-3
	x, b := make([]float64, len(p.lost)), make([]float64, len(p.lost))
	p.a.MulTo(b, p.lost)
	stats, err := f.SolveTo(ctx, x, b)
	if err != nil {
		return stats, err
	}
	floats.Sub(p.lost, x)
	if !(floats.Norm(floats.DivTo(x, p.lost, p.scale), 2) <= tolerance) {
		return stats, errNullSpace
	}
	return stats, nil
}
