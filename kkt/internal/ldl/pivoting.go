package ldl

import (
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
)

// An elimination factors a panel with threshold pivoting (Duff and Reid).
//
// The updates of the latest few pivots are kept pending, and applied to the rest of
// the panel as one product. A candidate column gets them on a copy, so that nothing
// has to be undone if it is refused.
type elimination struct {
	*worker
	p *panel
	// l is the panel. ld holds the columns of L D from base to done, and then two of scratch.
	l, ld []float64
	m     int
	// The pivots from pending on have not yet reached the panel, nor those from base on its update.
	base, pending, done int
	ownsRows            bool // p.rows is not the layout's, and may be reordered
}

// eliminatePivoting eliminates as many columns of p as have a safe pivot, and moves
// them to the front. It also computes their update.
func (w *worker) eliminatePivoting(ctx context.Context, p *panel, ownsRows bool) {
	m, width := len(p.rows), int(p.width)
	e := elimination{worker: w, p: p, l: p.values, ld: w.reserve(&w.products, (min(width, blockDepth)+2)*m), m: m, ownsRows: ownsRows}
	batch := leafWidth
	if width > blockDepth {
		batch *= 3
	}
	// The search goes round, so that a refused column waits until the others have had a turn.
	for c, refused := 0, 0; refused < width-e.done; c++ {
		if c < e.done || c == width {
			c = e.done
		}
		if !e.tryColumn(c) {
			refused++
			continue
		}
		refused = 0
		if e.done-e.pending >= batch {
			e.flush()
			if e.done+batch >= e.base+blockDepth {
				e.flushUpdate()
			}
			if width > blockDepth && w.stopped(ctx) {
				return
			}
		}
	}
	e.flush()
	e.flushUpdate()
	p.eliminated = int32(e.done)
}

// product returns the storage from column c of L D on.
func (e *elimination) product(c int) []float64 { return e.ld[(c-e.base)*e.m:] }

func (e *elimination) flushUpdate() {
	e.subtractFromUpdate(e.p, e.base, e.done, e.ld, nil)
	e.base = e.done
}

func (e *elimination) flush() {
	m, done := e.m, e.done
	if done < int(e.p.width) {
		e.subtract(&product{
			c: e.l[done*m+done:], stride: m, rows: m - done, columns: int(e.p.width) - done,
			a: e.l[e.pending*m+done:], b: e.product(e.pending)[done:], factorStride: m, depth: done - e.pending,
		})
	}
	e.pending = done
}

// current writes column c, with all updates, to the given scratch column. It returns the
// diagonal entry, and the column with a zero in its place.
func (e *elimination) current(c, scratch int) (diagonal float64, column []float64) {
	m, done := e.m, e.done
	column = e.product(done + scratch)[:m]
	for i := done; i < c; i++ {
		column[i] = e.l[i*m+c]
	}
	copy(column[c:], e.l[c*m+c:])
	kernel.SubtractColumns(column[done:], e.l[e.pending*m+done:], m, e.product(e.pending)[c:], m, done-e.pending)
	diagonal, column[c] = column[c], 0
	return diagonal, column
}

// tryColumn pivots on column c, alone or with the panel's column that it is most
// strongly tied to, and reports whether either was safe.
func (e *elimination) tryColumn(c int) bool {
	const strict = float64(Strict)
	a, first := e.current(c, 0)
	// A pivot's quality is the inverse of the largest entry that it puts in L.
	alone := quality(math.Abs(a), kernel.MaxAbs(first[e.done:]))
	if alone >= strict {
		e.pivotAlone(c, a)
		return true
	}
	r, b := c, 0.0
	for i := e.done; i < int(e.p.width); i++ {
		if math.Abs(first[i]) > math.Abs(b) {
			r, b = i, first[i]
		}
	}
	var d, paired float64
	if b != 0 {
		var second []float64
		d, second = e.current(r, 1)
		first[r], second[c] = 0, 0
		u, v := kernel.MaxAbs(first[e.done:]), kernel.MaxAbs(second[e.done:])
		first[r] = b
		// Cancellation in the determinant would leave a pivot that is only noise.
		if determinant := a*d - b*b; math.Abs(determinant) > b*b/8 {
			paired = quality(math.Abs(determinant), max(math.Abs(d)*u+math.Abs(b)*v, math.Abs(b)*u+math.Abs(a)*v))
		}
	}
	best := max(alone, paired)
	if best < float64(e.pivoting) {
		return false
	}
	if alone == best {
		e.pivotAlone(c, a)
	} else {
		e.pivotPair(c, r, a, b, d)
	}
	return true
}

func quality(pivot, largest float64) float64 {
	const smallest = 0x1p-1000 // that has an inverse, with room to spare
	switch {
	case !(pivot > smallest):
		return 0
	case largest == 0:
		return math.Inf(1)
	}
	return pivot / largest
}

func (e *elimination) pivotAlone(c int, d float64) {
	m, k := e.m, e.done
	e.swap(k, c)
	e.inverse[e.p.rows[k]] = 1 / d
	kernel.Scale(e.l[k*m+k:(k+1)*m], 1/d, e.product(k)[k:])
	if d < 0 {
		e.counts.Negative++
	}
	e.done++
}

// pivotPair pivots on [a b; b d], in the columns c and r.
func (e *elimination) pivotPair(c, r int, a, b, d float64) {
	m, k := e.m, e.done
	e.swap(k, c)
	if r == k {
		r = c
	}
	e.swap(k+1, r)
	determinant := a*d - b*b
	x, y, z := d/determinant, -b/determinant, a/determinant
	e.inverse[e.p.rows[k]], e.pair[e.p.rows[k]], e.inverse[e.p.rows[k+1]] = x, y, z
	first, second := e.product(k)[k+2:m], e.product(k + 1)[k+2:m]
	u, v := e.l[k*m:][k+2:m], e.l[(k+1)*m:][k+2:m]
	kernel.Scale(u, x, first)
	kernel.AddScaled(u, u, y, second)
	kernel.Scale(v, y, first)
	kernel.AddScaled(v, v, z, second)
	e.l[k*m+k+1] = 0
	switch {
	case determinant < 0:
		e.counts.Negative++
	case a < 0:
		e.counts.Negative += 2
	}
	e.counts.Pairs++
	e.done += 2
}

// swap exchanges the rows and columns i ≤ j of the panel's lower triangle.
func (e *elimination) swap(i, j int) {
	if i == j {
		return
	}
	if !e.ownsRows {
		e.p.rows, e.ownsRows = slices.Clone(e.p.rows), true
	}
	m, l, rows := e.m, e.l, e.p.rows
	rows[i], rows[j] = rows[j], rows[i]
	for c := e.pending; c < e.done+2; c++ {
		column := e.product(c)
		column[i], column[j] = column[j], column[i]
	}
	for c := range i {
		l[c*m+i], l[c*m+j] = l[c*m+j], l[c*m+i]
	}
	l[i*m+i], l[j*m+j] = l[j*m+j], l[i*m+i]
	for c := i + 1; c < j; c++ {
		l[i*m+c], l[c*m+j] = l[c*m+j], l[i*m+c]
	}
	for r := j + 1; r < m; r++ {
		l[i*m+r], l[j*m+r] = l[j*m+r], l[i*m+r]
	}
}
