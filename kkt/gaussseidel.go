package kkt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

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
	for i, xi := range slices.Backward(x) {
		lo, hi := g.ptr[i], g.ptr[i+1]
		vals := g.val[lo:hi]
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
