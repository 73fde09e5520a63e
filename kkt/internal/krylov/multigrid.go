package krylov

import (
	"context"
	"errors"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/ldl"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// ErrNoCoarsening reports a network that does not shrink when its nodes are paired.
var ErrNoCoarsening = errors.New("krylov: the network does not coarsen")

const (
	// coarsest is the most nodes of the level that is factored.
	coarsest = 400
	// A level must have at most this share of the rows and edges of the one above.
	leastShrink = 0.7
	// A level with at most this share can be visited twice without taking over the cost.
	twiceShrink = 0.36
)

// aggregation is the correction from a coarser level. For the matrix B of [Sweeps], a
// cycle with one sweep before and one after is I + Q Ac⁻¹ Qᵀ, where Q = L S⁻¹ P.
type aggregation struct {
	transfer []kernel.Edge // Q, from the aggregates to the nodes
	order    int
	level    *Sweeps     // for Ac, unless it is factored
	factor   *ldl.Factor // of Ac
	steps    int
}

func size(a *sym.Matrix) float64 { return float64(a.Order() + len(a.Ind)) }

// Multigrid returns the method with aggregation multigrid, for a spring network (Notay,
// 2010). A level joins the nodes of the one above in fours, smooths by Gauss–Seidel, and
// is solved by two steps of the same method. It suits smooth meshes.
func (s *Sweeps) Multigrid(ctx context.Context) (*Sweeps, error) {
	a := s.a
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Equal springs have a strength of 2 over the degree. Refusing much weaker ones keeps
	// stiff clusters together, where there is contrast.
	weakest := min(max(0.9*float64(a.Order())/float64(len(a.Ind)+1), 0.1), 0.3)
	aggregate, pairs := pair(a, a.Diagonal, weakest)
	half := coarsen(a, aggregate, pairs)
	weights := mem.Make[float64](pairs)
	for i, k := range aggregate {
		if k >= 0 {
			weights[k] += a.Diagonal[i]
		}
	}
	second, count := pair(half, weights, weakest)
	coarse := coarsen(half, second, count)
	if count > coarsest && size(coarse) > leastShrink*size(a) {
		return nil, ErrNoCoarsening
	}
	s = s.unrelaxed()
	if count == 0 {
		return s, nil
	}
	g := &aggregation{transfer: mem.Make[kernel.Edge](len(s.edges))[:0], order: count, steps: 1}
	for i, k := range aggregate {
		if k >= 0 {
			aggregate[i] = second[k]
		}
	}
	for _, e := range s.edges {
		if k := aggregate[e.From]; k >= 0 {
			g.transfer = append(g.transfer, kernel.Edge{From: k, To: e.To, Weight: e.Weight / s.scale[e.From]})
		}
	}
	if size(coarse) <= twiceShrink*size(a) {
		g.steps = 2
	}
	s.coarse, s.multigrid = g, true
	return s, g.prepare(ctx, coarse)
}

func (g *aggregation) prepare(ctx context.Context, coarse *sym.Matrix) (err error) {
	if g.order > coarsest {
		g.level, err = GaussSeidel(coarse, 1).Multigrid(ctx)
		return err
	}
	analysis, err := ldl.Analyze(ctx, coarse, coarse.Graph(), nil)
	if err != nil {
		return err
	}
	g.factor, err = analysis.Factor(ctx, coarse, ldl.Definite)
	return err
}

func (g *aggregation) cost() float64 {
	cost := 2*edgeCost*float64(len(g.transfer)) + 4*rowCost*float64(g.order)
	if g.level != nil {
		cost += (float64(g.steps) + 0.2) * g.level.Cost()
	}
	return cost
}

func (g *aggregation) newCorrection(room *mem.Scratch) func(z, r []float64) {
	x := room.Take(g.order)
	solve := func() { g.factor.SolveTo(x, x) }
	if g.level != nil {
		c := g.level.newCG(room)
		solve = func() {
			g.level.enter(c.r, x)
			c.start(x)
			for range g.steps {
				if !c.step() {
					break // nothing was left to correct
				}
			}
			kernel.Multiply(x, g.level.scale, x)
		}
	}
	return func(z, r []float64) {
		clear(x)
		kernel.Pull(x, r, g.transfer)
		solve()
		copy(z, r)
		kernel.Push(z, x, g.transfer)
	}
}
