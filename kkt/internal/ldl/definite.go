package ldl

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
)

const (
	// leafWidth is the most columns that are eliminated one by one.
	leafWidth = 2 * kernel.TileColumns
	// cornerWidth is the most columns whose rows below their diagonal block are found from it alone.
	cornerWidth = 128
)

// eliminateDefinite turns the columns [from, to) of a panel into those of L, in the rows above end.
// They have had the updates of all earlier columns. By halving, nearly all the work is in products.
func (w *worker) eliminateDefinite(ctx context.Context, p *panel, from, to, end int) error {
	width := to - from
	switch {
	case width <= leafWidth:
		return w.eliminateColumns(p, from, to, end)
	case width <= cornerWidth && end-to >= blockRows:
		if err := w.eliminateDefinite(ctx, p, from, to, to); err != nil {
			return err
		}
		w.solveBelow(p, from, to, end)
		return nil
	case width > blockDepth && w.stopped(ctx):
		return *w.failed.Load()
	}
	m, middle := len(p.rows), from+roundUp(width/2, kernel.TileColumns)
	if err := w.eliminateDefinite(ctx, p, from, middle, end); err != nil {
		return err
	}
	done := p.values[from*m+middle:]
	w.subtract(&product{
		c: p.values[middle*m+middle:], stride: m, rows: end - middle, columns: to - middle,
		a: done, b: done, factorStride: m, depth: middle - from, scale: w.pivots[from:middle],
	})
	return w.eliminateDefinite(ctx, p, middle, to, end)
}

func (w *worker) eliminateColumns(p *panel, from, to, end int) error {
	m, l, d := len(p.rows), p.values, w.pivots
	var row [leafWidth]float64
	for c := from; c < to; c++ {
		for q := from; q < c; q++ {
			row[q-from] = l[q*m+c] * d[q]
		}
		column := l[c*m+c : c*m+end]
		kernel.SubtractColumns(column, l[from*m+c:], m, row[:], 1, c-from)
		k := p.rows[c]
		d[c] = column[0]
		if !(d[c] > DoubtfulPivot*w.a.Diagonal[w.order[k]]) {
			if !(d[c] > 0) {
				return ErrIndefinite
			}
			w.counts.Doubtful++
		}
		w.inverse[k] = 1 / d[c]
		kernel.Scale(column, w.inverse[k], column)
	}
	return nil
}

// solveBelow finds the rows [to, end) of the columns [from, to), whose diagonal block is done.
// No row needs another, so a block of them stays in one thread's cache until it is finished.
func (w *worker) solveBelow(p *panel, from, to, end int) {
	const height, strip = kernel.TileRows, kernel.TileColumns
	m, width := len(p.rows), to-from
	corner := w.reserve(&w.right, roundUp(width, strip)*width) // L D
	kernel.Pack(corner, p.values[from*m+from:], m, width, strip, w.pivots[from:to])
	w.share((end-to+blockRows-1)/blockRows, flopCost*float64(width*width*(end-to)), func(task int, own *tools) {
		first := to + task*blockRows
		l, rows := p.values[from*m+first:], min(blockRows, end-first)
		left := own.reserve(&own.left, blockRows*width)
		for j := 0; j < width; j += strip {
			right, columns := corner[j*width:], min(strip, width-j)
			for i := 0; i < rows && j > 0; i += height {
				kernel.SubtractTile(l[j*m+i:], m, left[i*width:], right, j, min(height, rows-i), columns, false)
			}
			for c := range columns {
				column := l[(j+c)*m:][:rows]
				kernel.SubtractColumns(column, l[j*m:], m, right[j*strip+c:], strip, c)
				kernel.Scale(column, w.inverse[p.rows[from+j+c]], column)
			}
			for i := 0; i < rows && j+strip < width; i += height {
				kernel.Pack(left[i*width+j*height:], l[j*m+i:], m, min(height, rows-i), height, ones[:strip])
			}
		}
	})
}
