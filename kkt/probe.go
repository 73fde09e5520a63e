package kkt

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

var errNullSpace = fmt.Errorf("%w: a part is free to move, or constraints depend on each other", ErrSingular)

// The most solves that a probe may take.
const (
	quickProbe   = 2
	patientProbe = 10
)

// checkRegular tests a for singularity by asking f to recover a known vector from its
// image, and then what it has missed of that, and so on. For a regular matrix what is
// missed shrinks fast, in any units. The part that lies in a null space never comes back.
func checkRegular(ctx context.Context, a *sym.Matrix, f Factorization, solves int) error {
	const recovered, leastShrink, tolerance = 1e-7, 0.03, 1e-14
	scale := a.Scale()
	// The vector is positive, so that it never misses the rigid motion of a structure.
	lost, x, b := mem.Make[float64](len(scale)), mem.Make[float64](len(scale)), mem.Make[float64](len(scale))
	random := rand.New(rand.NewPCG(1, 1))
	for i, s := range scale {
		lost[i] = s * (1 + 4*random.Float64())
	}
	var previous float64
	for step := range solves {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.MulTo(b, lost)
		var err error
		if t, ok := f.(tolerant); ok {
			_, err = t.solveWithin(ctx, x, b, tolerance)
		} else {
			_, err = f.SolveTo(ctx, x, b)
		}
		if err != nil {
			return err
		}
		kernel.AddScaled(lost, lost, -1, x)
		size := maxAbs(floats.DivTo(x, lost, scale))
		if size <= recovered {
			return nil
		}
		if step > 1 && !(size < leastShrink*previous) {
			break
		}
		previous = size
	}
	return errNullSpace
}

// randomLoad returns a load, and a tolerance to which no method can solve for it if a is
// singular: a null vector takes a share of about 1/√n of the load, and that stays in the
// residual. The chance that the share is below the tolerance is about one in a thousand.
func randomLoad(a *sym.Matrix) (b []float64, tolerance float64) {
	b = mem.Make[float64](a.Order())
	random := rand.New(rand.NewPCG(1, 1))
	for i, s := range a.Scale() {
		b[i] = (random.Float64() - 0.45) / s
	}
	return b, 1e-3 / math.Sqrt(float64(len(b)))
}

// nearlyFree reports a solution of A x = b that stores so little energy for its size that
// rounding errors may be all that holds it.
func nearlyFree(a *sym.Matrix, x, b []float64) bool {
	const suspect = 1e11
	var size float64
	for i, v := range x {
		size += math.Abs(a.Diagonal[i]) * v * v
	}
	return !(size < suspect*math.Abs(kernel.Dot(x, b)))
}
