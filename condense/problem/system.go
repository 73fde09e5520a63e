package problem

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
)

// System returns the problem as a structure, as the given selector sees it; nil is the
// default one. Similarities become springs, points their [NeighbourGraph], and scores the
// load, which is otherwise 1. Pass it to [condense.Onto] for a reduced model.
func (p Problem) System(ctx context.Context, selector condense.Selector) (*fem.System, error) {
	in, err := p.check()
	if err != nil {
		return nil, err
	}
	return in.system(ctx, in.resolve(selector))
}

func (in *input) system(ctx context.Context, selector condense.Selector) (*fem.System, error) {
	var springs *sparse.CSR
	switch {
	case in.Bipartite:
		return nil, invalid("a bipartite problem has no stiffness")
	case in.Points != nil:
		in.stage("finding neighbours")
		edges, err := NeighbourGraph(ctx, in.Points, cmp.Or(in.Neighbours, 10))
		if err != nil {
			return nil, err
		}
		springs = symmetric(in.n, edges)
	case in.Matrix != nil && in.isStiffness(selector) && !in.isLaplacian():
		return &fem.System{K: in.groundedMatrix(), Load: in.load()}, nil
	default:
		springs = in.similarities()
	}
	share := 0.01
	if _, isNovelty := selector.(condense.Novelty); isNovelty {
		share = 0.25
	}
	toStiffness(springs, in.Ground, share)
	return &fem.System{K: springs, Load: in.load()}, nil
}

// toStiffness turns symmetric similarities into their Laplacian, plus a ground spring at
// each node. If ground is 0, that is the share of the mean weighted degree.
func toStiffness(a *sparse.CSR, ground, share float64) {
	raw := a.RawMatrix()
	diagonals, total := make([]int, raw.I), 0.0
	for node := range raw.I {
		degree := 0.0
		for p := raw.Indptr[node]; p < raw.Indptr[node+1]; p++ {
			if raw.Ind[p] == node {
				diagonals[node] = p
			} else {
				degree += raw.Data[p]
				raw.Data[p] = -raw.Data[p]
			}
		}
		raw.Data[diagonals[node]] = degree
		total += degree
	}
	ground = cmp.Or(ground, share*total/float64(raw.I), 1)
	for _, p := range diagonals {
		raw.Data[p] += ground
	}
}

func (in *input) groundedMatrix() *sparse.CSR {
	if in.Ground == 0 {
		return in.Matrix
	}
	var sum sparse.CSR
	sum.Add(in.Matrix, sparse.NewDIA(in.n, in.n, slices.Repeat([]float64{in.Ground}, in.n)))
	return &sum
}

// signs counts the entries of a matrix by their place and sign.
type signs struct {
	positive, negative             int // off the diagonal
	positiveDiagonal, unitDiagonal int
}

func signsOf(matrix *sparse.CSR) (s signs) {
	matrix.DoNonZero(func(i, j int, v float64) {
		switch {
		case i == j && v > 0:
			s.positiveDiagonal++
			if math.Abs(v-1) < 1e-6 {
				s.unitDiagonal++
			}
		case i != j && v > 0:
			s.positive++
		case i != j && v < 0:
			s.negative++
		}
	})
	return s
}

// isStiffness reports how a selector, or nil for the default, reads the matrix.
func (p Problem) isStiffness(selector condense.Selector) bool {
	s, n := signsOf(p.Matrix), p.Len()
	switch selector.(type) {
	case condense.Energy, condense.Variance:
		if s.positiveDiagonal == n {
			return true
		}
	}
	isCorrelation := s.unitDiagonal == n && s.positive > 0 && s.positive+s.negative >= n*(n-1)*9/10
	return s.negative > 0 && !isCorrelation
}

// isLaplacian reports whether the matrix is made of springs, and has none to the ground.
func (in *input) isLaplacian() bool {
	sums, sizes := make([]float64, in.n), make([]float64, in.n)
	in.Matrix.DoNonZero(func(i, _ int, v float64) {
		sums[i] += v
		sizes[i] += math.Abs(v)
	})
	for i, sum := range sums {
		if math.Abs(sum) > 1e-12*sizes[i] {
			return false
		}
	}
	return signsOf(in.Matrix).positive == 0
}

// matrixEdges returns the similarities in the matrix, or the springs if it is a stiffness.
func (in *input) matrixEdges() (edges []Edge) {
	isStiffness := in.isStiffness(nil)
	in.Matrix.DoNonZero(func(i, j int, v float64) {
		if isStiffness {
			v = -v
		}
		if v > 0 {
			edges = append(edges, Edge{i, j, v})
		}
	})
	return edges
}
