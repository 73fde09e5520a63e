package krylov

import (
	"context"

	"github.com/structural-compression/continuum/kkt/internal/kernel"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// approximate holds S A S = I − N − Nᵀ, and a factor (I + L) D (I + Lᵀ) that is near it.
type approximate struct {
	scale   []float64
	negated []kernel.Edge // N
	factor  []kernel.Edge // L
	inverse []float64     // of D
}

// Approximate is conjugate gradients with an approximate Cholesky factor of a spring
// network (Gao, Kyng and Spielman, 2023). It takes a few dozen steps whatever the shape
// of the network and the contrast of its springs. Its random numbers have a fixed seed.
func Approximate(ctx context.Context, a *sym.Matrix) (Method, error) {
	m := &approximate{scale: a.Scale()}
	var err error
	if m.factor, m.inverse, err = newNetwork(a).eliminate(ctx); err != nil {
		return nil, err
	}
	for p, e := range m.factor {
		m.factor[p].Weight *= m.scale[e.To] / m.scale[e.From]
	}
	for i, d := range a.Diagonal {
		m.inverse[i] *= d
	}
	interleave(m.factor, a.Order(), a.Arena)
	m.negated = scaledEdges(a, m.scale)
	for p := range m.negated {
		m.negated[p].Weight *= -1
	}
	return m, nil
}

func (m *approximate) Name() string { return "approximate-cholesky" }

func (m *approximate) Cost() float64 {
	return 1.5*rowCost*float64(len(m.scale)) + 2*edgeCost*float64(len(m.negated)+len(m.factor))
}

func (m *approximate) Iterate(x, b []float64, done func(float64) bool) error {
	var room mem.Scratch
	defer room.Release()
	c := newCG(&substitution{m, room.Take(len(x))}, &room, len(x), false)
	kernel.Multiply(c.r, m.scale, b)
	size, err := c.run(x, done)
	kernel.Multiply(x, m.scale, x)
	kernel.Scale(x, size, x)
	return err
}

// substitution is the operator S A S.
type substitution struct {
	*approximate
	z []float64
}

func (s *substitution) precondition(r []float64) []float64 {
	copy(s.z, r)
	kernel.Push(s.z, s.z, s.factor)
	kernel.Multiply(s.z, s.inverse, s.z)
	kernel.Pull(s.z, s.z, s.factor)
	return s.z
}

func (s *substitution) apply(q, p []float64) (float64, []float64) {
	clear(q)
	kernel.Push(q, p, s.negated)
	kernel.Pull(q, p, s.negated)
	return kernel.AddDot(q, p, p), p
}
