package krylov

import (
	"math"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Sweeps is conjugate gradients with symmetric Gauss–Seidel sweeps, over-relaxed by ω.
//
// It holds S A S = L + ωI + Lᵀ, with S diagonal and L strictly lower triangular, and runs
// on B = (I + L)⁻¹ S A S (I + Lᵀ)⁻¹. A product with B takes one sweep each way and none
// with A (Eisenstat's trick), so the preconditioner is nearly free.
type Sweeps struct {
	a     *sym.Matrix
	omega float64
	scale []float64
	edges []kernel.Edge
	// coarse, unless it is nil, makes a preconditioner for B.
	coarse interface {
		newCorrection(room *mem.Scratch) func(z, r []float64)
		cost() float64
	}
	multigrid bool
}

// GaussSeidel returns the plain method for a, whose diagonal must be positive. The
// over-relaxation omega is from 1 up to 2.
func GaussSeidel(a *sym.Matrix, omega float64) *Sweeps { return newSweeps(a, omega, scaledEdges) }

// InLanes is GaussSeidel for a matrix that takes few steps in any order of its nodes. It
// sweeps in an order that is quick to find, and quick to follow even along a chain.
func InLanes(a *sym.Matrix, omega float64) *Sweeps { return newSweeps(a, omega, edgesInLanes) }

func newSweeps(a *sym.Matrix, omega float64, list func(*sym.Matrix, []float64) []kernel.Edge) *Sweeps {
	scale := a.DiagonalScale()
	if omega != 1 {
		scale = mem.Borrow[float64](a.Arena, len(scale))
		kernel.Scale(scale, math.Sqrt(omega), a.DiagonalScale())
	}
	return &Sweeps{a: a, omega: omega, scale: scale, edges: list(a, scale)}
}

// unrelaxed returns the plain method with ω = 1, which smooths better.
func (s *Sweeps) unrelaxed() *Sweeps {
	plain := &Sweeps{a: s.a, omega: 1, scale: s.a.DiagonalScale(), edges: s.edges}
	if s.omega != 1 {
		plain.edges = mem.Make[kernel.Edge](len(s.edges))
		inverse := 1 / s.omega
		for p, e := range s.edges {
			plain.edges[p] = kernel.Edge{From: e.From, To: e.To, Weight: inverse * e.Weight}
		}
	}
	return plain
}

// Name implements Method.
func (s *Sweeps) Name() string {
	if s.multigrid {
		return "multigrid"
	}
	return "gauss-seidel"
}

// Cost implements Method.
func (s *Sweeps) Cost() float64 {
	cost := rowCost*float64(len(s.scale)) + 2*edgeCost*float64(len(s.edges))
	if s.coarse != nil {
		cost += s.coarse.cost()
	}
	return cost
}

// Iterate implements Method.
func (s *Sweeps) Iterate(x, b []float64, done func(float64) bool) error {
	var room mem.Scratch
	defer room.Release()
	c := s.newCG(&room)
	s.enter(c.r, b)
	size, err := c.run(x, done)
	kernel.Multiply(x, s.scale, x)
	kernel.Scale(x, size, x)
	return err
}

// enter overwrites r with the right-hand side for B that goes with b.
func (s *Sweeps) enter(r, b []float64) {
	kernel.Multiply(r, s.scale, b)
	kernel.Push(r, r, s.edges)
}

func (s *Sweeps) newCG(room *mem.Scratch) *cg {
	op := &sweeper{lower: lower(s.edges), omega: s.omega, t: room.Take(len(s.scale))}
	if s.coarse != nil {
		op.correct = s.coarse.newCorrection(room)
	}
	return newCG(op, room, len(s.scale), s.multigrid)
}

// lower is the matrix L, as edges in the order of a sweep.
type lower []kernel.Edge

func (l lower) Forward(x []float64)  { kernel.Push(x, x, l) }
func (l lower) Backward(x []float64) { kernel.Pull(x, x, l) }

// sweeper is the operator B.
type sweeper struct {
	lower interface {
		Forward(x []float64)  // x = (I + L)⁻¹ x
		Backward(x []float64) // x = (I + Lᵀ)⁻¹ x
	}
	omega   float64
	t       []float64
	correct func(z, r []float64)
}

func (s *sweeper) precondition(r []float64) []float64 {
	if s.correct == nil {
		return nil
	}
	s.correct(s.t, r)
	return s.t
}

func (s *sweeper) apply(q, p []float64) (float64, []float64) {
	t := s.t
	copy(t, p)
	s.lower.Backward(t)
	kernel.AddScaled(q, p, s.omega-2, t)
	s.lower.Forward(q)
	return kernel.AddDot(q, t, p), t
}

// translation corrects the motion of a whole network, which a soft ground makes so
// much easier than any other that finding it would take a third of the steps.
type translation struct {
	shape  []float64 // (I + Lᵀ) S⁻¹ 1
	weight float64
}

// WithTranslation returns the method that also corrects the translation of a grounded
// spring network.
func (s *Sweeps) WithTranslation() *Sweeps {
	a := s.a
	t := &translation{shape: mem.Make[float64](a.Order())}
	var energy float64
	for i, scale := range s.scale {
		t.shape[i] = 1 / scale
		energy += max(a.Diagonal[i]-a.Coupling[i], 0)
	}
	sum := mem.Make[float64](a.Order())
	kernel.Pull(sum, t.shape, s.edges)
	kernel.AddScaled(t.shape, t.shape, -1, sum)
	t.weight = max(1/energy-1/kernel.Dot(t.shape, t.shape), 0)
	return &Sweeps{a: a, omega: s.omega, scale: s.scale, edges: s.edges, coarse: t}
}

func (t *translation) cost() float64 { return rowCost / 2 * float64(len(t.shape)) }

func (t *translation) newCorrection(*mem.Scratch) func(z, r []float64) {
	return func(z, r []float64) { kernel.AddScaled(z, r, t.weight*kernel.Dot(t.shape, r), t.shape) }
}
