package kkt

import (
	"math"
	"slices"

	"github.com/james-bowman/sparse"
)

// csr is a matrix in compressed rows whose column indices strictly increase.
type csr struct {
	ptr, ind []int
	val      []float64
}

// view shares the storage of a.
func view(a *sparse.CSR) csr {
	raw := a.RawMatrix()
	return csr{raw.Indptr, raw.Ind, raw.Data}
}

// square shares the storage of a square matrix.
func (a csr) square() *sparse.CSR { return sparse.NewCSR(a.rows(), a.rows(), a.ptr, a.ind, a.val) }

func (a csr) rows() int { return len(a.ptr) - 1 }

func (a csr) nonzeros() int { return a.ptr[a.rows()] }

func (a csr) row(i int) (cols []int, vals []float64) {
	lo, hi := a.ptr[i], a.ptr[i+1]
	return a.ind[lo:hi], a.val[lo:hi]
}

func (a csr) at(i, j int) float64 {
	cols, vals := a.row(i)
	if p, ok := slices.BinarySearch(cols, j); ok {
		return vals[p]
	}
	return 0
}

// dot returns the product of row i and x.
func (a csr) dot(i int, x []float64) (sum float64) {
	cols, vals := a.row(i)
	for p, j := range cols {
		sum += vals[p] * x[j]
	}
	return sum
}

// norm returns the largest absolute row sum.
func (a csr) norm() (norm float64) {
	for i := range a.rows() {
		var sum float64
		for _, v := range a.val[a.ptr[i]:a.ptr[i+1]] {
			sum += math.Abs(v)
		}
		if sum > norm {
			norm = sum
		}
	}
	return norm
}

// transpose returns the transpose of a, which has n columns. Its rows come out
// sorted even if those of a are not.
func (a csr) transpose(n int) csr {
	nnz := a.nonzeros()
	t := csr{make([]int, n+2), make([]int, nnz), make([]float64, nnz)}
	for _, j := range a.ind[:nnz] {
		t.ptr[j+2]++
	}
	for j := range n {
		t.ptr[j+2] += t.ptr[j+1]
	}
	for i := range a.rows() {
		cols, vals := a.row(i)
		for p, j := range cols {
			q := t.ptr[j+1]
			t.ind[q], t.val[q] = i, vals[p]
			t.ptr[j+1]++
		}
	}
	t.ptr = t.ptr[:n+1]
	return t
}

// equilibrate returns the diagonal of S for which the largest entry in each row
// of the symmetric S A S is near 1 (Ruiz's iteration).
func (a csr) equilibrate() []float64 {
	const sweeps = 8
	scale := slices.Repeat([]float64{1}, a.rows())
	next := make([]float64, a.rows())
	for range sweeps {
		for i, s := range scale {
			var largest float64
			cols, vals := a.row(i)
			for p, j := range cols {
				largest = max(largest, math.Abs(s*vals[p]*scale[j]))
			}
			next[i] = s
			if largest > 0 {
				next[i] /= math.Sqrt(largest)
			}
		}
		scale, next = next, scale
	}
	return scale
}

// maxAbs returns ‖x‖∞, or NaN if x holds one.
func maxAbs(x []float64) float64 {
	// Without their signs, floats order as their bits do, and NaNs come last.
	var largest uint64
	for _, v := range x {
		largest = max(largest, math.Float64bits(v)&^(1<<63))
	}
	return math.Float64frombits(largest)
}

func isFinite(v float64) bool { return v-v == 0 }
