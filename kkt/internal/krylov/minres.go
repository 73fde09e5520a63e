package krylov

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// minres is the minimum residual method of Paige and Saunders on S A S, where S
// is diagonal. Lanczos's recurrence makes the matrix tridiagonal a column at a
// time, and plane rotations keep that in triangular form.
type minres struct {
	a     *sym.Matrix
	scale []float64
}

// Diagonal is the name of the preconditioner of MINRES.
const Diagonal = "diagonal"

// MINRES is the minimum residual method, for any symmetric matrix.
func MINRES(a *sym.Matrix) Method { return minres{a, a.Scale()} }

func (m minres) Name() string { return Diagonal }

func (m minres) Cost() float64 {
	return 3*rowCost*float64(m.a.Order()) + 3*edgeCost*float64(len(m.a.Ind))
}

func (m minres) Iterate(x, b []float64, done func(float64) bool) error {
	vector := func() []float64 { return make([]float64, len(x)) }
	v, vOld, next := vector(), vector(), vector() // Lanczos vectors
	w, wOld, scaled := vector(), vector(), vector()

	size := normalize(floats.MulTo(v, b, m.scale))
	first := floats.Norm(v, 2)
	clear(x)
	if first == 0 {
		return nil
	}
	floats.Scale(1/first, v)
	residual, beta := first, 0.0
	cos, sin, cosOld, sinOld := 1.0, 0.0, 1.0, 0.0
	for {
		m.a.MulTo(next, floats.MulTo(scaled, v, m.scale))
		floats.Mul(next, m.scale)
		floats.AddScaled(next, -beta, vOld)
		alpha := floats.Dot(next, v)
		floats.AddScaled(next, -alpha, v)
		betaNext := math.Sqrt(floats.Dot(next, next))

		// The last two rotations turn the column (β, α, βNext), and a new one clears βNext.
		far, turned := sinOld*beta, cosOld*beta
		near, diagonal := cos*turned+sin*alpha, cos*alpha-sin*turned
		pivot := math.Hypot(diagonal, betaNext)
		if pivot == 0 {
			return ErrBreakdown
		}
		cosOld, sinOld, cos, sin = cos, sin, diagonal/pivot, betaNext/pivot

		for i := range wOld {
			wOld[i] = (scaled[i] - near*w[i] - far*wOld[i]) / pivot
		}
		w, wOld = wOld, w
		floats.AddScaled(x, cos*residual, w)
		residual *= -sin
		if done(math.Abs(residual) / first) {
			floats.Scale(size, x)
			return nil
		}
		floats.Scale(1/betaNext, next)
		vOld, v, next, beta = v, next, vOld, betaNext
	}
}
