package krylov

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// A network of springs is eliminated a node at a time, lowest degree first. Exact
// elimination would join all of a node's neighbours to each other. Here they get a random
// tree with the same expected stiffness, so the network never grows.
type network struct {
	nodes []node
	arms  []arm // the nodes' lists, with room to grow
	// byDegree holds the nodes that once had each degree. A node is filed again when its
	// degree falls, or when it is found to have risen.
	byDegree  [][]int32
	minDegree int32
	random    *rand.PCG
}

type node struct {
	ground       float64
	start        int
	length, room int32
	degree       int32 // springs to the nodes that are left, parallel ones each counted
	slot         int32 // place in the current star, if it is there; gone once eliminated
	filed        int32 // the lowest list that it is in
}

// An arm is a spring, as seen from one end.
type arm struct {
	to, count int32
	weight    float64
}

const (
	gone = -1
	// maxDegree is the degree above which the order no longer matters.
	maxDegree = 255
	unfiled   = maxDegree + 1
)

func newNetwork(a *sym.Matrix) *network {
	g := &network{nodes: mem.Make[node](a.Order()), byDegree: make([][]int32, maxDegree+1), random: rand.NewPCG(1, 1)}
	for _, j := range a.Ind {
		g.nodes[j].room++
	}
	var size int
	for i := range g.nodes {
		v := &g.nodes[i]
		v.ground, v.start, v.filed = max(a.Diagonal[i]-a.Coupling[i], 0), size, unfiled
		v.room += a.Ptr[i+1] - a.Ptr[i] + 2
		size += int(v.room)
	}
	g.arms = mem.Make[arm](2 * size)[:size]
	for i := range g.nodes {
		cols, vals := a.Row(i)
		for p, j := range cols {
			g.join(int32(i), j, -vals[p])
		}
	}
	for i := range g.nodes {
		g.file(int32(i))
	}
	return g
}

func (g *network) join(i, j int32, weight float64) {
	if weight > 0 {
		g.attach(&g.nodes[i], arm{j, 1, weight})
		g.attach(&g.nodes[j], arm{i, 1, weight})
	}
}

func (g *network) attach(v *node, a arm) {
	if v.length == v.room {
		g.makeRoom(v)
	}
	g.arms[v.start+int(v.length)] = a
	v.length++
	v.degree++
}

// makeRoom drops the arms to eliminated nodes, and moves the list if that frees little.
func (g *network) makeRoom(v *node) {
	old := g.arms[v.start:][:v.length]
	if 4*v.degree >= 3*v.room {
		v.start, v.room = len(g.arms), 2*v.room
		g.arms = mem.Grow(g.arms, int(v.room))[:len(g.arms)+int(v.room)]
	}
	list := g.arms[v.start:v.start]
	for _, a := range old {
		if g.nodes[a.to].slot != gone {
			list = append(list, a)
		}
	}
	v.length = int32(len(list))
}

func (g *network) file(i int32) {
	v := &g.nodes[i]
	degree := min(v.degree, maxDegree)
	if degree >= v.filed {
		return
	}
	v.filed = degree
	g.byDegree[degree] = append(mem.Grow(g.byDegree[degree], 1), i)
	g.minDegree = min(g.minDegree, degree)
}

func (g *network) popMinimum() int32 {
	for {
		list := g.byDegree[g.minDegree]
		if len(list) == 0 {
			g.minDegree++
			continue
		}
		i := list[len(list)-1]
		g.byDegree[g.minDegree] = list[:len(list)-1]
		switch v := &g.nodes[i]; {
		case v.slot == gone || v.filed != g.minDegree:
		case min(v.degree, maxDegree) > g.minDegree:
			v.filed = unfiled
			g.file(i)
		default:
			return i
		}
	}
}

// eliminate returns L and the inverse of D.
func (g *network) eliminate(ctx context.Context) (factor []kernel.Edge, inverse []float64, err error) {
	factor, inverse = mem.Make[kernel.Edge](len(g.arms))[:0], mem.Make[float64](len(g.nodes))
	var star []arm
	var beyond []float64
	for step := range g.nodes {
		if step%4096 == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		i := g.popMinimum()
		star = g.takeStar(i, star[:0])
		// beyond[p] is the weight of the arms from p on.
		beyond = slices.Grow(beyond[:0], len(star)+1)[:len(star)+1]
		beyond[len(star)] = 0
		for p, a := range slices.Backward(star) {
			beyond[p] = beyond[p+1] + a.weight
		}
		ground := g.nodes[i].ground
		if !(beyond[0]+ground > 0) {
			return nil, nil, ErrBreakdown
		}
		inverse[i] = 1 / (beyond[0] + ground)
		factor = mem.Grow(factor, len(star))
		for p, a := range star {
			share := a.weight * inverse[i]
			factor = append(factor, kernel.Edge{From: i, To: a.to, Weight: -share})
			g.nodes[a.to].ground += share * ground
			g.nodes[a.to].degree -= a.count
			if p+1 < len(star) {
				g.join(a.to, star[g.draw(beyond, p+1)].to, share*beyond[p+1])
			}
		}
		for _, a := range star {
			g.file(a.to)
		}
	}
	return factor, inverse, nil
}

// takeStar removes node i, and appends its arms to star, merged and from the softest up.
func (g *network) takeStar(i int32, star []arm) []arm {
	v := &g.nodes[i]
	v.slot = gone
	for _, a := range g.arms[v.start:][:v.length] {
		switch slot := &g.nodes[a.to].slot; {
		case *slot == gone:
		case int(*slot) < len(star) && star[*slot].to == a.to:
			star[*slot].weight += a.weight
			star[*slot].count++
		default:
			*slot = int32(len(star))
			star = append(star, a)
		}
	}
	if len(star) > 24 {
		slices.SortFunc(star, func(a, b arm) int { return cmp.Compare(a.weight, b.weight) })
		return star
	}
	for p, a := range star { // nearly all stars are too small to repay a call for each comparison
		for ; p > 0 && star[p-1].weight > a.weight; p-- {
			star[p] = star[p-1]
		}
		star[p] = a
	}
	return star
}

// draw picks an arm from the given one on, with a chance in proportion to its weight.
func (g *network) draw(beyond []float64, from int) int {
	target := beyond[from] * float64(g.random.Uint64()>>11) / (1 << 53)
	low, high := from, len(beyond)-2
	for low < high {
		if middle := (low + high + 1) / 2; beyond[middle] > target {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low
}
