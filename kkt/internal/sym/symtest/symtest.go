// Package symtest builds seeded matrices for the tests of the solvers' parts.
package symtest

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt/internal/csr"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// Build returns the matrix of order n whose entries each lists, from one triangle.
// Repeated entries add up. It calls each twice.
func Build(n int, each func(add func(i, j int, v float64))) *sym.Matrix {
	a, _ := sym.Extract(csr.Gather(n, func(visit func(i, j int, v float64)) {
		each(func(i, j int, v float64) {
			visit(i, j, v)
			if i != j {
				visit(j, i, v)
			}
		})
	}).Tidy(), nil, n, nil)
	return a
}

// Spring adds a spring between two nodes, unless they are the same.
func Spring(add func(i, j int, v float64), i, j int, w float64) {
	if i != j {
		add(i, i, w)
		add(j, j, w)
		add(i, j, -w)
	}
}

// Springs returns a network of random springs on a unit foundation.
func Springs(seed uint64, n, springs int) *sym.Matrix {
	return Build(n, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(seed, 0))
		for i := range n {
			add(i, i, 1)
		}
		for range springs {
			Spring(add, random.IntN(n), random.IntN(n), random.Float64())
		}
	})
}

// Grid returns a grid of unit springs that is grounded at its first node.
func Grid(sides ...int) *sym.Matrix {
	return WeightedGrid(func(*rand.Rand) float64 { return 1 }, sides...)
}

// WeightedGrid is Grid with a weight drawn for each spring.
func WeightedGrid(weight func(*rand.Rand) float64, sides ...int) *sym.Matrix {
	n := 1
	for _, side := range sides {
		n *= side
	}
	return Build(n, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(1, 0))
		add(0, 0, 1)
		stride := 1
		for _, side := range sides {
			for i := range n {
				if i/stride%side > 0 {
					Spring(add, i-stride, i, weight(random))
				}
			}
			stride *= side
		}
	})
}

// Indefinite returns a regular matrix of even order, most of whose diagonal is zero or
// tiny. Its rows come in pairs, and the given number of other entries join those.
func Indefinite(seed uint64, n, entries int) *sym.Matrix {
	return Build(n, func(add func(i, j int, v float64)) {
		random := rand.New(rand.NewPCG(seed, 0))
		label := random.Perm(n)
		for i, row := range label {
			add(row, row, []float64{0, 0, 1e-5, 1}[random.IntN(4)]*random.NormFloat64())
			if i%2 == 1 {
				add(row, label[i-1], 2+random.Float64())
			}
		}
		for range entries {
			add(random.IntN(n), random.IntN(n), random.NormFloat64())
		}
	})
}

// Dense returns a dense copy of a.
func Dense(a *sym.Matrix) *mat.SymDense {
	dense := mat.NewSymDense(a.Order(), nil)
	a.Whole().Square().DoNonZero(dense.SetSym)
	return dense
}
