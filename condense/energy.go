package condense

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/kkt"
)

// Energy chooses master nodes: it minimises the strain energy f_Eᵀ K_EE⁻¹ f_E that
// is left in the eliminated part, which is what a reduced model fails to see. An
// item's score is the energy that pinning its node releases, divided by its cost.
// Terms are ignored. K must be positive definite once the supports are pinned.
//
// Each pick takes one solve. The start takes the diagonal of K⁻¹, which costs about
// two factorizations with a sparse factor, and one solve for each item without.
type Energy struct{}

// maxUpdates bounds the memory of an energy selection to that many vectors.
const maxUpdates = 64

// energy follows G = K_EE⁻¹ as nodes leave E. With v = G f, pinning node a releases
// vₐ²/Gₐₐ, and takes (G eₐ)(G eₐ)ᵀ/Gₐₐ off G.
type energy struct {
	response *Response
	items    []Item
	pinned   []int

	factored *kkt.System // G as it was before the updates
	updates  []update
	v        []float64
	diagonal []float64 // of G; 0 at pinned nodes
}

type update struct {
	column []float64 // G eₐ
	pivot  float64   // Gₐₐ
}

// Start implements [Selector].
func (Energy) Start(ctx context.Context, r *Response, items []Item) (Scorer, error) {
	e := &energy{response: r, items: items}
	for _, support := range r.System.Supports {
		e.pinned = append(e.pinned, support.Node)
	}
	if err := e.factor(ctx); err != nil {
		return nil, err
	}
	diagonal, err := e.factored.InverseDiagonal(ctx)
	if err != nil {
		return nil, err
	}
	if a := slices.IndexFunc(diagonal, func(g float64) bool { return g < 0 }); a >= 0 {
		return nil, indefiniteAt(a)
	}
	e.diagonal = diagonal
	return e, nil
}

// factor starts afresh from the nodes pinned so far.
func (e *energy) factor(ctx context.Context) (err error) {
	sys := e.response.System
	e.updates = nil
	if e.factored, err = kkt.Factor(ctx, sys.K, kkt.Supports(len(sys.Load), e.pinned...), e.response.solver); err != nil {
		return err
	}
	solution, err := e.factored.Solve(ctx, sys.Load, nil)
	if err != nil {
		return err
	}
	e.v = solution.U
	return nil
}

// column returns G eₐ.
func (e *energy) column(ctx context.Context, a int) ([]float64, error) {
	unit := make([]float64, len(e.v))
	unit[a] = 1
	solution, err := e.factored.Solve(ctx, unit, nil)
	if err != nil {
		return nil, err
	}
	for _, u := range e.updates {
		floats.AddScaled(solution.U, -u.column[a]/u.pivot, u.column)
	}
	if !(solution.U[a] > 0) {
		return nil, indefiniteAt(a)
	}
	return solution.U, nil
}

func indefiniteAt(node int) error {
	return invalid("the stiffness is not positive definite at node %d", node)
}

func (e *energy) Score(i int) float64 {
	a := e.items[i].Node
	if a == NoNode || e.diagonal[a] <= 0 {
		return 0
	}
	return perCost(e.v[a]*e.v[a]/e.diagonal[a], e.items[i].Cost)
}

func (e *energy) Keep(ctx context.Context, i int) error {
	a := e.items[i].Node
	if a == NoNode || e.diagonal[a] <= 0 {
		return nil
	}
	if len(e.updates) == maxUpdates {
		if err := e.factor(ctx); err != nil {
			return err
		}
	}
	column, err := e.column(ctx, a)
	if err != nil {
		return err
	}
	pivot := column[a]
	floats.AddScaled(e.v, -e.v[a]/pivot, column)
	for b, g := range column {
		e.diagonal[b] -= g * g / pivot
	}
	e.v[a], e.diagonal[a] = 0, 0
	e.pinned, e.updates = append(e.pinned, a), append(e.updates, update{column, pivot})
	return nil
}

// Diminishing is false because signed loads can raise a score. Scoring every item
// costs less than the solve that each pick takes anyway.
func (*energy) Diminishing() bool { return false }
