// Package csr holds the sparse matrix that the solvers work on.
package csr

import (
	"slices"

	"github.com/james-bowman/sparse"
)

// Matrix is a matrix in compressed rows whose column indices strictly increase.
type Matrix struct {
	Ptr, Ind []int
	Val      []float64
}

// View shares the storage of a.
func View(a *sparse.CSR) Matrix {
	raw := a.RawMatrix()
	return Matrix{raw.Indptr, raw.Ind, raw.Data}
}

// Square shares the storage of a square matrix.
func (a Matrix) Square() *sparse.CSR { return sparse.NewCSR(a.Rows(), a.Rows(), a.Ptr, a.Ind, a.Val) }

// Rows returns the number of rows.
func (a Matrix) Rows() int { return len(a.Ptr) - 1 }

// Nonzeros returns the number of stored entries.
func (a Matrix) Nonzeros() int { return a.Ptr[a.Rows()] }

// Row returns the storage of row i.
func (a Matrix) Row(i int) (cols []int, vals []float64) {
	lo, hi := a.Ptr[i], a.Ptr[i+1]
	return a.Ind[lo:hi], a.Val[lo:hi]
}

// At returns the entry in row i and column j.
func (a Matrix) At(i, j int) float64 {
	cols, vals := a.Row(i)
	if p, ok := slices.BinarySearch(cols, j); ok {
		return vals[p]
	}
	return 0
}

// Dot returns the product of row i and x.
func (a *Matrix) Dot(i int, x []float64) (sum float64) {
	ind, val := a.Ind, a.Val
	for p, end := a.Ptr[i], a.Ptr[i+1]; p < end; p++ {
		sum += val[p] * x[ind[p]]
	}
	return sum
}
