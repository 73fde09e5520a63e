package kkt

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// contradiction looks for a row of C u = d that no u can satisfy along with the
// others, to explain why a system with n unknowns is singular.
//
// The step r ← δ (C Cᵀ + δ I)⁻¹ r wipes out the part of r that is in the range of C
// and leaves the rest. It is a solve with the quasi-definite [I Cᵀ; C −δI].
func contradiction(ctx context.Context, c csr.Matrix, n int, d []float64) (row int, found bool) {
	const delta, steps, noise = 1e-9, 4, 1e-5
	if maxAbs(d) == 0 {
		return 0, false
	}
	x, b := make([]float64, n+len(d)), make([]float64, n+len(d))
	misfit := b[n:]
	a := csr.Gather(len(b), func(visit func(i, j int, v float64)) {
		for j := range n {
			visit(j, j, 1)
		}
		for i := range d {
			cols, vals := c.Row(i)
			size := maxAbs(vals)
			if size == 0 {
				size = 1
			}
			for p, j := range cols {
				visit(j, n+i, vals[p]/size)
				visit(n+i, j, vals[p]/size)
			}
			visit(n+i, n+i, -delta)
			misfit[i] = d[i] / size
		}
	})
	factor, err := Sparse{}.Factor(ctx, a.Square())
	if err != nil {
		return 0, false
	}
	first, previous := maxAbs(misfit), 0.0
	for range steps {
		previous = maxAbs(misfit)
		if _, err := factor.SolveTo(ctx, x, b); err != nil {
			return 0, false
		}
		floats.ScaleTo(misfit, -delta, x[n:])
	}
	left := maxAbs(misfit)
	for i, v := range misfit {
		if math.Abs(v) > left/2 {
			row = i
		}
	}
	return row, left > noise*first && left > 0.99*previous
}
