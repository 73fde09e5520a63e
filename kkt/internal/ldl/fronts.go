package ldl

import (
	"context"
	"math"
)

// front is the workspace of the multifrontal method. A front is the dense lower
// triangle on a supernode's rows. It sums the supernode's entries of A and its
// children's updates, and what elimination leaves of it is the update for its parent.
type front struct {
	*Factor
	rows      []int32
	entries   []float64 // column-major, of order len(rows)
	position  []int32   // of each row of A in the order
	local     []int32   // of each of rows in the front
	relative  []int32   // scratch: local for the rows of an update
	magnitude []float64 // of the terms of each pivot
	panel     panel

	updates [][]int32 // rows of the updates that wait for their parents
	stack   []float64 // their packed lower triangles
}

// byFronts computes L a supernode at a time, with dense kernels. It suits
// factors with long columns. The tree must be in postorder.
func (f *Factor) byFronts(ctx context.Context, tree []column) error {
	nodes, position := supernodes(tree), invert(f.order)
	maxHeight, maxStack := f.layOut(nodes, position)
	w := front{
		Factor:    f,
		entries:   make([]float64, maxHeight*maxHeight),
		position:  position,
		local:     make([]int32, len(tree)),
		relative:  make([]int32, maxHeight),
		magnitude: make([]float64, len(tree)),
		panel:     newPanel(maxHeight),
		stack:     make([]float64, 0, maxStack),
	}
	for _, s := range nodes {
		w.assemble(s)
		for from := 0; from < s.width; from += panelWidth {
			if err := ctx.Err(); err != nil {
				return err
			}
			w.eliminate(from, min(from+panelWidth, s.width))
		}
		w.pushUpdate(s)
	}
	return nil
}

// col returns column c of the front, from the diagonal down.
func (w *front) col(c int) []float64 {
	m := len(w.rows)
	return w.entries[c*m+c : (c+1)*m]
}

func (w *front) assemble(s supernode) {
	w.rows = w.ind[w.start[s.first]-1:][:s.height]
	for c, i := range w.rows {
		w.local[i] = int32(c)
		clear(w.col(c))
	}
	for c, row := range w.order[s.first:][:s.width] {
		target := w.col(c)
		cols, vals := w.a.Row(int(row))
		for p, j := range cols {
			if i := w.position[j]; int(i) >= s.first+c {
				target[int(w.local[i])-c] = vals[p]
			}
		}
		w.magnitude[s.first+c] += math.Abs(target[0])
	}
	for range s.children {
		w.popUpdate()
	}
}

// popUpdate adds the newest pending update to the front.
func (w *front) popUpdate() {
	rows := w.updates[len(w.updates)-1]
	base := len(w.stack) - triangle(len(rows))
	update := w.stack[base:]
	w.updates, w.stack = w.updates[:len(w.updates)-1], w.stack[:base]

	relative := w.relative[:len(rows)]
	for p, i := range rows {
		relative[p] = w.local[i]
	}
	for p, c := range relative {
		target, below := w.entries[int(c)*len(w.rows):], relative[p:]
		source := update[:len(below)]
		for q, i := range below {
			target[i] += source[q]
		}
		update = update[len(below):]
	}
}

func (w *front) pushUpdate(s supernode) {
	if s.width == s.height {
		return
	}
	w.updates = append(w.updates, w.rows[s.width:])
	for c := s.width; c < s.height; c++ {
		w.stack = append(w.stack, w.col(c)...)
	}
}

// eliminate computes the columns of L for the front's columns in [from, to), and
// subtracts their product from the rest of the front.
func (w *front) eliminate(from, to int) {
	m := len(w.rows)
	// Columns of the front stay unscaled: they hold L D, and val holds L.
	multiplier := func(c, row int) float64 { return w.val[int(w.ptr[w.rows[c]])+row-c-1] }
	tail := func(c, row int) []float64 { return w.entries[c*m+row : (c+1)*m] }
	for c := from; c < to; c++ {
		target, p := w.col(c), from
		for ; p+4 <= c; p += 4 {
			subtract4(target, tail(p, c), tail(p+1, c), tail(p+2, c), tail(p+3, c),
				multiplier(p, c), multiplier(p+1, c), multiplier(p+2, c), multiplier(p+3, c))
		}
		for ; p < c; p++ {
			subtract(target, tail(p, c), multiplier(p, c))
		}
		j := int(w.rows[c])
		w.setPivot(j, target[0], w.magnitude[j])
		rows, l := w.column(j)
		d, below := w.d[j], target[1:][:len(l)]
		for q, i := range rows {
			l[q] = below[q] / d
			w.magnitude[i] += math.Abs(l[q] * below[q])
		}
		w.panel.set(c-from, to-from, l[to-c-1:], below[to-c-1:])
	}
	if to < m {
		w.panel.subtractFrom(w.entries[to*m+to:], m, m-to, to-from)
	}
}
