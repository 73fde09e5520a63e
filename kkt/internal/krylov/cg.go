// Package krylov holds the iterative methods: conjugate gradients with four
// preconditioners, and MINRES.
//
// Each works on S A S for a diagonal S that makes its rows alike in size, so no choice
// of units changes how it converges or when it stops.
package krylov

import (
	"errors"
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
)

// ErrBreakdown reports a direction without stiffness, so the matrix is not definite.
var ErrBreakdown = errors.New("krylov: a direction without stiffness")

// A Method iterates on one matrix. It is safe for concurrent use.
type Method interface {
	// Name names the preconditioner.
	Name() string
	// Cost is the time of one step, in rough nanoseconds.
	Cost() float64
	// Iterate overwrites x with the solution for b. After each step it passes the
	// relative residual to done, and it stops if that returns true.
	Iterate(x, b []float64, done func(residual float64) bool) error
}

// The time of a step, in rough nanoseconds for each row and each edge that it passes.
const (
	rowCost  = 1.6
	edgeCost = 0.55
)

// An operator is a definite matrix B with its preconditioner, for one solve at a time.
type operator interface {
	// precondition returns an approximation to B⁻¹ r, or nil if that is r itself.
	precondition(r []float64) []float64
	// apply overwrites q with B p. It returns pᵀ B p, and the change of the solution
	// that p stands for.
	apply(q, p []float64) (curvature float64, change []float64)
}

// cg is the state of conjugate gradients.
type cg struct {
	operator
	// flexible allows a preconditioner that is not linear.
	flexible               bool
	x, r, p, q             []float64
	square, rho, curvature float64 // rᵀr, rᵀz and pᵀq
}

func newCG(op operator, room *mem.Scratch, n int, flexible bool) *cg {
	return &cg{operator: op, flexible: flexible, r: room.Take(n), p: room.Take(n), q: room.Take(n)}
}

// start begins from x = 0, with the right-hand side in r.
func (c *cg) start(x []float64) {
	clear(x)
	c.x, c.square, c.rho = x, kernel.Dot(c.r, c.r), 0
}

// step reports whether the new direction had any stiffness.
func (c *cg) step() bool {
	z, rho := c.precondition(c.r), c.square
	if z == nil {
		z = c.r
	} else {
		rho = kernel.Dot(c.r, z)
	}
	switch {
	case c.rho == 0:
		copy(c.p, z)
	case c.flexible:
		kernel.AddScaled(c.p, z, -kernel.Dot(z, c.q)/c.curvature, c.p)
	default:
		kernel.AddScaled(c.p, z, rho/c.rho, c.p)
	}
	curvature, change := c.apply(c.q, c.p)
	if !(curvature > 0) {
		return false
	}
	c.rho, c.curvature = rho, curvature
	c.square = kernel.Step(c.x, c.r, rho/curvature, change, c.q)
	return true
}

// run solves for the right-hand side in r. The solution is x times size.
func (c *cg) run(x []float64, done func(float64) bool) (size float64, err error) {
	size = normalize(c.r)
	c.start(x)
	for first := c.square; first > 0; {
		if !c.step() {
			return size, ErrBreakdown
		}
		if done(math.Sqrt(c.square / first)) {
			break
		}
	}
	return size, nil
}

// normalize divides r by about its largest entry, and returns that. The methods square
// their vectors, which must not overflow or underflow.
func normalize(r []float64) float64 {
	size := min(max(kernel.MaxAbs(r), 1e-300), 1e300)
	kernel.Scale(r, 1/size, r)
	return size
}
