package condense

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// Condensed is a system condensed onto some of its nodes. Its vectors and the
// rows of its matrix follow the order in which those were given. It is safe for
// concurrent use.
//
// Everything follows from solving the system with the retained nodes pinned: the
// displacements are the reconstruction, and the reactions are g − S u_R.
type Condensed struct {
	sys      *fem.System
	retained int       // the retained nodes are pinned[:retained]
	pinned   []int     // the supports that are not retained follow
	held     []float64 // the displacements of those supports
	factored *kkt.System
}

// Onto condenses sys onto the retained nodes, at the price of one factorization.
// A nil solver means [kkt.Auto].
//
// A support that is not retained stays pinned, and so adds to the reduced
// stiffness and load. A retained support is released: it is for the caller to pin
// it in the reduced system.
func Onto(ctx context.Context, sys *fem.System, retained []int, solver kkt.Solver) (*Condensed, error) {
	roles, err := rolesOf(sys)
	if err != nil {
		return nil, err
	}
	isRetained := make([]bool, len(roles))
	for _, node := range retained {
		if node < 0 || node >= len(roles) || isRetained[node] {
			return nil, invalid("the retained node %d is out of range or repeated", node)
		}
		isRetained[node] = true
	}
	c := &Condensed{sys: sys, retained: len(retained), pinned: slices.Clone(retained)}
	for _, support := range sys.Supports {
		if !isRetained[support.Node] {
			c.pinned, c.held = append(c.pinned, support.Node), append(c.held, support.Displacement)
		}
	}
	if c.factored, err = kkt.Factor(ctx, sys.K, kkt.Supports(len(roles), c.pinned...), solver); err != nil {
		return nil, err
	}
	return c, nil
}

// Reconstruct returns the displacements of all nodes, given those of the retained
// ones: u_E = K_EE⁻¹ (f_E − K_ER u_R). It takes one solve.
func (c *Condensed) Reconstruct(ctx context.Context, retained []float64) ([]float64, error) {
	solution, err := c.solve(ctx, c.sys.Load, retained, c.held)
	if err != nil {
		return nil, err
	}
	return solution.U, nil
}

// Extend is the linear part of [Condensed.Reconstruct], without the loads and
// with the other supports at zero: u_E = −K_EE⁻¹ K_ER u_R. It also returns S u_R,
// the forces that hold that shape. It takes one solve, and does not form S.
func (c *Condensed) Extend(ctx context.Context, retained []float64) (shape, forces []float64, err error) {
	solution, err := c.solve(ctx, nil, retained, make([]float64, len(c.held)))
	if err != nil {
		return nil, nil, err
	}
	forces = solution.Lambda[:c.retained:c.retained]
	for i, reaction := range forces {
		forces[i] = -reaction
	}
	return solution.U, forces, nil
}

// Load returns the reduced load g = f_R − K_RE K_EE⁻¹ f_E. It takes one solve.
func (c *Condensed) Load(ctx context.Context) ([]float64, error) {
	solution, err := c.solve(ctx, c.sys.Load, make([]float64, c.retained), c.held)
	if err != nil {
		return nil, err
	}
	return solution.Lambda[:c.retained:c.retained], nil
}

func (c *Condensed) solve(ctx context.Context, load, retained, held []float64) (*kkt.Solution, error) {
	if len(retained) != c.retained {
		return nil, invalid("%d displacements for %d retained nodes", len(retained), c.retained)
	}
	return c.factored.Solve(ctx, load, slices.Concat(retained, held))
}
