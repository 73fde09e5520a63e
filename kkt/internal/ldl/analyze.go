// Package ldl computes P A Pᵀ = L D Lᵀ for a sparse symmetric matrix A, with L
// unit lower triangular and D diagonal. The order P is fixed by the analysis, so
// the factorization does not pivot. It repairs and reports the pivots that vanish.
package ldl

import (
	"context"
	"errors"
	"slices"

	"github.com/structural-compression/continuum/kkt/internal/amd"
	"github.com/structural-compression/continuum/kkt/internal/csr"
)

// MaxFill is the most entries that L may have. It keeps offsets within 32 bits.
const MaxFill = 1 << 30

// ErrFill reports a factor with more than MaxFill entries.
var ErrFill = errors.New("ldl: too much fill")

const (
	none = -1
	// pollMask spaces out the checks for cancellation in loops over rows.
	pollMask = 1<<12 - 1
	// The given order is kept if L has at most lowFillRatio times the entries of
	// a triangle of A, or at most lowFillMean in an average column, which costs less
	// than ordering would; and no column longer than lowFillColumn.
	lowFillRatio  = 5
	lowFillMean   = 16
	lowFillColumn = 128
	// frontalDensity is the number of operations per entry of L from which dense
	// fronts repay their bookkeeping.
	frontalDensity = 40
)

// Analysis is an elimination order and the shape of the factor that it gives.
type Analysis struct {
	// Fill is the number of entries in L and D.
	Fill int
	// Flops is about the number of operations of the factorization. It is not
	// counted for the given order.
	Flops float64

	order []int32  // row of A at each position, or nil for the given order
	tree  []column // of a new order
	given pattern  // of the given order
}

// A column of L has count entries below the diagonal, the first in row parent.
type column struct{ parent, count, visited int32 }

// Reordered reports whether the order differs from the given one.
func (s *Analysis) Reordered() bool { return s.order != nil }

// AnalyzeGiven analyses a in its own order. It returns nil if that order has
// much fill or meets an empty diagonal too early, in time linear in the size of a.
func AnalyzeGiven(ctx context.Context, a csr.Matrix) (*Analysis, error) {
	low := max(lowFillRatio*(a.Nonzeros()+a.Rows())/2, lowFillMean*a.Rows())
	given, err := findPattern(ctx, a, min(low, MaxFill), lowFillColumn, true)
	if errors.Is(err, ErrFill) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &Analysis{Fill: len(given.ind) + a.Rows(), given: given}, nil
}

// Analyze analyses a in a fill-reducing order.
func Analyze(ctx context.Context, a csr.Matrix) (*Analysis, error) {
	order, err := amd.Order(ctx, a)
	if err != nil {
		return nil, err
	}
	s, err := count(ctx, a, postponeConstraints(a, order))
	if err != nil {
		return nil, err
	}
	if s.frontal() {
		s.postorder()
	}
	return s, nil
}

func (s *Analysis) frontal() bool {
	return s.Flops > frontalDensity*float64(s.Fill)
}

// count finds the elimination tree and the length of each column. Row k of L is
// the union of the tree's paths from the entries of row k of P A Pᵀ up to k.
func count(ctx context.Context, a csr.Matrix, order []int32) (*Analysis, error) {
	tree, position := make([]column, len(order)), invert(order)
	fill := len(tree)
	for k := range int32(len(tree)) {
		if k&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		tree[k] = column{parent: none, visited: k}
		cols, _ := a.Row(int(order[k]))
		for _, j := range cols {
			if position[j] >= k {
				continue
			}
			for c := &tree[position[j]]; c.visited != k; c = &tree[c.parent] {
				if c.parent == none {
					c.parent = k
				}
				c.visited = k
				c.count++
				fill++
			}
		}
		if fill > MaxFill {
			return nil, ErrFill
		}
	}
	s := &Analysis{Fill: fill, order: order, tree: tree}
	for _, c := range tree {
		s.Flops += float64(c.count+1) * float64(c.count+1)
	}
	return s, nil
}

// postponeConstraints moves each row with a zero diagonal behind those of its
// neighbours that have none, whose elimination gives it a pivot.
func postponeConstraints(a csr.Matrix, order []int32) []int32 {
	isConstraint := make([]bool, len(order))
	for i := range isConstraint {
		isConstraint[i] = a.At(i, i) == 0
	}
	if !slices.Contains(isConstraint, true) {
		return order
	}
	position := invert(order)
	key := make([]int, len(order))
	for i := range key {
		key[i] = 2 * int(position[i])
		if !isConstraint[i] {
			continue
		}
		cols, _ := a.Row(i)
		for _, j := range cols {
			if !isConstraint[j] {
				key[i] = max(key[i], 2*int(position[j])+1)
			}
		}
	}
	slices.SortStableFunc(order, func(i, j int32) int { return key[i] - key[j] })
	return order
}

// postorder renumbers the columns so that each subtree is contiguous and its
// child with the longest column comes last. The fill does not change.
func (s *Analysis) postorder() {
	n := len(s.tree)
	size, heir := make([]int32, n), slices.Repeat([]int32{none}, n)
	for j, c := range s.tree {
		size[j]++
		if c.parent == none {
			continue
		}
		size[c.parent] += size[j]
		if h := heir[c.parent]; h == none || c.count >= s.tree[h].count {
			heir[c.parent] = int32(j)
		}
	}
	// From the roots down, each subtree takes the top of the range left to its parent.
	position, top := make([]int32, n), make([]int32, n)
	rootTop := int32(n)
	for j := int32(n - 1); j >= 0; j-- {
		switch parent := s.tree[j].parent; {
		case parent == none:
			position[j] = rootTop - 1
			rootTop -= size[j]
		case heir[parent] == j:
			position[j] = position[parent] - 1
		default:
			position[j] = top[parent] - 1
			top[parent] -= size[j]
		}
		top[j] = position[j]
		if heir[j] != none {
			top[j] -= size[heir[j]]
		}
	}
	tree, order := make([]column, n), make([]int32, n)
	for j, c := range s.tree {
		if c.parent != none {
			c.parent = position[c.parent]
		}
		tree[position[j]], order[position[j]] = c, s.order[j]
	}
	s.tree, s.order = tree, order
}

func invert(order []int32) []int32 {
	position := make([]int32, len(order))
	for k, i := range order {
		position[i] = int32(k)
	}
	return position
}

// permuteUpper returns the upper triangle of P A Pᵀ.
func permuteUpper(a csr.Matrix, order []int32) csr.Matrix {
	position := invert(order)
	return csr.Gather(len(order), func(visit func(i, j int, v float64)) {
		for k, i := range order {
			cols, vals := a.Row(int(i))
			for p, j := range cols {
				if row := int(position[j]); row <= k {
					visit(row, k, vals[p])
				}
			}
		}
	})
}
