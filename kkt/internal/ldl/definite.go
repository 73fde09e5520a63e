package ldl

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
)

// leafWidth is the most columns that are eliminated one by one.
const leafWidth = 2 * kernel.TileColumns

// eliminateDefinite turns the columns [from, to) of a panel into those of L. They have
// had the updates of all earlier columns. By halving, nearly all the work is in products.
func (w *worker) eliminateDefinite(ctx context.Context, p *panel, from, to int) error {
	m, l, d := len(p.rows), p.values, w.pivots
	if to-from > leafWidth {
		if to-from > blockDepth && w.stopped(ctx) {
			return *w.failed.Load()
		}
		middle := from + roundUp((to-from)/2, kernel.TileColumns)
		if err := w.eliminateDefinite(ctx, p, from, middle); err != nil {
			return err
		}
		done := l[from*m+middle:]
		w.subtract(&product{
			c: l[middle*m+middle:], stride: m, rows: m - middle, columns: to - middle,
			a: done, b: done, factorStride: m, depth: middle - from, scale: d[from:middle],
		})
		return w.eliminateDefinite(ctx, p, middle, to)
	}
	var row [leafWidth]float64
	for c := from; c < to; c++ {
		for q := from; q < c; q++ {
			row[q-from] = l[q*m+c] * d[q]
		}
		column := l[c*m+c : (c+1)*m]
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
