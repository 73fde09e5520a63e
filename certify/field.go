package certify

import (
	"fmt"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
)

// LeastGround is the share of a node's stiffness that stands in for a weaker
// ground spring in the tolerance of a [Field].
const LeastGround = 1e-3

// A Field is the evidence for [Novelty]: the history of a field v that starts at 1.
//
// With g the row sums of K, v must solve K v = g, with the nodes that kept items
// carry at 0, after every pick that is not followed by a free one. It passes if, at every other node a,
//
//	|K v − g|ₐ ≤ Tolerance × max(gₐ, LeastGround × Kₐₐ)
//
// Where gₐ is the larger throughout, and K is made of springs, the maximum principle
// puts v within Tolerance of the exact field. Checking costs one row of K a move.
type Field struct {
	K         *sparse.CSR // symmetric
	Worth     []float64   // by node; a negative value counts as 0
	Tolerance float64
	// Moves has, for each pick, the nodes that it moved.
	Moves [][]Move
}

// A Move gives a node of a [Field] a new value.
type Move struct {
	Node int
	To   float64
}

func (f *Field) validate(nodes, picks int) error {
	if f == nil || f.K == nil {
		return malformed("the rule needs a field")
	}
	if rows, columns := f.K.Dims(); rows != nodes || columns != nodes || len(f.Worth) != nodes {
		return malformed("the field has a %d×%d matrix and %d values of worth, for %d nodes", rows, columns, len(f.Worth), nodes)
	}
	if len(f.Moves) != picks || !(0 <= f.Tolerance && f.Tolerance < 1) || !isAmount(norm(f.Worth)) {
		return malformed("the field has moves for %d of %d picks, tolerance %v and worth up to %v", len(f.Moves), picks, f.Tolerance, norm(f.Worth))
	}
	for _, moves := range f.Moves {
		for _, move := range moves {
			if move.Node < 0 || move.Node >= nodes {
				return malformed("node %d moves, of %d nodes", move.Node, nodes)
			}
		}
	}
	return nil
}

// A fieldReplay follows a field, and its residual, from pick to pick.
type fieldReplay struct {
	*Field
	v        []float64
	residual []float64 // K v − g
	allowed  []float64 // +Inf at a pinned node
	picks    int
	checked  int   // the picks up to the last check
	pinned   []int // since the last check
}

func (f *Field) replay() *fieldReplay {
	n := len(f.Worth)
	r := &fieldReplay{Field: f, v: make([]float64, n), residual: make([]float64, n), allowed: make([]float64, n)}
	for a := range n {
		var ground, diagonal float64
		columns, entries := rowOf(r.K, a)
		for p, b := range columns {
			ground += entries[p]
			if b == a {
				diagonal += entries[p]
			}
		}
		r.v[a] = 1
		r.allowed[a] = f.Tolerance*max(ground, LeastGround*diagonal) + slack*diagonal
	}
	return r
}

func rowOf(a *sparse.CSR, i int) (columns []int, entries []float64) {
	raw := a.RawMatrix()
	from, to := raw.Indptr[i], raw.Indptr[i+1]
	return raw.Ind[from:to], raw.Data[from:to]
}

func (r *fieldReplay) worth(node int) float64 { return max(r.Worth[node], 0) * r.v[node] }

// advance takes the next pick, which pins the given nodes. If the field is to be read, it
// makes the moves so far, and describes the first thing wrong with it, if anything is.
func (r *fieldReplay) advance(pinned []int, isRead bool) (violation string) {
	r.picks++
	r.pinned = append(r.pinned, pinned...)
	if !isRead {
		return ""
	}
	pinned, moves := r.pinned, slices.Concat(r.Moves[r.checked:r.picks]...)
	r.pinned, r.checked = r.pinned[:0], r.picks
	for _, move := range moves {
		if !(0 <= move.To && move.To <= r.v[move.Node]) {
			return fmt.Sprintf("the field at node %d goes from %g to %g", move.Node, r.v[move.Node], move.To)
		}
		step := move.To - r.v[move.Node]
		r.v[move.Node] = move.To
		columns, entries := rowOf(r.K, move.Node)
		for p, b := range columns {
			r.residual[b] += entries[p] * step
		}
	}
	for _, a := range pinned {
		if r.v[a] != 0 {
			return fmt.Sprintf("the field is %g at the kept node %d", r.v[a], a)
		}
		r.allowed[a] = math.Inf(1)
	}
	for _, move := range moves {
		columns, _ := rowOf(r.K, move.Node)
		for _, b := range columns {
			if !(math.Abs(r.residual[b]) <= r.allowed[b]) {
				return fmt.Sprintf("the field is out of balance by %.3g at node %d", r.residual[b], b)
			}
		}
	}
	return ""
}
