package kkt

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// repairedFactor solves with a factor that has doubtful pivots. The factor is that
// of a nearby matrix, so it serves as the preconditioner of the generalized
// conjugate residual method, which needs a few steps.
type repairedFactor struct {
	*sparseFactor
	a     csr.Matrix
	scale []float64 // weights of the rows in the residual
}

func (f *repairedFactor) SolveTo(ctx context.Context, x, b []float64) (Stats, error) {
	const maxSteps = 30
	stats, n := f.stats, len(b)
	var directions, images [][]float64 // images[k] = S A directions[k], orthonormal
	r, best := make([]float64, n), math.Inf(1)
	trial := make([]float64, n)
	clear(x)
	for ; ; stats.Iterations++ {
		if err := ctx.Err(); err != nil {
			return Stats{}, err
		}
		f.a.ResidualTo(r, trial, b)
		z := make([]float64, n)
		f.factor.SolveTo(z, r)
		floats.Mul(r, f.scale)
		norm := floats.Norm(r, 2)
		if !(norm < best) {
			return stats, nil
		}
		best = norm
		copy(x, trial)
		if norm <= epsilon*floats.Norm(floats.DivTo(make([]float64, n), x, f.scale), 2) || stats.Iterations == maxSteps {
			return stats, nil
		}
		q := make([]float64, n)
		f.a.MulTo(q, z)
		floats.Mul(q, f.scale)
		for k, image := range images {
			overlap := floats.Dot(q, image)
			floats.AddScaled(q, -overlap, image)
			floats.AddScaled(z, -overlap, directions[k])
		}
		length := floats.Norm(q, 2)
		floats.Scale(1/length, q)
		floats.Scale(1/length, z)
		directions, images = append(directions, z), append(images, q)
		floats.AddScaled(trial, floats.Dot(q, r), z)
	}
}
