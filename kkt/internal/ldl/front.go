package ldl

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// A worker factors fronts on one thread.
type worker struct {
	*job
	counts Summary
	path   []visit
	// An update waits on the stack for the parity of its depth. A front can then be
	// written while its children are read, and nothing is ever moved.
	stacks   [2]stack
	packing  packing
	right    []float64 // the packed right factor of a product
	pivots   []float64 // D, for a definite front
	products []float64 // L D, for a front with pivoting
	unpolled float64   // work since cancellation was last polled
}

// newWorker returns a worker whose stacks have room for the given subtrees.
func (j *job) newWorker(roots []int32, depth int) *worker {
	var held, own, other int
	for _, k := range roots {
		f := &j.fronts[k]
		own, other = max(own, held+f.stacks[0]), max(other, f.stacks[1])
		held += f.updateSize()
	}
	w := &worker{job: j}
	w.stacks[depth%2].values, w.stacks[1-depth%2].values = mem.Make[float64](own), mem.Make[float64](other)
	return w
}

type stack struct {
	values []float64
	top    int
}

// push returns room that is not cleared. Earlier results stay valid when the stack grows.
func (s *stack) push(n int) []float64 {
	if s.top+n > len(s.values) {
		s.values, s.top = mem.Make[float64](2*(len(s.values)+n)), 0
	}
	s.top += n
	return s.values[s.top-n : s.top]
}

// reserve makes a buffer at least n long, without keeping its contents.
func reserve(buffer *[]float64, n int) []float64 {
	if len(*buffer) < n {
		*buffer = mem.Make[float64](n + n/2)
	}
	return (*buffer)[:n]
}

// factorFront assembles and eliminates front k. Its panel is summed where L will stay.
// Its update is first the product of that panel, to which the children's are added.
func (w *worker) factorFront(ctx context.Context, k int32, s *stack) error {
	f, p := &w.fronts[k], &w.panels[k]
	if w.unpolled += float64(f.height) * float64(f.height); w.unpolled > sharedWork {
		if w.unpolled = 0; w.stopped(ctx) {
			return nil
		}
	}
	delayed := w.openPanel(f, p)
	w.addEntries(f, p, delayed)
	w.addChildren(f, p, delayed)
	rest := int(f.height - f.width)
	p.update = update{rest, s.push(updateSize(rest))}
	if w.pivoting == Definite {
		d := reserve(&w.pivots, int(p.width))
		if err := w.eliminateDefinite(ctx, p, 0, len(d)); err != nil {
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
		p.rows, p.values = w.rowsOf(f), w.storage[f.values:][:int(f.width)*int(f.height)]
		return 0
	}
	p.rows = append(p.rows, w.rowsOf(f)...)
	p.values = mem.Make[float64](int(p.width) * len(p.rows))
	return delayed
}

// addEntries writes the front's own columns of S A S.
// That first touches their memory, which for a large panel is worth sharing.
func (w *worker) addEntries(f *front, p *panel, delayed int) {
	const batch = 256
	width := int(f.width)
	if width <= batch {
		w.writeColumns(f, p, delayed, 0, width)
		return
	}
	w.share((width+batch-1)/batch, float64(len(p.values)), func(task int, _ *packing) {
		w.writeColumns(f, p, delayed, task*batch, min((task+1)*batch, width))
	})
}

func (w *worker) writeColumns(f *front, p *panel, delayed, from, to int) {
	m, rows, val := len(p.rows), w.rowsOf(f), w.a.Val
	for c := from; c < to; c++ {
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
