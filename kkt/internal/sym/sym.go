// Package sym holds a symmetric matrix in the form that the built-in solvers work
// on: its diagonal and one triangle, with 32-bit indices.
package sym

import (
	"slices"
	"sync"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// Matrix is a symmetric matrix. It does not change once it is built.
type Matrix struct {
	// Diagonal holds the diagonal, with zeros where none was stored.
	Diagonal []float64
	// Right of the diagonal, row i holds Val[Ptr[i]:Ptr[i+1]] in the ascending
	// columns Ind[Ptr[i]:Ptr[i+1]].
	Ptr, Ind []int32
	Val      []float64
	// Coupling holds the sum of the magnitudes in each whole row, less the diagonal.
	Coupling []float64
	// Nonzeros is the number of entries that were stored, in both triangles.
	Nonzeros int
	// Touched marks at least the rows that [Extract] took an entry from, by their numbers before that.
	Touched []bool
	// Arena, unless it is nil, lends the matrix its arrays, and what is made from it theirs.
	Arena *mem.Arena

	positive                 bool
	scaled, rooted, compared sync.Once
	scale, roots             []float64
	worst                    float64
}

// Order returns the number of rows.
func (a *Matrix) Order() int { return len(a.Diagonal) }

// Row returns the storage of row i, right of the diagonal.
func (a *Matrix) Row(i int) (cols []int32, vals []float64) {
	lo, hi := a.Ptr[i], a.Ptr[i+1]
	return a.Ind[lo:hi], a.Val[lo:hi]
}

// SamePattern reports whether a and b store the same entries off the diagonal.
func (a *Matrix) SamePattern(b *Matrix) bool {
	return slices.Equal(a.Ptr, b.Ptr) && slices.Equal(a.Ind, b.Ind)
}

// PositiveDiagonal reports whether a passes the first test of a definite matrix.
func (a *Matrix) PositiveDiagonal() bool { return a.positive }

// MulTo overwrites y, which is not x, with A x.
func (a *Matrix) MulTo(y, x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		xi := x[i]
		sum := a.Diagonal[i] * xi
		cols, vals := a.Row(i)
		for p, j := range cols {
			sum += vals[p] * x[j]
			y[j] += vals[p] * xi
		}
		y[i] = sum
	}
}

// Whole returns both triangles. It leaves out the zeros of the diagonal.
func (a *Matrix) Whole() csr.Matrix {
	return csr.Gather(a.Order(), func(visit func(i, j int, v float64)) {
		for i, d := range a.Diagonal {
			if d != 0 {
				visit(i, i, d)
			}
			cols, vals := a.Row(i)
			for p, j := range cols {
				visit(i, int(j), vals[p])
				visit(int(j), i, vals[p])
			}
		}
	})
}
