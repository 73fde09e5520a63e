package condense

import (
	"cmp"
	"iter"

	"github.com/james-bowman/sparse"
)

// roundOff is the share of a row of K that rounding may leave in its sum.
const roundOff = 1e-9

// A network is a stiffness matrix read as springs: −K_ab joins a to b, and the
// sum of row a joins a to the ground.
type network struct {
	start, column []int
	entry         []float64
	diagonal      []float64
	ground        []float64
	springsOnly   bool // no spring and no ground spring is negative
}

func networkOf(k *sparse.CSR) *network {
	raw := k.RawMatrix()
	net := &network{
		start: raw.Indptr, column: raw.Ind, entry: raw.Data,
		diagonal: make([]float64, raw.I), ground: make([]float64, raw.I), springsOnly: true,
	}
	for a := range raw.I {
		sum := 0.0
		columns, entries := net.row(a)
		for p, b := range columns {
			sum += entries[p]
			if b == a {
				net.diagonal[a] += entries[p]
			} else if entries[p] > 0 {
				net.springsOnly = false
			}
		}
		switch noise := roundOff * net.diagonal[a]; {
		case sum > noise:
			net.ground[a] = sum
		case sum < -noise:
			net.springsOnly = false
		}
	}
	return net
}

// row returns the entries of row a of K, the diagonal among them.
func (net *network) row(a int) (columns []int, entries []float64) {
	from, to := net.start[a], net.start[a+1]
	return net.column[from:to], net.entry[from:to]
}

// stiffestSpring returns the greatest weight of a spring, or 1 if there is none.
func (net *network) stiffestSpring() float64 {
	stiffest := 0.0
	for _, entry := range net.entry {
		stiffest = max(stiffest, -entry)
	}
	return cmp.Or(stiffest, 1)
}

// similar returns a node's neighbours, each with its spring as a share of the stiffest.
func (net *network) similar() func(node int) iter.Seq2[int, float64] {
	stiffest := net.stiffestSpring()
	return func(a int) iter.Seq2[int, float64] {
		return func(yield func(int, float64) bool) {
			columns, entries := net.row(a)
			for p, b := range columns {
				if entries[p] < 0 && !yield(b, -entries[p]/stiffest) {
					return
				}
			}
		}
	}
}
