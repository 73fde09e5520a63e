package condense

import (
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt"
)

const (
	// maxUpdates bounds the memory of an inverse to that many vectors.
	maxUpdates = 64
	// smallSystem is the most nodes for which a factorization is cheap, whatever they are.
	smallSystem = 2048
	// negligible is the share of its nodes' ground springs below which a spring joins
	// nothing: it changes G by less than a solve's tolerance.
	negligible = 1e-10
)

// An inverse follows G = K_EE⁻¹ as nodes leave the free set E or return to it. Each
// change takes c cᵀ/pivot off G, and one solve on the connected piece that it is in.
type inverse struct {
	net    *network
	solver kkt.Solver
	whole  *kkt.System // with the structure's supports
	pinned []bool

	// diagonal is that of G, and 0 at pinned nodes. Unless exact, it has 1/Kₐₐ
	// instead, which is never more.
	diagonal []float64
	exact    bool

	pieces  []*piece
	pieceOf []*piece // by node
	place   []int    // by node: its place in its piece
}

// A piece is a connected component of the structure.
type piece struct {
	nodes    []int       // ascending
	factored *kkt.System // nil until it is needed
	updates  []update    // since it was factored
}

// An update is a change of G within one piece.
type update struct {
	nodes  []int
	column []float64 // c, in the order of nodes
	pivot  float64
}

func newInverse(ctx context.Context, r *Response) (*inverse, error) {
	n := len(r.U)
	g := &inverse{net: networkOf(r.System.K), solver: r.solver, pinned: make([]bool, n), pieceOf: make([]*piece, n), place: make([]int, n)}
	for _, support := range r.System.Supports {
		g.pinned[support.Node] = true
	}
	g.findPieces()
	direct, err := g.factorWhole(ctx, r)
	if err != nil {
		return nil, err
	}
	if len(g.pieces) == 1 {
		g.pieces[0].factored = g.whole
	}
	// Without springs to go by, 1/Kₐₐ can be off by the condition number.
	g.exact = direct || n <= smallSystem || !g.net.springsOnly
	if !g.exact {
		g.diagonal = make([]float64, n)
		for a, k := range g.net.diagonal {
			if !g.pinned[a] {
				g.diagonal[a] = 1 / k
			}
		}
		return g, nil
	}
	if g.diagonal, err = g.whole.InverseDiagonal(ctx); err != nil {
		return nil, err
	}
	if a := slices.IndexFunc(g.diagonal, func(d float64) bool { return d < 0 }); a >= 0 {
		return nil, indefiniteAt(a)
	}
	return g, nil
}

// factorWhole takes over the response's factors, unless the solver was left to choose
// for one solve and may choose otherwise for many. It reports whether they are direct.
func (g *inverse) factorWhole(ctx context.Context, r *Response) (direct bool, err error) {
	isDirect := func(s *kkt.Solution) bool { return s.Stats.Fill > 0 && s.Stats.Iterations == 0 }
	if auto, ok := g.solver.(kkt.Auto); g.solver == nil || ok && auto.Solves == 0 {
		g.solver = kkt.Auto{Solves: maxUpdates}
	} else if r.factored != nil {
		g.whole = r.factored
		return isDirect(r.Solution), nil
	}
	if r.factored != nil && isDirect(r.Solution) {
		g.whole = r.factored
		return true, nil
	}
	c, _ := r.System.Constraints()
	if g.whole, err = kkt.Factor(ctx, r.System.K, c, g.solver); err != nil {
		return false, err
	}
	solution, err := g.whole.Solve(ctx, r.System.Load, nil)
	return err == nil && isDirect(solution), err
}

func indefiniteAt(node int) error {
	return invalid("the stiffness is not positive definite at node %d", node)
}

// isFree reports whether pinning the node would change anything.
func (g *inverse) isFree(a int) bool { return a != NoNode && g.diagonal[a] > 0 }

// pin takes the free node a out of E. The column is G eₐ, and the pivot Gₐₐ.
func (g *inverse) pin(ctx context.Context, a int) (update, error) {
	p := g.pieceOf[a]
	unit := make([]float64, len(p.nodes))
	unit[g.place[a]] = 1
	column, err := g.apply(ctx, p, unit)
	if err != nil {
		return update{}, err
	}
	u := update{p.nodes, column, column[g.place[a]]}
	if !(u.pivot > 0) {
		return u, indefiniteAt(a)
	}
	g.commit(p, u)
	g.pinned[a] = true
	g.diagonal[a] = 0
	return u, nil
}

