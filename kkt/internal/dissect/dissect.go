// Package dissect finds the separators of a nested dissection.
//
// A separator is a level of a breadth-first search, thinned by local moves. That costs a few
// passes over the graph, and on meshes in three dimensions it fills far less than minimum
// degree. On other graphs it often fills more, so the caller counts the operations of both.
package dissect

import (
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

const (
	// A part is left to minimum degree once it has at most smallPart nodes, or a
	// share of smallShare of the graph, whichever is more.
	smallPart  = 100
	smallShare = 1.0 / 256
	// A node's level is one of these, unless the current search has reached it.
	unreached = -1
	removed   = -2
)

type dissection struct {
	sym.Graph
	level      []int32
	queue      []int32
	separators []int32 // outermost first
	best       []int32 // the part, in the order of its best search

	// For refinement: what moving each node would pull in, the nodes by that, and the moves made.
	pull   []int32
	byPull [][]int32
	moves  []int32
}

func newDissection(g sym.Graph) *dissection {
	return &dissection{Graph: g, level: mem.Filled[int32](g.Order(), unreached), queue: mem.Make[int32](g.Order())}
}

// Separators returns the nodes that split g, less the given nodes, into small parts.
// They are in elimination order: each separator follows those inside its parts.
//
// It tells proceed the size of each separator that it finds, outermost first, and
// returns none if that says to stop.
func Separators(g sym.Graph, without []int32, proceed func(size int) bool) []int32 {
	merged, first := mergeTwins(g)
	if first == nil || len(without) > 0 || g.Order() == 0 {
		return separate(g, without, smallPart, proceed)
	}
	// Twins go together, so searching one of each takes a fraction of the time.
	var separators []int32
	for _, k := range separate(merged, nil, smallPart*merged.Order()/g.Order(), func(size int) bool {
		return proceed(size * g.Order() / merged.Order())
	}) {
		for i := first[k]; i < first[k+1]; i++ {
			separators = append(separators, i)
		}
	}
	return separators
}

func separate(g sym.Graph, without []int32, small int, proceed func(size int) bool) []int32 {
	n := g.Order()
	d := newDissection(g)
	d.pull = mem.Make[int32](n)
	for _, i := range without {
		d.level[i] = removed
	}
	small = max(small, int(smallShare*float64(n)))
	// Each round takes a part off the node's component, until what is left is small.
	for node := range int32(n) {
		for d.level[node] != removed {
			part := d.search([]int32{node})
			var separator []int32
			if len(part) > small {
				separator = d.bestSeparator(part)
			}
			if separator != nil && !proceed(len(separator)) {
				return nil
			}
			d.separators = append(d.separators, separator...)
			if separator == nil {
				separator = part
			}
			for _, i := range separator {
				d.level[i] = removed
			}
		}
	}
	slices.Reverse(d.separators)
	return d.separators
}

// search sets the level of each node that the roots reach, and returns them in order.
func (d *dissection) search(roots []int32) []int32 {
	queue, level := d.queue[:copy(d.queue, roots)], d.level
	for _, i := range queue {
		level[i] = 0
	}
	for next := 0; next < len(queue); next++ {
		depth := level[queue[next]] + 1
		for _, j := range d.Neighbours(queue[next]) {
			if level[j] == unreached {
				level[j] = depth
				queue = append(queue, j)
			}
		}
	}
	return queue
}

// bestSeparator refines the best level of three searches through a part that has just
// been searched, or nil. The searches start from a far node, from the node farthest
// from that, and from a whole far end, which gives flat levels where a node gives shells.
func (d *dissection) bestSeparator(part []int32) (separator []int32) {
	lowest := math.Inf(1)
	var from, to int
	for try := range 3 {
		roots := part[len(part)-1:]
		if try == 2 {
			roots = d.farEnd(part)
		}
		roots = slices.Clone(roots)
		d.forget(part)
		part = d.search(roots)
		if start, end, cost := d.bestLevel(part); cost < lowest {
			d.best, from, to, lowest = append(d.best[:0], part...), start, end, cost
		}
	}
	if to > 0 {
		separator = d.refine(d.best, from, to)
	}
	d.forget(part)
	return separator
}

func (d *dissection) forget(part []int32) {
	for _, i := range part {
		d.level[i] = unreached
	}
}

// farEnd returns those nodes of the last level that are also last in a search from one
// of its own ends. In a block of bricks the last level is three faces, and this is flatter.
func (d *dissection) farEnd(part []int32) []int32 {
	last := d.lastLevel(part)
	if len(last) < 3 {
		return last
	}
	last = slices.Clone(last)
	corner := slices.MinFunc(last, func(i, j int32) int { return d.degree(i) - d.degree(j) })
	d.forget(part)
	depth := d.level[d.search([]int32{corner})[len(part)-1]]
	far := slices.DeleteFunc(last, func(i int32) bool { return d.level[i] < depth })
	if len(far) == 0 {
		return []int32{corner}
	}
	return far
}

// degree counts the neighbours of i in its part.
func (d *dissection) degree(i int32) (count int) {
	for _, j := range d.Neighbours(i) {
		if d.level[j] != removed {
			count++
		}
	}
	return count
}

func (d *dissection) lastLevel(part []int32) []int32 {
	from := len(part) - 1
	for from > 0 && d.level[part[from-1]] == d.level[part[from]] {
		from--
	}
	return part[from:]
}

// bestLevel returns the range of the level that is smallest for the sizes of the two sides.
func (d *dissection) bestLevel(part []int32) (start, end int, lowest float64) {
	lowest = math.Inf(1)
	for from, to := 0, 0; from < len(part); from = to {
		for to < len(part) && d.level[part[to]] == d.level[part[from]] {
			to++
		}
		if c := cost(to-from, from, len(part)-to); c < lowest {
			start, end, lowest = from, to, c
		}
	}
	return start, end, lowest
}

// Width estimates the size of the first separator of g, from two searches through each
// component. It is too high for a graph in which a few hubs make all distances short.
func Width(g sym.Graph) (width int) {
	n := g.Order()
	d := newDissection(g)
	for node := range int32(n) {
		if d.level[node] != unreached {
			continue
		}
		part := d.search([]int32{node})
		if len(part) <= width {
			continue
		}
		d.forget(part)
		part = d.search([]int32{part[len(part)-1]})
		middle, count, ends := d.level[part[len(part)/2]], 0, 0
		for _, i := range part {
			ends += len(d.Neighbours(i))
			if d.level[i] == middle {
				count++
			}
		}
		// A tree has no wide separator, and each further edge can add only one node to it.
		width = max(width, min(count, ends/2-len(part)+2))
	}
	return width
}
