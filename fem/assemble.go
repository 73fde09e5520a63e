package fem

import (
	"fmt"
	"slices"

	"github.com/james-bowman/sparse"
)

// Assemble returns the system of equations of s, or the first mistake made in
// building s. The system shares no memory with s, which can be extended and
// assembled again.
func (s *Structure) Assemble() (*System, error) {
	if s.err != nil {
		return nil, s.err
	}
	if len(s.nodes) == 0 {
		return nil, ErrEmpty
	}
	k, err := s.stiffness()
	if err != nil {
		return nil, err
	}
	sys := &System{K: k, Load: make([]float64, len(s.nodes)), Supports: slices.Clone(s.supports)}
	for i, node := range s.nodes {
		sys.Load[i] = node.load
		if node.hub {
			sys.Hubs = append(sys.Hubs, i)
		}
	}
	return sys, nil
}

// stiffness builds K with sorted rows and without sorting: transposing the lower
// triangle row by row writes the upper in order, and transposing that back
// writes the lower in order.
func (s *Structure) stiffness() (*sparse.CSR, error) {
	n := len(s.nodes)
	lower := s.lowerTriangle()
	above := lower.mergeParallel()

	start := make([]int, n+1)
	next := above // from here on, the next free place in each row
	for i := range n {
		diagonal := start[i] + lower.start[i+1] - lower.start[i]
		start[i+1] = diagonal + 1 + above[i]
		next[i] = diagonal + 1
	}
	column, value := make([]int, start[n]), make([]float64, start[n])
	for i := range n {
		for p := lower.start[i]; p < lower.start[i+1]; p++ {
			j := lower.column[p]
			column[next[j]], value[next[j]] = i, -lower.weight[p]
			next[j]++
		}
	}

	copy(next, start)
	for i := range n {
		diagonal := next[i] // the rows before have filled this one's lower part
		for p := diagonal + 1; p < start[i+1]; p++ {
			j := column[p]
			column[next[j]], value[next[j]] = i, value[p]
			next[j]++
		}
		sum := s.nodes[i].ground
		for _, v := range value[start[i]:start[i+1]] {
			sum -= v
		}
		if !isFinite(sum) {
			return nil, fmt.Errorf("%w: the weights at node %d overflow", ErrValue, i)
		}
		column[diagonal], value[diagonal] = i, sum
	}
	return sparse.NewCSR(n, n, start, column, value), nil
}

// A triangle holds springs by their higher node, in no order within a row.
type triangle struct {
	start  []int
	column []int32
	weight []float64
}

func (s *Structure) lowerTriangle() *triangle {
	// The counts sit two places ahead. Filling a row then advances its cursor,
	// one place ahead, to the start of the next row.
	start := make([]int, len(s.nodes)+2)
	for _, e := range s.springs {
		start[int(e.hi)+2]++
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	t := &triangle{start[:len(start)-1], make([]int32, len(s.springs)), make([]float64, len(s.springs))}
	for _, e := range s.springs {
		p := start[e.hi+1]
		start[e.hi+1]++
		t.column[p], t.weight[p] = e.lo, e.weight
	}
	return t
}

// mergeParallel adds up the springs that join the same nodes, and returns the
// number of entries left in each column.
func (t *triangle) mergeParallel() (counts []int) {
	n := len(t.start) - 1
	counts = make([]int, n)
	latest := make([]int, n) // 1 + the place of each column's latest entry
	size := 0
	for i := range n {
		from := t.start[i]
		t.start[i] = size
		for p := from; p < t.start[i+1]; p++ {
			j := t.column[p]
			if latest[j] > t.start[i] {
				t.weight[latest[j]-1] += t.weight[p]
				continue
			}
			t.column[size], t.weight[size] = j, t.weight[p]
			size++
			latest[j] = size
			counts[j]++
		}
	}
	t.start[n] = size
	return counts
}
