package ldl

import (
	"context"
	"slices"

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
	m, width := len(p.rows), int(p.width)
	rest := m - width
	product := product{c: s.push(rest * rest), stride: rest, rows: rest, columns: rest, factorStride: m, fresh: true}
	if w.pivoting == Definite {
		product.scale = reserve(&w.pivots, width)
		if err := w.eliminateDefinite(ctx, p, 0, width); err != nil {
			return err
		}
		p.eliminated, product.a, product.b = p.width, p.values[width:], p.values[width:]
	} else {
		w.eliminatePivoting(ctx, p, delayed > 0)
		if p.eliminated < p.width && f.parent == none {
			return ErrSingular
		}
		w.counts.Delays += int(p.width - p.eliminated)
		product.a, product.b = p.values[width:], w.products[width:]
	}
	p.update, product.depth = product.c, int(p.eliminated)
	if product.depth == 0 {
		clear(p.update)
	}
	w.subtract(product)
	for c := f.child; c != none; c = w.fronts[c].sibling {
		relative, child := w.relativeOf(c), &w.panels[c]
		from, _ := slices.BinarySearch(relative, f.width)
		w.extendAdd(p.update, rest, int(f.width), child.update, relative, from, len(relative))
		child.update = nil
	}
	return nil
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
func (w *worker) addEntries(f *front, p *panel, delayed int) {
	m, rows, val := len(p.rows), w.rowsOf(f), w.a.Val
	for c, k := range rows[:f.width] {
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
		to, _ := slices.BinarySearch(relative, f.width)
		w.extendAdd(p.values[delayed*m+delayed:], m, 0, child.update, relative, 0, to)
		for d := int(child.eliminated); d < int(child.width); d++ {
			source, target := child.values[d*len(child.rows):], p.values[next*m:]
			copy(target[next:], source[d:child.width])
			kernel.ScatterAdd(target[delayed:], source[child.width:], relative, 0)
			next++
		}
	}
}

// extendAdd adds the columns [from, to) of an update's lower triangle to target, whose
// first row and column are those that relative calls offset.
func (w *worker) extendAdd(target []float64, stride, offset int, update []float64, relative []int32, from, to int) {
	const batch = 32
	n := len(relative)
	work := updateCost * float64(to-from) * float64(n-from) / 2
	if work < sharedLoop {
		addColumns(target, stride, offset, update, relative, from, to)
		return
	}
	w.share((to-from+batch-1)/batch, work, func(task int, _ *packing) {
		addColumns(target, stride, offset, update, relative, from+task*batch, min(from+(task+1)*batch, to))
	})
}

func addColumns(target []float64, stride, offset int, update []float64, relative []int32, from, to int) {
	for c := from; c < to; c++ {
		kernel.ScatterAdd(target[(int(relative[c])-offset)*stride:], update[c*len(relative)+c:], relative[c:], offset)
	}
}
