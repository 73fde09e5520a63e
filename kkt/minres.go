package kkt

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// minres is the minimum residual method of Paige and Saunders on S A S, where S
// is diagonal. Lanczos's recurrence makes the matrix tridiagonal a column at a
// time, and plane rotations keep that in triangular form.
type minres struct {
	a     csr.Matrix
	scale []float64
}

func (m minres) iterate(x []float64, done func(float64) bool) error {
	vector := func() []float64 { return make([]float64, len(x)) }
	v, vOld, next := vector(), vector(), vector() // Lanczos vectors
	w, wOld, scaled := vector(), vector(), vector()

	first := floats.Norm(floats.MulTo(v, x, m.scale), 2)
	floats.Scale(1/first, v)
	clear(x)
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
			return ErrSingular
		}
		cosOld, sinOld, cos, sin = cos, sin, diagonal/pivot, betaNext/pivot

		for i := range wOld {
			wOld[i] = (scaled[i] - near*w[i] - far*wOld[i]) / pivot
		}
		w, wOld = wOld, w
		floats.AddScaled(x, cos*residual, w)
		residual *= -sin
		if done(math.Abs(residual) / first) {
			return nil
		}
		floats.Scale(1/betaNext, next)
		vOld, v, next, beta = v, next, vOld, betaNext
	}
}
