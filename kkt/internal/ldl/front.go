package ldl

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
)

// A worker factors fronts on one thread.
type worker struct {
	*job
	*tools
	counts   Summary
	unpolled float64 // work since cancellation was last polled
	// An update waits on the stack for its front's side. A front can then be written while
	// its children are read, and nothing is ever moved.
	stacks [2][]float64
}

// factorFront assembles and eliminates front k. Its panel is summed where L will stay.
// Its update, in the given room, is first the product of that panel, to which the children's are added.
func (w *worker) factorFront(ctx context.Context, k int32, room []float64) error {
	f, p := &w.fronts[k], &w.panels[k]
	if w.unpolled += float64(f.height) * float64(f.height); w.unpolled > sharedWork {
		if w.unpolled = 0; w.stopped(ctx) {
			return nil
		}
	}
	delayed := w.openPanel(f, p)
	w.touch(p.values)
	w.addEntries(f, p, delayed)
	w.addChildren(f, p, delayed)
	rest := int(f.height - f.width)
	p.update = update{rest, room}
	w.touch(p.update.values)
	if w.pivoting == Definite {
		d := w.reserve(&w.pivots, int(p.width))
		if err := w.eliminateDefinite(ctx, p, 0, len(d), len(p.rows)); err != nil {
			return err
		}
		p.eliminated = p.width
		w.subtractFromUpdate(p, 0, len(d), p.values, d)
	} else {
		w.eliminatePivoting(ctx, p, delayed > 0)
		if p.eliminated < p.width && f.parent == none {
			return ErrSingular
		}
		w.counts.Delays += int(p.width - p.eliminated)
	}
	for c := f.child; c != none; c = w.fronts[c].sibling {
		relative, child := w.relativeOf(c), &w.panels[c]
		e := extension{source: child.update, relative: relative, width: int(f.width), rest: p.update}
		w.extendAdd(e, countBelow(relative, f.width), len(relative))
		if w.isJoint(&w.fronts[c]) {
			w.heap.release(child.update.values)
		}
		child.update = update{}
	}
	return nil
}

// subtractFromUpdate applies the columns [from, to) of L to the panel's update, which starts
// as zero. The matching columns of L D are those of right, from its first, times scale.
func (w *worker) subtractFromUpdate(p *panel, from, to int, right, scale []float64) {
	m, width, rest := len(p.rows), int(p.width), p.update.order
	if to == 0 {
		clear(p.update.values)
	}
	if from < to {
		w.subtract(&product{
			c: p.update.values, strips: true, rows: rest, columns: rest, fresh: from == 0,
			a: p.values[from*m+width:], b: right[width:], factorStride: m, depth: to - from, scale: scale,
		})
	}
}

// countBelow returns the number of the ascending values that are less than limit.
func countBelow(values []int32, limit int32) (count int) {
	for count < len(values) && values[count] < limit {
		count++
	}
	return count
}

func (l *layout) relativeOf(k int32) []int32 {
	f := &l.fronts[k]
	return l.relative[f.rows+int(f.width) : f.rows+int(f.height)]
}

// openPanel gives p its rows and its zeroed storage. The columns that the children
// delayed come first, and it returns their number.
func (w *worker) openPanel(f *front, p *panel) (delayed int) {
	for c := f.child; c != none; c = w.fronts[c].sibling {
		child := &w.panels[c]
		p.rows = append(p.rows, child.rows[child.eliminated:child.width]...)
	}
	delayed = len(p.rows)
	p.width = f.width + int32(delayed)
	if delayed == 0 {
		p.rows, p.values = w.rowsOf(f), w.zeros(int(f.width)*int(f.height))
		return 0
	}
	p.rows = append(p.rows, w.rowsOf(f)...)
	p.values = w.zeros(int(p.width) * len(p.rows))
	return delayed
}

// addEntries writes the front's own columns of S A S.
func (w *worker) addEntries(f *front, p *panel, delayed int) {
	m, rows, val := len(p.rows), w.rowsOf(f), w.a.Val
	for c := range int(f.width) {
		k := rows[c]
		column, i := p.values[(delayed+c)*m+delayed:], w.order[k]
		entries := w.entries[w.start[k]:w.start[k+1]]
		if w.scale == nil {
			column[c] = w.a.Diagonal[i]
			for _, e := range entries {
				column[e.row] = val[e.source]
			}
			continue
		}
		s := w.scale[i]
		column[c] = s * w.a.Diagonal[i] * s
		for _, e := range entries {
			column[e.row] = s * val[e.source] * w.scale[w.order[rows[e.row]]]
		}
	}
}

// addChildren adds to the panel what the children pass on to its columns.
func (w *worker) addChildren(f *front, p *panel, delayed int) {
	m, next := len(p.rows), 0
	for c := f.child; c != none; c = w.fronts[c].sibling {
		relative, child := w.relativeOf(c), &w.panels[c]
		e := extension{source: child.update, relative: relative, width: int(f.width), panel: p.values[delayed*m+delayed:], stride: m}
		w.extendAdd(e, 0, countBelow(relative, f.width))
		for d := int(child.eliminated); d < int(child.width); d++ {
			source, target := child.values[d*len(child.rows):], p.values[next*m:]
			copy(target[next:], source[d:child.width])
			kernel.ScatterAdd(target[delayed:], source[child.width:], relative, 0)
			next++
		}
	}
}
