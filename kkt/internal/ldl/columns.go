package ldl

import (
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// pattern holds the rows of each column of L below the diagonal, in ascending order.
type pattern struct{ ptr, ind []int32 }

// upper returns row k of a right of the diagonal, and the diagonal entry.
func upper(a csr.Matrix, k int) (cols []int, vals []float64, diagonal float64) {
	start, end := a.Ptr[k], a.Ptr[k+1]
	p := end
	for p > start && a.Ind[p-1] > k {
		p--
	}
	if p > start && a.Ind[p-1] == k {
		diagonal = a.Val[p-1]
	}
	return a.Ind[p:end], a.Val[p:end], diagonal
}

// findPattern computes the pattern of L from the upper triangle of a, or gives up
// with ErrFill. A column has its rows of A and those of its children, the columns
// whose first row it is. With checkDiagonal, it also gives up if a row with a zero
// diagonal comes before one of its neighbours.
func findPattern(ctx context.Context, a csr.Matrix, maxFill, maxColumn int, checkDiagonal bool) (pattern, error) {
	// The zero value means none, so all three hold an index plus one.
	type links struct{ child, sibling, visited int32 }
	n := a.Rows()
	tree := make([]links, n)
	ptr, ind := make([]int32, n+1), make([]int32, 0, a.Nonzeros())
	for j := range n {
		if j&pollMask == 0 && ctx.Err() != nil {
			return pattern{}, ctx.Err()
		}
		cols, _, diagonal := upper(a, j)
		if checkDiagonal && diagonal == 0 && len(cols) > 0 {
			return pattern{}, ErrFill
		}
		start, stamp := len(ind), int32(j+1)
		if cap(ind)-start < lowFillColumn {
			ind = slices.Grow(ind, start) // append alone would grow by quarters
		}
		for _, i := range cols {
			tree[i].visited = stamp
			ind = append(ind, int32(i))
		}
		for c := tree[j].child; c != 0; c = tree[c-1].sibling {
			for _, i := range ind[ptr[c-1]+1 : ptr[c]] {
				if tree[i].visited != stamp {
					tree[i].visited = stamp
					ind = append(ind, i)
				}
			}
		}
		rows := ind[start:]
		if len(rows) > maxColumn || len(ind)+n > maxFill {
			return pattern{}, ErrFill
		}
		if len(rows) > len(cols) {
			slices.Sort(rows)
		}
		if len(rows) > 0 {
			parent := &tree[rows[0]]
			tree[j].sibling, parent.child = parent.child, stamp
		}
		ptr[j+1] = int32(len(ind))
	}
	return pattern{ptr, ind}, nil
}

// byColumns computes L a column at a time, and subtracts each column's outer
// product from the later ones at once. That takes one pass over the factor, however
// many dense rows it has, and suits short columns. It reads the upper triangle of a.
func (f *Factor) byColumns(ctx context.Context, a csr.Matrix, shape pattern) error {
	f.ptr, f.start, f.ind, f.val = shape.ptr, shape.ptr, shape.ind, make([]float64, len(shape.ind))
	ptr, ind, val, d := f.ptr, f.ind, f.val, f.d
	magnitude := make([]float64, len(d))
	for j := range d {
		if j&pollMask == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		rows, column := ind[ptr[j]:ptr[j+1]], val[ptr[j]:ptr[j+1]]
		cols, vals, diagonal := upper(a, j)
		for p, at := 0, 0; p < len(cols); at++ {
			if int(rows[at]) == cols[p] {
				column[at] += vals[p]
				p++
			}
		}
		f.setPivot(j, d[j]+diagonal, magnitude[j]+math.Abs(diagonal))
		pivot := d[j]
		for p, i := range rows {
			l := column[p] / pivot
			d[i] -= l * column[p]
			magnitude[i] += math.Abs(l * column[p])
			column[p] = l
			// Column i has all the remaining rows, and perhaps others.
			rest, at, end := rows[p+1:], int(ptr[i]), int(ptr[i+1])
			if len(rest) == end-at {
				subtract(val[at:end], column[p+1:], l)
				continue
			}
			for q, row := range rest {
				at = seek(ind, at, end, row)
				val[at] -= l * column[p+1+q]
				at++
			}
		}
	}
	return nil
}

// seek returns the position of row in the ascending ind[at:end], which has it.
func seek(ind []int32, at, end int, row int32) int {
	const stride = 16
	for at+stride < end && ind[at+stride] <= row {
		at += stride
	}
	for ind[at] != row {
		at++
	}
	return at
}
