// Package workloads builds the problems on which solvers are compared. The
// generated ones use fixed seeds.
package workloads

import (
	"math"
	"math/rand/v2"

	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// supportCount is about the number of supports in a compaction.
const supportCount = 32

// Reference returns the reference model, in hub form, of a span with the given
// number of messages. A message has one to five items, of eleven kinds, which
// makes about four unknowns.
func Reference(messages int) (kkt.Problem, error) {
	const maxItems, kinds = 5, 11
	random := rand.New(rand.NewPCG(1, 1))
	var items []fem.Item
	for unit := range messages {
		for range 1 + random.IntN(maxItems) {
			items = append(items, fem.Item{Unit: unit, Kind: random.IntN(kinds), Load: random.Float64()})
		}
	}
	return assemble(fem.Reference(items, spread(len(items))))
}

// Mesh returns a square grid of unit springs under a unit load, with side×side
// free nodes inside a fixed border.
func Mesh(side int) (kkt.Problem, error) {
	s := fem.New(side * side)
	for row := range side {
		for col := range side {
			i := row*side + col
			s.Load(i, 1)
			for _, axis := range []struct{ at, stride int }{{col, 1}, {row, side}} {
				if axis.at == 0 {
					s.Ground(i, 1)
				}
				if axis.at == side-1 {
					s.Ground(i, 1)
				} else {
					s.Spring(i, i+axis.stride, 1)
				}
			}
		}
	}
	return assemble(s)
}

// Terms returns a graph of n nodes that resembles a foundation graph, for sizes
// that no transcript has. Two thirds are items in a chain, and each mentions five
// of the other nodes, its terms, drawn by Zipf's law. All rest on unit springs.
func Terms(n int) (kkt.Problem, error) {
	const mentions = 5
	random := rand.New(rand.NewPCG(1, 1))
	items := 2 * n / 3
	s := fem.New(n)
	for i := range n {
		s.Ground(i, 1)
		s.Load(i, random.Float64())
	}
	for i := range items {
		if i > 0 {
			s.Spring(i-1, i, 0.5)
		}
		for range mentions {
			rank := int(math.Pow(float64(n-items), random.Float64()))
			s.Spring(i, items+rank-1, 1.0/mentions)
		}
	}
	for _, i := range spread(items) {
		s.Support(i, 1)
	}
	return assemble(s)
}

// spread chooses supports evenly among n items.
func spread(n int) (supports []int) {
	for i := 0; i < n; i += max(n/supportCount, 10) {
		supports = append(supports, i)
	}
	return supports
}

func assemble(s *fem.Structure) (kkt.Problem, error) {
	system, err := s.Assemble()
	if err != nil {
		return kkt.Problem{}, err
	}
	c, d := system.Constraints()
	return kkt.Problem{K: system.K, C: c, F: system.Load, D: d}, nil
}
