package problem

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense/internal/geometry"
)

// NeighbourGraph joins each row of points to its k nearest, with the weight
// exp(−d²/σ²), where σ is the mean distance of those pairs.
//
// It is exact for up to 8,192 points. Past that it takes close to linear time, and finds
// nearly all true neighbours only if the points have few intrinsic dimensions.
func NeighbourGraph(ctx context.Context, points mat.Matrix, k int) ([]Edge, error) {
	set, err := geometry.New(points)
	if err != nil {
		return nil, invalid("%v", err)
	}
	n := set.Len()
	if k < 1 || min(k, n)*n > 4*MaxItems {
		return nil, invalid("%d neighbours for each of %d points; the limit is %d in all", k, n, 4*MaxItems)
	}
	k = min(k, n-1)
	lists, err := set.Nearest(ctx, set, k+1)
	if err != nil {
		return nil, err
	}
	edges, total := make([]Edge, 0, n*k), 0.0
	for from := range n {
		list := lists[from*(k+1) : (from+1)*(k+1)]
		slices.SortFunc(list, func(a, b geometry.Neighbour) int { return cmp.Compare(a.Distance, b.Distance) })
		// Among its copies, a point may be missing from its own list.
		list = slices.DeleteFunc(list, func(to geometry.Neighbour) bool { return int(to.Row) == from })
		for _, to := range list[:k] {
			distance := math.Sqrt(float64(to.Distance))
			edges = append(edges, Edge{from, int(to.Row), distance})
			total += distance
		}
	}
	sigma := cmp.Or(total, 1) / float64(len(edges))
	for p, e := range edges {
		edges[p].Weight = math.Exp(-e.Weight * e.Weight / (sigma * sigma))
	}
	return edges, nil
}

func (in *input) checkEdges() error {
	things := in.n
	if in.Bipartite {
		things = MaxItems
	}
	for p, e := range in.Edges {
		if e.From < 0 || e.From >= in.n || e.To < 0 || e.To >= things {
			return invalid("edge %d joins %d and %d, of %d items", p, e.From, e.To, in.n)
		}
		if e.Weight < 0 || !isFinite(e.Weight) {
			return invalid("edge %d has the weight %v", p, e.Weight)
		}
	}
	return nil
}

// similarities returns a row for each item of a problem without points.
func (in *input) similarities() *sparse.CSR {
	if in.Bipartite {
		things := 0
		for _, e := range in.Edges {
			things = max(things, e.To+1)
		}
		return gather(in.n, things, func(visit func(Edge)) {
			for _, e := range in.Edges {
				visit(e)
			}
		})
	}
	if in.Matrix != nil {
		return symmetric(in.n, in.matrixEdges())
	}
	return symmetric(in.n, in.Edges)
}

// symmetric returns the edges both ways, with a loop at every node.
func symmetric(n int, edges []Edge) *sparse.CSR {
	heaviest, hasLoop := 0.0, make([]bool, n)
	for _, e := range edges {
		heaviest = max(heaviest, e.Weight)
		hasLoop[e.From] = hasLoop[e.From] || e.From == e.To
	}
	return gather(n, n, func(visit func(Edge)) {
		for _, e := range edges {
			visit(e)
			visit(Edge{e.To, e.From, e.Weight})
		}
		for a, has := range hasLoop {
			if !has {
				visit(Edge{a, a, cmp.Or(heaviest, 1)})
			}
		}
	})
}

// gather returns the matrix of the entries that each visits, with sorted rows and the
// greatest of repeated entries. It calls each twice.
func gather(rows, columns int, each func(visit func(Edge))) *sparse.CSR {
	start := make([]int, rows+2) // one ahead, until the rows are filled
	each(func(e Edge) { start[e.From+2]++ })
	accumulate(start)
	column, value := make([]int, start[rows+1]), make([]float64, start[rows+1])
	each(func(e Edge) {
		p := start[e.From+1]
		start[e.From+1]++
		column[p], value[p] = e.To, e.Weight
	})
	size, sorter := 0, new(rowSorter)
	for row := range rows {
		from, to := start[row], start[row+1]
		*sorter = rowSorter{column[from:to], value[from:to]}
		sort.Sort(sorter)
		start[row] = size
		for p := from; p < to; p++ {
			if p > from && column[p] == column[size-1] {
				value[size-1] = max(value[size-1], value[p])
				continue
			}
			column[size], value[size] = column[p], value[p]
			size++
		}
	}
	start[rows] = size
	return sparse.NewCSR(rows, columns, start[:rows+1], column[:size], value[:size])
}

type rowSorter struct {
	column []int
	value  []float64
}

func (r *rowSorter) Len() int           { return len(r.column) }
func (r *rowSorter) Less(p, q int) bool { return r.column[p] < r.column[q] }

func (r *rowSorter) Swap(p, q int) {
	r.column[p], r.column[q] = r.column[q], r.column[p]
	r.value[p], r.value[q] = r.value[q], r.value[p]
}

func accumulate(counts []int) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// scaleColumns changes a, unless factors is nil.
func scaleColumns(a *sparse.CSR, factors []float64) *sparse.CSR {
	if raw := a.RawMatrix(); factors != nil {
		for p, column := range raw.Ind {
			raw.Data[p] *= factors[column]
		}
	}
	return a
}
