package csr

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// Gather collects by row the entries that each lists. It calls each twice. The
// rows keep the order of the listing, so the result may need Tidy.
func Gather(rows int, each func(visit func(i, j int, v float64))) Matrix {
	ptr := mem.Make[int](rows + 2)
	each(func(i, _ int, _ float64) { ptr[i+2]++ })
	for i := range rows {
		ptr[i+2] += ptr[i+1]
	}
	a := Matrix{ptr[:rows+1], mem.Make[int](ptr[rows+1]), mem.Make[float64](ptr[rows+1])}
	each(func(i, j int, v float64) {
		a.Ind[ptr[i+1]], a.Val[ptr[i+1]] = j, v
		ptr[i+1]++
	})
	return a
}

// EachEntry visits the entries that m stores, or its nonzeros if it does not list any.
func EachEntry(m mat.Matrix, visit func(i, j int, v float64)) {
	if m, ok := m.(mat.NonZeroDoer); ok {
		m.DoNonZero(visit)
		return
	}
	rows, cols := m.Dims()
	for i := range rows {
		for j := range cols {
			if v := m.At(i, j); v != 0 {
				visit(i, j, v)
			}
		}
	}
}

// Transpose returns the transpose of a, which has the given number of columns.
// Its rows come out sorted even if those of a are not.
func (a Matrix) Transpose(columns int) Matrix {
	return Gather(columns, func(visit func(i, j int, v float64)) {
		for i := range a.Rows() {
			cols, vals := a.Row(i)
			for p, j := range cols {
				visit(j, i, vals[p])
			}
		}
	})
}

// Tidy sorts the rows of a and sums repeated entries, in the order in which they
// stand. It overwrites the storage of a.
func (a Matrix) Tidy() Matrix {
	type entry struct {
		col int
		val float64
	}
	var row []entry
	var p, q int
	for i := range a.Rows() {
		if p == q && ascending(a.Ind[p:a.Ptr[i+1]]) {
			p, q = a.Ptr[i+1], a.Ptr[i+1]
			continue
		}
		row = row[:0]
		for ; p < a.Ptr[i+1]; p++ {
			row = append(row, entry{a.Ind[p], a.Val[p]})
		}
		slices.SortStableFunc(row, func(x, y entry) int { return x.col - y.col })
		for k, e := range row {
			if k > 0 && e.col == row[k-1].col {
				a.Val[q-1] += e.val
				continue
			}
			a.Ind[q], a.Val[q] = e.col, e.val
			q++
		}
		a.Ptr[i+1] = q
	}
	a.Ind, a.Val = a.Ind[:q], a.Val[:q]
	return a
}

func ascending(cols []int) bool {
	for p := 1; p < len(cols); p++ {
		if cols[p] <= cols[p-1] {
			return false
		}
	}
	return true
}
