package problem

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/kkt"
)

// A Problem is a set of items, numbered from 0, to choose among. It has one of Points,
// Edges and Matrix, or Scores alone. Nothing in it is changed.
type Problem struct {
	// Points has a vector in each row.
	Points mat.Matrix
	// Edges join similar items, both ways. A pair that is listed twice has its greater
	// weight. An item is as similar to itself as the heaviest edge, unless a loop says.
	Edges []Edge
	// Nodes is the number of items that Edges are among. Zero means the least possible.
	Nodes int
	// Bipartite makes each edge run from an item to a thing that it covers, such as
	// from a test to a line of code. The things have numbers of their own.
	Bipartite bool
	// Matrix is square. By default it holds similarities if nothing off its diagonal is
	// negative, or if it is full with ones on its diagonal; and otherwise it is a stiffness.
	// For Energy and Variance, any matrix with a positive diagonal is a stiffness.
	Matrix *sparse.CSR

	// Scores say how much each item matters: its relevance, load or weight.
	Scores []float64
	// Query scores each of the Points by its cosine to this vector.
	Query []float64
	// Costs are what each item takes of the budget. Nil means 1.
	Costs []float64
	// Keep lists the items that must be kept. Their costs count.
	Keep []int

	// Neighbours is the number that each point is joined to in a System. Zero means 10.
	Neighbours int
	// Ground is the weight of a spring from every node of a System to the ground. The
	// weaker it is, the farther a pick reaches. Zero means 1% of a graph's mean weighted
	// degree (25% for Novelty), and none for a stiffness that has some already.
	Ground float64
	// Solver solves a System. Nil means [kkt.Auto], or [kkt.CG] for a graph of over
	// 20,000 nodes, with over nine springs each, on the default ground.
	Solver kkt.Solver
	// OnStage, unless nil, hears the name of each stage of the work as it starts.
	OnStage func(name string)
}

// An Edge joins two items with a weight ≥ 0.
type Edge struct {
	From, To int
	Weight   float64
}

// A Result is a certified choice.
type Result struct {
	// Selector is the one that chose, as it was given or defaulted to.
	Selector condense.Selector
	// Kept lists the items in the order taken, with those that must be kept first.
	Kept []int
	// Required is the number of those that must be kept.
	Required int
	// Gains has what each added to the selector's objective, and Objective is their sum.
	Gains     []float64
	Objective float64
	// Cost is that of the kept items.
	Cost float64
	// Distances has, after each pick, the mean squared distance from a point to the nearest
	// kept one. It is nil unless Facility chose among Points.
	Distances []float64
	// Certificate has passed. Its OptimalityBound holds for the whole problem.
	Certificate certify.Certificate
}

// Select solves the problem. The options' Caps must be empty.
func (p Problem) Select(ctx context.Context, opts condense.Options) (*Result, error) {
	prepared, err := p.Prepare(ctx, opts.Selector)
	if err != nil {
		return nil, err
	}
	return prepared.Select(ctx, opts)
}

// Prepared is a problem that is ready for one selector. It is safe for concurrent use.
type Prepared struct {
	selector condense.Selector
	chooser  chooser
}

type chooser interface {
	choose(ctx context.Context, opts condense.Options) (*Result, error)
}

// Prepare does the work that no option but the selector affects. Nil is the default one.
func (p Problem) Prepare(ctx context.Context, selector condense.Selector) (*Prepared, error) {
	in, err := p.check()
	if err != nil {
		return nil, err
	}
	selector = in.resolve(selector)
	chooser, err := in.chooser(ctx, selector)
	if err != nil {
		return nil, err
	}
	return &Prepared{selector, chooser}, nil
}

// Select solves the problem under the options, whose Selector is ignored.
func (p *Prepared) Select(ctx context.Context, opts condense.Options) (*Result, error) {
	if len(opts.Caps) > 0 {
		return nil, invalid("a problem has no tiers to cap")
	}
	result, err := p.chooser.choose(ctx, opts)
	if err != nil {
		return nil, err
	}
	result.Selector = p.selector
	for _, gain := range result.Gains {
		result.Objective += gain
	}
	return result, nil
}

// Len returns the number of items.
func (p Problem) Len() int {
	switch {
	case p.Points != nil:
		n, _ := p.Points.Dims()
		return n
	case p.Matrix != nil:
		n, _ := p.Matrix.Dims()
		return n
	case p.Nodes > 0:
		return p.Nodes
	}
	n := len(p.Scores)
	for _, e := range p.Edges {
		n = max(n, e.From+1)
		if !p.Bipartite {
			n = max(n, e.To+1)
		}
	}
	return n
}

// input is a problem that has been checked, with any query turned into scores.
type input struct {
	Problem
	n        int
	isKept   []bool
	required int // the number of items that must be kept
}

func (p Problem) check() (*input, error) {
	in := &input{Problem: p, n: p.Len()}
	isNotCost := func(cost float64) bool { return !(cost > 0) || !isFinite(cost) }
	switch {
	case p.Points != nil && p.Edges != nil, p.Matrix != nil && (p.Points != nil || p.Edges != nil):
		return nil, invalid("give only one of points, edges and a matrix")
	case in.n == 0 || in.n > MaxItems:
		return nil, invalid("there are %d items, and there must be from 1 to %d", in.n, MaxItems)
	case p.Matrix != nil && p.Matrix.RawMatrix().J != in.n:
		return nil, invalid("the matrix is %d×%d, not square", in.n, p.Matrix.RawMatrix().J)
	case p.Scores != nil && len(p.Scores) != in.n:
		return nil, invalid("%d scores for %d items", len(p.Scores), in.n)
	case p.Costs != nil && len(p.Costs) != in.n:
		return nil, invalid("%d costs for %d items", len(p.Costs), in.n)
	case slices.ContainsFunc(p.Costs, isNotCost):
		i := slices.IndexFunc(p.Costs, isNotCost)
		return nil, invalid("item %d costs %v, and a cost must be positive", i, p.Costs[i])
	case slices.ContainsFunc(p.Scores, func(score float64) bool { return !isFinite(score) }):
		return nil, invalid("a score is not finite")
	case p.Neighbours < 0 || p.Ground < 0 || !isFinite(p.Ground):
		return nil, invalid("%d neighbours and the ground spring %v", p.Neighbours, p.Ground)
	case p.Bipartite && (p.Edges == nil || p.Scores != nil):
		return nil, invalid("a bipartite problem has edges, whose weights take the place of scores")
	}
	in.isKept = make([]bool, in.n)
	for _, i := range p.Keep {
		if i < 0 || i >= in.n {
			return nil, invalid("item %d must be kept, of %d items", i, in.n)
		}
		if !in.isKept[i] {
			in.required++
		}
		in.isKept[i] = true
	}
	if err := in.checkEdges(); err != nil {
		return nil, err
	}
	return in, in.scoreByQuery()
}

// MaxItems limits the number of items, and of things that they cover.
const MaxItems = 1 << 26

// Cost returns the cost of an item.
func (p Problem) Cost(item int) float64 {
	if p.Costs == nil {
		return 1
	}
	return p.Costs[item]
}

// items returns an item for each of the rows, with its place among them as its node.
func (in *input) items(rows []int) []condense.Item {
	items := make([]condense.Item, len(rows))
	for node, i := range rows {
		items[node] = condense.Item{Node: node, Cost: in.Cost(i), Support: in.isKept[i]}
	}
	return items
}

func (in *input) stage(name string) {
	if in.OnStage != nil {
		in.OnStage(name)
	}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", condense.ErrInput, fmt.Sprintf(format, args...))
}
