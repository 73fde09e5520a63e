package ldl

import "github.com/structural-compression/continuum/kkt/internal/kernel"

// An update is the lower triangle that a front passes on. It is stored in strips of
// stripWidth columns, each a rectangle from its first diagonal entry down, which takes
// half the memory of a square and still suits the product's tiles.
type update struct {
	order  int
	values []float64
}

const stripWidth = kernel.TileColumns

// stripStart returns the offset of the strip that begins at column j.
func stripStart(order, j int) int { return j*order - j*(j-stripWidth)/2 }

func updateSize(order int) int {
	j := order / stripWidth * stripWidth
	return stripStart(order, j) + (order-j)*(order-j)
}

// column returns the storage from the diagonal entry of column c on.
func (u update) column(c int) []float64 {
	j := c &^ (stripWidth - 1)
	return u.values[stripStart(u.order, j)+(c-j)*(u.order-j+1):]
}

// An extension adds a child's update to its parent. Row r of the one is row relative[r] of
// the other, whose first width columns are the panel, and the rest its own update.
type extension struct {
	source   update
	relative []int32
	width    int
	panel    []float64
	stride   int
	rest     update
}

// add adds the child's columns [from, to).
func (e *extension) add(from, to int) {
	for c := from; c < to; c++ {
		target := int(e.relative[c])
		if target < e.width {
			kernel.ScatterAdd(e.panel[target*e.stride:], e.source.column(c), e.relative[c:], 0)
		} else {
			kernel.ScatterAdd(e.rest.column(target-e.width), e.source.column(c), e.relative[c:], target)
		}
	}
}

// extendAdd is add, on several threads if that pays.
func (w *worker) extendAdd(e extension, from, to int) {
	const batch = 32
	work := updateCost * float64(to-from) * float64(len(e.relative)-from) / 2
	if work < sharedLoop {
		e.add(from, to)
		return
	}
	shared := e // so that only this case takes it to the heap
	w.share((to-from+batch-1)/batch, work, func(task int, _ *tools) {
		shared.add(from+task*batch, min(from+(task+1)*batch, to))
	})
}
