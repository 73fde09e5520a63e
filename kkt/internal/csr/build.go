package csr

// Gather collects by row the entries that each lists. It calls each twice. The
// rows keep the order of the listing, so the result may need Tidy.
func Gather(rows int, each func(visit func(i, j int, v float64))) Matrix {
	ptr := make([]int, rows+2)
	each(func(i, _ int, _ float64) { ptr[i+2]++ })
	for i := range rows {
		ptr[i+2] += ptr[i+1]
	}
	a := Matrix{ptr[:rows+1], make([]int, ptr[rows+1]), make([]float64, ptr[rows+1])}
	each(func(i, j int, v float64) {
		a.Ind[ptr[i+1]], a.Val[ptr[i+1]] = j, v
		ptr[i+1]++
	})
	return a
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

// Tidy returns a copy of a in which the rows are sorted and repeats are summed.
func (a Matrix) Tidy(columns int) Matrix {
	a = a.Transpose(columns).Transpose(a.Rows())
	var p, q int
	for i := range a.Rows() {
		for start := q; p < a.Ptr[i+1]; p++ {
			if q > start && a.Ind[q-1] == a.Ind[p] {
				a.Val[q-1] += a.Val[p]
				continue
			}
			a.Ind[q], a.Val[q] = a.Ind[p], a.Val[p]
			q++
		}
		a.Ptr[i+1] = q
	}
	a.Ind, a.Val = a.Ind[:q], a.Val[:q]
	return a
}
