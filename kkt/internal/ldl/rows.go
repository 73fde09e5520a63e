package ldl

import (
	"context"
	"math"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// byRows computes L a row at a time, each by a sparse triangular solve with the
// rows above it. It suits factors with short columns. In each row of a, the
// entries left of the diagonal come first and the diagonal next.
func (f *Factor) byRows(ctx context.Context, shape []column, a csr.Matrix) error {
	// What a step needs to know of a column lies in one cache line.
	type state struct {
		y               float64 // entry of the row being computed
		parent, visited int32
		start, end      int32 // the entries so far
	}
	columns := make([]state, len(shape))
	for j, c := range shape {
		columns[j] = state{parent: c.parent, visited: int32(j), start: f.ptr[j], end: f.ptr[j]}
		f.ptr[j+1] = f.ptr[j] + c.count
	}
	size := f.ptr[len(shape)]
	ind, val := make([]int32, size), make([]float64, size)
	f.start, f.ind, f.val = f.ptr, ind, val
	reach := make([]int32, len(shape))

	for k := range int32(len(shape)) {
		if k&pollMask == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		// Gather the row's pattern at the top of reach, descendants first.
		var d float64
		top := len(reach)
		cols, vals := a.Row(int(k))
		for p, j := range cols {
			if j >= int(k) {
				if j == int(k) {
					d = vals[p]
				}
				break
			}
			columns[j].y = vals[p]
			path := 0
			for i := int32(j); columns[i].visited != k; i = columns[i].parent {
				columns[i].visited = k
				reach[path] = i
				path++
			}
			for ; path > 0; path-- {
				top--
				reach[top] = reach[path-1]
			}
		}
		magnitude := math.Abs(d)
		for _, j := range reach[top:] {
			c := &columns[j]
			y := c.y
			c.y = 0
			above := val[c.start:c.end]
			for p, i := range ind[c.start:c.end] {
				columns[i].y -= above[p] * y
			}
			l := y / f.d[j]
			d -= l * y
			magnitude += math.Abs(l * y)
			ind[c.end], val[c.end] = k, l
			c.end++
		}
		f.setPivot(int(k), d, magnitude)
	}
	return nil
}
