// Package amd orders a sparse symmetric matrix by approximate minimum degree
// (Amestoy, Davis and Duff, 1996), so that its factor stays sparse.
//
// Elimination is simulated on a quotient graph. An eliminated variable becomes an
// element, which stands for the clique on its neighbours without listing its
// edges. Variables with the same neighbours merge, and are eliminated together.
package amd

import (
	"context"
	"math"

	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

const (
	none = -1
	// hashes is the number of lists in which twins are sought, few enough to stay in the cache.
	hashes = 1 << 11
)

// A node starts as a variable, and may later be an element.
type node struct {
	// The node's list is pool[start:start+length]. A variable lists its elements
	// first, then its neighbouring variables. An element lists its variables.
	start            int
	length, elements int32
	// weight is the number of rows that a variable stands for. It is negated while
	// the variable belongs to the current pivot, and 0 once it is gone.
	weight int32
	// degree bounds a variable's external degree. An element's is its total weight.
	degree int32
	// outside is the weight of an element's variables that the pivot lacks. It is
	// valid if visited is the current step.
	outside, visited int32
	// next and prev link the variables of one degree. Those of the current pivot
	// are in no such list, and next links those of one hash, which prev holds. An
	// element's next is the place in the order of its last row.
	next, prev int32
	absorbed   bool // the element is part of a later one
	held       bool // the variable is never a pivot, and is in no list by degree
}

type graph struct {
	given         sym.Graph
	nodes         []node
	pool          []int32
	byDegree      []int32  // first variable of each degree
	byHash        []int32  // first variable of each hash
	follower      []int32  // circular lists of the nodes that are eliminated together
	marks         []uint32 // scratch for comparing lists
	mark          uint32
	step          int32
	minDegree     int32
	remaining     int32 // total weight of the variables
	order         []int32
	first         int32 // the current pivot's place in order
	parent, count []int32
}

// An Ordering lists the nodes in elimination order.
type Ordering struct {
	Order []int32
	// Column k of the factor has the weight Count[k] with its diagonal, and its other rows
	// are all rows of column Parent[k], which is −1 for a root. Both are nil if any node
	// was set aside or held to the end.
	Parent, Count []int32
}

// Order returns the nodes of a in elimination order. It ends with the nodes of last,
// as they are given, and counts them in the degrees of the others. Dense rows are set
// aside and come just before: they would make every step slow, and minimum degree
// would leave them to the end anyway. The arena, which may be nil, also lends the result.
func Order(ctx context.Context, a sym.Graph, last []int32, arena *mem.Arena) (Ordering, error) {
	g, dense := newGraph(a, last, arena)
	if len(dense)+len(last) == 0 {
		g.parent, g.count = mem.Borrow[int32](arena, a.Order()), mem.Borrow[int32](arena, a.Order())
	}
	for len(g.order) < a.Order()-len(dense)-len(last) {
		if g.step++; g.step%256 == 0 && ctx.Err() != nil {
			return Ordering{}, ctx.Err()
		}
		g.first = int32(len(g.order))
		pivot := g.popMinimum()
		members := g.formElement(pivot)
		g.measureElements(members)
		g.updateVariables(pivot, members)
		g.mergeTwins(members)
		g.finishElement(pivot, members)
	}
	return Ordering{append(append(g.order, dense...), last...), g.parent, g.count}, nil
}

func newGraph(a sym.Graph, last []int32, arena *mem.Arena) (g *graph, dense []int32) {
	n := a.Order()
	g = &graph{
		given:    a,
		nodes:    mem.Zeros[node](arena, n),
		pool:     mem.Borrow[int32](arena, 2*len(a.Ind)+2*n)[:len(a.Ind)],
		byDegree: mem.Fill(mem.Borrow[int32](arena, a.Rows()+1), none),
		byHash:   mem.Fill(mem.Borrow[int32](arena, hashes), none),
		follower: mem.Borrow[int32](arena, n),
		marks:    mem.Zeros[uint32](arena, n),
		order:    mem.Borrow[int32](arena, n)[:0],
	}
	copy(g.pool, a.Ind)
	for _, i := range last {
		g.nodes[i].held = true
	}
	limit := max(16, int32(10*math.Sqrt(float64(n))))
	for i := range int32(n) {
		v, degree := &g.nodes[i], a.Ptr[i+1]-a.Ptr[i]
		if degree > limit {
			// With no weight, it drops out of its neighbours' lists when they are next read.
			if !v.held {
				dense = append(dense, i)
			}
			continue
		}
		v.start, v.length, v.weight, v.degree = int(a.Ptr[i]), degree, a.Weight(i), degree
		if a.Weights != nil {
			for _, j := range a.Neighbours(i) {
				v.degree += a.Weights[j] - 1
			}
		}
		g.follower[i] = i
		g.link(i)
		g.remaining += v.weight
	}
	return g, dense
}

func (g *graph) list(v *node) []int32 { return g.pool[v.start : v.start+int(v.length)] }

// link puts variable i at the head of the list for its degree.
func (g *graph) link(i int32) {
	v := &g.nodes[i]
	if v.held {
		return
	}
	v.prev, v.next = none, g.byDegree[v.degree]
	if v.next != none {
		g.nodes[v.next].prev = i
	}
	g.byDegree[v.degree] = i
	g.minDegree = min(g.minDegree, v.degree)
}

func (g *graph) unlink(v *node) {
	if v.held {
		return
	}
	if v.next != none {
		g.nodes[v.next].prev = v.prev
	}
	if v.prev != none {
		g.nodes[v.prev].next = v.next
	} else {
		g.byDegree[v.degree] = v.next
	}
}

func (g *graph) popMinimum() int32 {
	for g.byDegree[g.minDegree] == none {
		g.minDegree++
	}
	pivot := g.byDegree[g.minDegree]
	g.unlink(&g.nodes[pivot])
	g.emit(pivot, g.nodes[pivot].weight)
	return pivot
}

// emit appends to the order the nodes that variable i stands for.
func (g *graph) emit(i, weight int32) {
	g.nodes[i].weight = 0
	g.remaining -= weight
	g.order = append(g.order, i)
	for j := g.follower[i]; j != i; j = g.follower[j] {
		g.order = append(g.order, j)
	}
}

// formElement turns the pivot into an element on all the variables that it
// reaches, and returns them. The elements that it touched are absorbed.
func (g *graph) formElement(pivot int32) []int32 {
	p := &g.nodes[pivot]
	g.pool = mem.Grow(g.pool, len(g.nodes)-len(g.order))
	start, list := len(g.pool), g.list(p)
	for _, e := range list[:p.elements] {
		g.claim(g.list(&g.nodes[e]))
		g.absorb(&g.nodes[e])
	}
	g.claim(list[p.elements:])
	p.start = start
	return g.pool[start:]
}

// absorb makes an element a part of the current pivot's.
func (g *graph) absorb(element *node) {
	if g.parent != nil && !element.absorbed {
		g.parent[element.next] = g.first
	}
	element.absorbed = true
}

// claim adds to the new element those of the variables that it lacks.
func (g *graph) claim(variables []int32) {
	for _, i := range variables {
		if v := &g.nodes[i]; v.weight > 0 {
			v.weight = -v.weight
			g.unlink(v)
			g.pool = append(g.pool, i)
		}
	}
}

// measureElements sets outside for each element that shares one of the members.
func (g *graph) measureElements(members []int32) {
	for _, i := range members {
		v := &g.nodes[i]
		for _, e := range g.list(v)[:v.elements] {
			element := &g.nodes[e]
			if element.visited != g.step {
				element.visited, element.outside = g.step, element.degree
			}
			element.outside += v.weight
		}
	}
}

// updateVariables drops from each member's list what the new element covers,
// bounds the member's degree outside that element, and files it by hash.
func (g *graph) updateVariables(pivot int32, members []int32) {
	for _, i := range members {
		v := &g.nodes[i]
		list := g.list(v)
		var kept int32
		var degree int
		var hash uint32
		for _, e := range list[:v.elements] {
			element := &g.nodes[e]
			if element.absorbed || element.outside == 0 {
				g.absorb(element)
				continue
			}
			degree += int(element.outside)
			hash += uint32(e)
			list[kept] = e
			kept++
		}
		elements := kept
		for _, j := range list[v.elements:] {
			if weight := g.nodes[j].weight; weight > 0 {
				degree += int(weight)
				hash += uint32(j)
				list[kept] = j
				kept++
			}
		}
		if kept == 0 && !v.held {
			// With no neighbour outside the element, it goes now at no cost in fill.
			g.emit(i, -v.weight)
			continue
		}
		// The pivot or an absorbed element has left the list, so there is room.
		list[kept] = list[elements]
		list[elements] = list[0]
		list[0] = pivot
		v.elements, v.length = elements+1, kept+1
		v.degree = int32(min(int(v.degree), degree))
		v.prev = int32(hash % hashes)
		v.next, g.byHash[v.prev] = g.byHash[v.prev], i
	}
}

// mergeTwins merges the members that have the same list.
func (g *graph) mergeTwins(members []int32) {
	for _, member := range members {
		if g.nodes[member].weight == 0 {
			continue
		}
		bucket := &g.byHash[g.nodes[member].prev]
		for i := *bucket; i != none && g.nodes[i].next != none; i = g.nodes[i].next {
			g.absorbTwins(i)
		}
		*bucket = none
	}
}

// absorbTwins merges into variable i its twins further down its hash list.
func (g *graph) absorbTwins(i int32) {
	v := &g.nodes[i]
	if g.mark++; g.mark == 0 {
		clear(g.marks)
		g.mark++
	}
	for _, k := range g.list(v) {
		g.marks[k] = g.mark
	}
	for link := &v.next; *link != none; {
		j := *link
		twin := &g.nodes[j]
		if twin.length != v.length || twin.elements != v.elements || twin.held != v.held || !g.allMarked(g.list(twin)) {
			link = &twin.next
			continue
		}
		v.weight, twin.weight = v.weight+twin.weight, 0
		g.follower[i], g.follower[j] = g.follower[j], g.follower[i]
		*link = twin.next
	}
}

func (g *graph) allMarked(list []int32) bool {
	for _, k := range list {
		if g.marks[k] != g.mark {
			return false
		}
	}
	return true
}

// finishElement keeps the members that are left, and files them by their new degree.
func (g *graph) finishElement(pivot int32, members []int32) {
	var size, kept int32
	for _, i := range members {
		if v := &g.nodes[i]; v.weight != 0 {
			v.weight = -v.weight
			size += v.weight
			members[kept] = i
			kept++
		}
	}
	for _, i := range members[:kept] {
		v := &g.nodes[i]
		v.degree = min(v.degree+size, g.remaining) - v.weight
		g.link(i)
	}
	p := &g.nodes[pivot]
	p.length, p.degree, p.next = kept, size, int32(len(g.order))-1
	if g.parent != nil {
		for k := p.next; k >= g.first; k-- {
			size += g.given.Weight(g.order[k])
			g.parent[k], g.count[k] = k+1, size
		}
		g.parent[p.next] = none
	}
	g.pool = g.pool[:p.start+int(kept)]
}
