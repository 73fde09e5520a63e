package condense

import (
	"context"
	"math"

	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// A Response is a solved structure, from [Solve] or [Uncoupled]. Its methods are
// safe for concurrent use as long as nothing in it is changed.
type Response struct {
	System *fem.System
	// Solution has the displacements U, and the reactions Lambda in the order of
	// the system's supports.
	*kkt.Solution

	solver   kkt.Solver
	factored *kkt.System // nil from Uncoupled
	roles    []role
	signed   bool // U holds scores, whose sign matters
}

type role uint8

const (
	free role = iota
	pinned
	hub
)

// Solve returns the response of sys to its load. A nil solver means [kkt.Auto].
func Solve(ctx context.Context, sys *fem.System, solver kkt.Solver) (*Response, error) {
	roles, err := rolesOf(sys)
	if err != nil {
		return nil, err
	}
	c, d := sys.Constraints()
	factored, err := kkt.Factor(ctx, sys.K, c, solver)
	if err != nil {
		return nil, err
	}
	solution, err := factored.Solve(ctx, sys.Load, d)
	if err != nil {
		return nil, err
	}
	return &Response{System: sys, Solution: solution, solver: solver, factored: factored, roles: roles}, nil
}

// size returns how much a node's displacement counts for.
func (r *Response) size(node int) float64 {
	if r.signed {
		return r.U[node]
	}
	return math.Abs(r.U[node])
}

// factors returns the system, factored with its supports.
func (r *Response) factors(ctx context.Context) (*kkt.System, error) {
	if r.factored != nil {
		return r.factored, nil
	}
	c, _ := r.System.Constraints()
	return kkt.Factor(ctx, r.System.K, c, r.solver)
}

// Uncoupled returns a response with the displacements u, to select by scores
// from elsewhere. Its structure has a unit ground spring and the load u[i] at
// each node, and nothing else, so it is certified like any other. Selectors take
// these displacements with their signs, so a negative score is never preferred.
func Uncoupled(u []float64) (*Response, error) {
	s := fem.New(len(u))
	for i, f := range u {
		s.Ground(i, 1)
		s.Load(i, f)
	}
	sys, err := s.Assemble()
	if err != nil {
		return nil, err
	}
	return &Response{System: sys, Solution: &kkt.Solution{U: sys.Load}, roles: make([]role, len(u)), signed: true}, nil
}

// rolesOf checks the parts of sys that the solver does not see.
func rolesOf(sys *fem.System) ([]role, error) {
	if sys == nil || sys.K == nil {
		return nil, invalid("the system has no stiffness")
	}
	n := len(sys.Load)
	if rows, _ := sys.K.Dims(); rows != n {
		return nil, invalid("%d loads for %d nodes", n, rows)
	}
	roles := make([]role, n)
	for _, node := range sys.Hubs {
		if node < 0 || node >= n {
			return nil, invalid("hub %d, of %d nodes", node, n)
		}
		roles[node] = hub
	}
	for _, support := range sys.Supports {
		if support.Node < 0 || support.Node >= n || roles[support.Node] != free {
			return nil, invalid("the support at %d is out of range, repeated or on a hub", support.Node)
		}
		roles[support.Node] = pinned
	}
	return roles, nil
}

// Nodes returns one item of cost 1 for each node that is not a hub, in ascending
// order. A budget is then a number of nodes, supports included.
func (r *Response) Nodes() []Item {
	items := make([]Item, 0, len(r.roles))
	for node, role := range r.roles {
		if role != hub {
			items = append(items, Item{Node: node, Cost: 1})
		}
	}
	return items
}
