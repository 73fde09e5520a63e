package sym

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// Matched returns the same matrix with a dearer and surer Scale (Duff and Pralet, 2005):
// no entry of S A S is above 1, and some permutation has only entries of 1. A tiny diagonal
// entry can mislead the usual scale, but not this one. A matrix without such a permutation
// is singular, and is returned as it is.
func (a *Matrix) Matched(ctx context.Context) (*Matrix, error) {
	n, scale := a.Order(), slices.Clone(a.Scale())
	m := &matching{
		cost: a.Whole(), u: make([]float64, n), v: make([]float64, n),
		rowOf: slices.Repeat([]int{-1}, n), columnOf: slices.Repeat([]int{-1}, n),
		distance: slices.Repeat([]float64{math.Inf(1)}, n), from: make([]int, n),
	}
	for i, s := range scale {
		cols, costs := m.cost.Row(i)
		m.u[i] = math.Inf(1)
		for p, j := range cols {
			costs[p] = -math.Log(s) - math.Log(math.Abs(costs[p])) - math.Log(scale[j])
			m.u[i] = min(m.u[i], costs[p])
		}
	}
	for i := range n {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !m.augment(i) {
			return a, nil
		}
	}
	for i := range scale {
		scale[i] = boundedUnit(scale[i] * math.Exp((m.u[i]+m.v[i])/2))
	}
	matched := &Matrix{Diagonal: a.Diagonal, Ptr: a.Ptr, Ind: a.Ind, Val: a.Val, Coupling: a.Coupling, Nonzeros: a.Nonzeros, positive: a.positive}
	matched.scaled.Do(func() { matched.scale = scale })
	return matched, nil
}

// matching is the Hungarian method. No cost is below u[i] + v[j], and matched ones equal it.
type matching struct {
	cost            csr.Matrix
	u, v            []float64
	rowOf, columnOf []int
	// A search has reached column j at distance[j], from the row from[j].
	distance []float64
	from     []int
	reached  []int
	frontier frontier
}

// augment matches a row by the cheapest chain of exchanges, which Dijkstra's method finds,
// and reports whether there is one.
func (m *matching) augment(root int) bool {
	m.frontier, m.reached = m.frontier[:0], m.reached[:0]
	free, shortest := -1, math.Inf(1)
	for i, base := root, 0.0; i >= 0; i, base = m.nearest(shortest) {
		cols, costs := m.cost.Row(i)
		for p, j := range cols {
			d := base + max(costs[p]-m.u[i]-m.v[j], 0)
			if !(d < min(m.distance[j], shortest)) {
				continue
			}
			if math.IsInf(m.distance[j], 1) {
				m.reached = append(m.reached, j)
			}
			m.distance[j], m.from[j] = d, i
			if m.rowOf[j] < 0 {
				free, shortest = j, d
			} else {
				heap.Push(&m.frontier, stop{d, j})
			}
		}
	}
	if free < 0 {
		return false
	}
	m.u[root] += shortest
	for _, j := range m.reached {
		if slack := shortest - m.distance[j]; slack > 0 {
			m.v[j] -= slack
			m.u[m.rowOf[j]] += slack
		}
		m.distance[j] = math.Inf(1)
	}
	for j := free; j >= 0; {
		i := m.from[j]
		m.rowOf[j] = i
		m.columnOf[i], j = j, m.columnOf[i]
	}
	return true
}

// nearest returns the row of the nearest column that is still to be searched from, or −1
// if none is nearer than limit.
func (m *matching) nearest(limit float64) (row int, distance float64) {
	for len(m.frontier) > 0 && m.frontier[0].distance < limit {
		if s := heap.Pop(&m.frontier).(stop); s.distance == m.distance[s.column] {
			return m.rowOf[s.column], s.distance
		}
	}
	return -1, 0
}

type stop struct {
	distance float64
	column   int
}

// frontier is a heap of stops, nearest first.
type frontier []stop

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(stop)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