// release returns the pinned node a to E. The column is the shape that moving a by 1
// gives, and the pivot is minus the force that this takes.
func (g *inverse) release(ctx context.Context, a int) (update, error) {
	p := g.pieceOf[a]
	pull := make([]float64, len(p.nodes))
	columns, entries := g.net.row(a)
	for q, b := range columns {
		if !g.pinned[b] && g.pieceOf[b] == p {
			pull[g.place[b]] -= entries[q]
		}
	}
	shape, err := g.apply(ctx, p, pull)
	if err != nil {
		return update{}, err
	}
	u := update{p.nodes, shape, floats.Dot(pull, shape) - g.net.diagonal[a]}
	if !(u.pivot < 0) {
		return u, indefiniteAt(a)
	}
	shape[g.place[a]] = 1
	g.commit(p, u)
	g.pinned[a] = false
	if !g.exact {
		g.diagonal[a] = 1 / g.net.diagonal[a]
	}
	return u, nil
}

func (g *inverse) commit(p *piece, u update) {
	p.updates = append(p.updates, u)
	if g.exact {
		for q, c := range u.column {
			g.diagonal[u.nodes[q]] -= c * c / u.pivot
		}
	}
}

// apply returns G f within a piece, for a load on few nodes.
func (g *inverse) apply(ctx context.Context, p *piece, f []float64) ([]float64, error) {
	if p.factored == nil || len(p.updates) == maxUpdates {
		if err := g.factor(ctx, p); err != nil {
			return nil, err
		}
	}
	solution, err := p.factored.Solve(ctx, f, nil)
	if err != nil {
		return nil, err
	}
	loaded, _ := floats.Find(nil, func(force float64) bool { return force != 0 }, f, -1)
	for _, u := range p.updates {
		work := 0.0
		for _, q := range loaded {
			work += u.column[q] * f[q]
		}
		floats.AddScaled(solution.U, -work/u.pivot, u.column)
	}
	for q, a := range p.nodes {
		if g.pinned[a] {
			solution.U[q] = 0
		}
	}
	return solution.U, nil
}

// findPieces finds the connected components, by breadth-first search.
func (g *inverse) findPieces() {
	found := make([]int, 0, len(g.pieceOf))
	for a := range g.pieceOf {
		if g.pieceOf[a] != nil {
			continue
		}
		p, first := new(piece), len(found)
		g.pieceOf[a] = p
		found = append(found, a)
		for next := first; next < len(found); next++ {
			columns, entries := g.net.row(found[next])
			for q, b := range columns {
				if g.pieceOf[b] == nil && math.Abs(entries[q]) > negligible*min(g.net.ground[found[next]], g.net.ground[b]) {
					g.pieceOf[b] = p
					found = append(found, b)
				}
			}
		}
		p.nodes = found[first:first:len(found)]
		g.pieces = append(g.pieces, p)
	}
	for a, p := range g.pieceOf {
		g.place[a] = len(p.nodes)
		p.nodes = append(p.nodes, a)
	}
}

// factor starts a piece afresh from the nodes that are pinned now.
func (g *inverse) factor(ctx context.Context, p *piece) (err error) {
	n := len(p.nodes)
	size := 0
	for _, a := range p.nodes {
		size += g.net.start[a+1] - g.net.start[a]
	}
	start, column, entry := make([]int, 1, n+1), make([]int, 0, size), make([]float64, 0, size)
	var pinned []int
	for q, a := range p.nodes {
		columns, entries := g.net.row(a)
		for at, b := range columns {
			if g.pieceOf[b] == p {
				column, entry = append(column, g.place[b]), append(entry, entries[at])
			}
		}
		start = append(start, len(column))
		if g.pinned[a] {
			pinned = append(pinned, q)
		}
	}
	p.updates = nil
	p.factored, err = kkt.Factor(ctx, sparse.NewCSR(n, n, start, column, entry), kkt.Supports(n, pinned...), g.solver)
	return err
}
