package condense

import "context"

// A Gradient holds the derivatives of a function J(u) of a response's
// displacements with respect to everything that the structure was built from.
type Gradient struct {
	// Load has ∂J/∂f for each node. It is 0 at a support, which no load moves.
	Load []float64
	// Support has ∂J/∂d for each support's displacement, in the system's order.
	Support []float64

	u []float64
}

// Gradient takes ∂J/∂u, with one value for each node, hubs included, and returns
// the derivatives of J by the adjoint method: it solves K z = ∂J/∂u with the
// supports held at 0. That is one solve with the factors that r has already,
// however many springs and loads there are to fit.
func (r *Response) Gradient(ctx context.Context, dJdu []float64) (*Gradient, error) {
	if len(dJdu) != len(r.U) {
		return nil, invalid("%d derivatives for %d nodes", len(dJdu), len(r.U))
	}
	factored, err := r.factors(ctx)
	if err != nil {
		return nil, err
	}
	adjoint, err := factored.Solve(ctx, dJdu, nil)
	if err != nil {
		return nil, err
	}
	return &Gradient{Load: adjoint.U, Support: adjoint.Lambda, u: r.U}, nil
}

// Spring returns ∂J/∂w for a spring of weight w between nodes a and b, whether or
// not the structure has one: −(zₐ − z_b)(uₐ − u_b).
func (g *Gradient) Spring(a, b int) float64 {
	return -(g.Load[a] - g.Load[b]) * (g.u[a] - g.u[b])
}

// Ground returns ∂J/∂w for a ground spring of weight w at node a: −zₐ uₐ.
func (g *Gradient) Ground(a int) float64 { return -g.Load[a] * g.u[a] }

// Group returns ∂J/∂w for a [fem.Structure.Group] of weight w. It is the sum of
// [Gradient.Spring] over all pairs of members, in linear time.
func (g *Gradient) Group(members ...int) float64 {
	total := 0.0
	for _, a := range members {
		total += g.u[a]
	}
	derivative := 0.0
	for _, a := range members {
		derivative -= g.Load[a] * (float64(len(members))*g.u[a] - total)
	}
	return derivative
}
