// Package dissect orders a graph by nested dissection.
//
// A separator is a level of a breadth-first search, thinned by local moves. That costs a few
// passes over the graph, and on meshes in three dimensions it fills far less than minimum
// degree. On other graphs it often fills more, so the caller counts the operations of both.
package dissect

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/structural-compression/continuum/kkt/internal/cores"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

const (
	// A part is left to minimum degree once it has at most smallPart rows, or a
	// share of smallShare of the graph, whichever is more.
	smallPart  = 100
	smallShare = 1.0 / 256
	// A node's level is one of these, unless the current search has reached it.
	unreached = -1
	removed   = -2
)

// A searcher works on one part of a graph at a time, and all other nodes are removed. Threads
// have one each, since the nodes of their parts would share cache lines.
type searcher struct {
	sym.Graph
	level []int32
	queue []int32
	best  []int32 // the part, in the order of its best search

	// For refinement: what moving each node would pull in, the nodes by that, and the moves made.
	pull   []int32
	byPull [][]int32
	moves  []int32
}

func newSearcher(g sym.Graph, level int32) *searcher {
	return &searcher{Graph: g, level: mem.Fill(mem.Make[int32](g.Order()), level), queue: mem.Make[int32](g.Order())}
}

// A part is a range of the order that holds a connected set of nodes.
type part struct{ from, to int }

// Order returns the nodes of g in elimination order: each separator follows the parts that it
// divides, and the nodes of last come at the end, as they are given.
//
// It tells proceed the weight of each separator that it finds, outermost first. The result is
// nil if that says to stop, if there is no separator, or if ctx is cancelled.
func Order(ctx context.Context, g sym.Graph, last []int32, proceed func(rows int) bool) []int32 {
	n := g.Order()
	spare := sync.Pool{New: func() any {
		d := newSearcher(g, removed)
		d.pull, d.best = mem.Make[int32](n), mem.Make[int32](n)
		return d
	}}
	order := mem.Make[int32](n)
	for i := range order {
		order[i] = int32(i)
	}
	first := spare.Get().(*searcher)
	first.forget(order)
	parts := first.split(order, part{0, n}, last)
	spare.Put(first)
	small := max(smallPart*n/max(g.Rows(), 1), int(smallShare*float64(n)))
	var leaves []part
	var found bool
	for len(parts) > 0 {
		var large []part
		for _, p := range parts {
			if p.to-p.from > small {
				large = append(large, p)
			} else {
				leaves = append(leaves, p)
			}
		}
		inside, separators := make([][]part, len(large)), make([][]int32, len(large))
		cores.Each(len(large), func(k int) {
			if ctx.Err() != nil {
				return
			}
			d, p := spare.Get().(*searcher), large[k]
			defer spare.Put(d)
			separators[k] = d.bestSeparator(order[p.from:p.to])
			if separators[k] == nil {
				d.remove(order[p.from:p.to])
				return
			}
			inside[k] = d.split(order, p, separators[k])
		})
		for k, separator := range separators {
			if separator == nil {
				leaves = append(leaves, large[k])
				continue
			}
			if found = true; !proceed(weigh(g, separator)) {
				return nil
			}
		}
		parts = slices.Concat(inside...)
	}
	if !found || orderLeaves(ctx, g, order, leaves) != nil {
		return nil
	}
	return order
}

// split rewrites a part, whose nodes are unreached, as its components and then the separator.
// Each component is in the order of a search. It leaves all nodes removed.
func (d *searcher) split(order []int32, p part, separator []int32) (parts []part) {
	d.best = append(d.best[:0], order[p.from:p.to]...)
	d.remove(separator)
	copy(order[p.to-len(separator):], separator)
	from := p.from
	add := func(root int32) {
		if root != math.MaxInt32 && d.level[root] == unreached {
			to := from + copy(order[from:], d.search([]int32{root}))
			parts, from = append(parts, part{from, to}), to
		}
	}
	// There are mostly two. The first node of a mesh is often in a corner, which is a good start.
	for range 2 {
		lowest := int32(math.MaxInt32)
		for _, i := range d.best {
			if i < lowest && d.level[i] == unreached {
				lowest = i
			}
		}
		add(lowest)
	}
	for _, i := range d.best {
		add(i)
	}
	d.remove(d.best)
	return parts
}

func (d *searcher) remove(nodes []int32) {
	for _, i := range nodes {
		d.level[i] = removed
	}
}

func weigh(g sym.Graph, nodes []int32) (rows int) {
	for _, i := range nodes {
		rows += int(g.Weight(i))
	}
	return rows
}

// search sets the level of each node that the roots reach, and returns them in order.
func (d *searcher) search(roots []int32) []int32 {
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

// bestSeparator refines the best level of three searches through a part, which is in the order
// of a search, or returns nil. It leaves the part unreached. The searches start from a far node,
// from the node farthest from that, and from a whole far end, which gives flat levels where a
// node gives shells.
func (d *searcher) bestSeparator(part []int32) (separator []int32) {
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

func (d *searcher) forget(part []int32) {
	for _, i := range part {
		d.level[i] = unreached
	}
}

// farEnd returns those nodes of the last level that are also last in a search from one
// of its own ends. In a block of bricks the last level is three faces, and this is flatter.
func (d *searcher) farEnd(part []int32) []int32 {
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
func (d *searcher) degree(i int32) (count int) {
	for _, j := range d.Neighbours(i) {
		if d.level[j] != removed {
			count++
		}
	}
	return count
}

func (d *searcher) lastLevel(part []int32) []int32 {
	from := len(part) - 1
	for from > 0 && d.level[part[from-1]] == d.level[part[from]] {
		from--
	}
	return part[from:]
}

// bestLevel returns the range of the level that is smallest for the sizes of the two sides.
func (d *searcher) bestLevel(part []int32) (start, end int, lowest float64) {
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
	d := newSearcher(g, unreached)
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
		// A tree has no wide separator, and it takes several further edges to add a node to it.
		const edgesPerNode = 8
		width = max(width, min(count, (ends/2-len(part)+1)/edgesPerNode+1))
	}
	return width
}
