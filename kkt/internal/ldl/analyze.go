package ldl

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/structural-compression/continuum/kkt/internal/amd"
	"github.com/structural-compression/continuum/kkt/internal/dissect"
	"github.com/structural-compression/continuum/kkt/internal/mem"
	"github.com/structural-compression/continuum/kkt/internal/sym"
)

// MaxFill is the most entries that L may have.
const MaxFill = 1 << 30

// ErrFill reports a factor with more than MaxFill entries.
var ErrFill = errors.New("ldl: too much fill")

const (
	none = -1
	// dissectionFlops is the number of operations for each row and entry of A from which
	// nested dissection may save more time than it takes.
	dissectionFlops = 6000
	// sharedEntries is the size of a matrix from which ordering it is worth another thread.
	sharedEntries = 20_000
)

// Analysis is an elimination order and the shape of the factor that it gives. It
// serves every matrix with the same pattern, and is safe for concurrent use.
type Analysis struct {
	// Ordering names the method that gave the order.
	Ordering string
	// Fill is the number of entries in L and D, without those that delays add.
	Fill int
	// Flops is about the number of operations of the factorization.
	Flops float64

	// The fronts are laid out when they are first needed, since a caller may only
	// want to know the cost.
	laidOut sync.Once
	tree    *tree
	layout
}

// Tree returns the order, and the parent and the number of entries of each column of L.
func (s *Analysis) Tree() (order, parent, count []int32) {
	return s.tree.order, s.tree.parent, s.tree.count
}

// Analyze orders a, whose graph is g, by minimum degree, or by nested dissection if that
// takes fewer operations. The rows in kept come last and are not eliminated; see [Factor.Schur].
func Analyze(ctx context.Context, a *sym.Matrix, g sym.Graph, kept []int32) (*Analysis, error) {
	p := pattern{a: a, whole: g, merged: g, kept: kept, constrained: slices.Contains(a.Diagonal, 0)}
	if len(kept) == 0 && !p.constrained {
		p.merged, p.first = g.MergeTwins()
	}
	edges := len(p.merged.Ind) / 2
	rival := &rival{least: dissectionFlops * float64(p.merged.Order()+edges)}
	rivalContext, cancel := context.WithCancel(ctx)
	dissected := sync.OnceValue(func() *Analysis { return rival.analyze(rivalContext, p) })
	var helper sync.WaitGroup
	defer helper.Wait()
	defer cancel()
	if runtime.GOMAXPROCS(0) > 1 && edges > sharedEntries {
		helper.Go(func() { dissected() })
	}
	ordering, err := amd.Order(ctx, p.merged, kept, a.Arena)
	if err != nil {
		return nil, err
	}
	s := p.analyze("amd", ordering)
	rival.toBeat.Store(&s.Flops)
	if s.Flops > rival.least {
		// The last test is repeated, since a helper may have finished before it could make it.
		if other := dissected(); other != nil && other.Flops < s.Flops && rival.cubes < s.Flops {
			s = other
		}
	}
	if s.Fill > MaxFill {
		return nil, ErrFill
	}
	return s, ctx.Err()
}

// A pattern is what is to be ordered. Twins go together, so ordering and counting one of each
// takes a fraction of the time.
type pattern struct {
	a             *sym.Matrix
	whole, merged sym.Graph
	first         []int32 // row of each merged node; nil if none were merged
	kept          []int32
	constrained   bool // a diagonal entry is zero
}

// A rival is the try of nested dissection, which may run beside minimum degree.
type rival struct {
	least  float64                 // the operations below which it cannot pay
	toBeat atomic.Pointer[float64] // those of minimum degree, once they are known
	cubes  float64                 // 3 Σ size³ over the separators, which is about the least that it takes
}

// analyze returns nil as soon as the separators show that it cannot win.
func (r *rival) analyze(ctx context.Context, p pattern) *Analysis {
	// Minimum degree takes at most about this many times the cubes of the first separators.
	const firstFew, mostRatio = 3, 10
	var count int
	order := dissect.Order(ctx, p.merged, p.kept, func(rows int) bool {
		r.cubes += 3 * math.Pow(float64(rows), 3)
		count++
		toBeat := r.toBeat.Load()
		return (toBeat == nil || r.cubes < *toBeat) && (count < firstFew || mostRatio*r.cubes > r.least)
	})
	if order == nil {
		return nil
	}
	return p.analyze("dissection", amd.Ordering{Order: order})
}

// analyze counts the factor for an ordering of the merged graph.
func (p pattern) analyze(name string, ordering amd.Ordering) *Analysis {
	eliminated := p.merged.Order() - len(p.kept)
	if p.constrained {
		postponeConstraints(p.a, p.whole, ordering.Order[:eliminated])
		ordering.Parent, ordering.Count = nil, nil
	}
	t := newTree(p.merged, ordering, eliminated)
	if p.first != nil {
		t = t.expand(p.whole, p.first)
	}
	s := &Analysis{Ordering: name, tree: t}
	for _, count := range t.count[:t.eliminated] {
		s.Fill += int(count)
		s.Flops += float64(count) * float64(count)
	}
	return s
}

// postponeConstraints moves each row with a zero diagonal behind a neighbour of its
// own, whose elimination gives it a pivot. Pivoting would also get there, by delays,
// but at a cost that no analysis has counted.
func postponeConstraints(a *sym.Matrix, g sym.Graph, order []int32) {
	const (
		ahead   = iota
		waiting // a constraint whose turn has come
		spare   // an eliminated row that no constraint has used
		done
	)
	state := mem.Make[uint8](a.Order())
	given, placed := slices.Clone(order), order[:0]
	take := func(i int32, wanted uint8) int32 {
		for _, j := range g.Neighbours(i) {
			if state[j] == wanted {
				state[j] = done
				return j
			}
		}
		return none
	}
	for _, i := range given {
		state[i] = done
		switch {
		case a.Diagonal[i] != 0:
			placed = append(placed, i)
			if j := take(i, waiting); j != none {
				placed = append(placed, j)
			} else {
				state[i] = spare
			}
		case take(i, spare) != none:
			placed = append(placed, i)
		default:
			// Two rows without a diagonal make a 2×2 pivot.
			if j := take(i, waiting); j != none {
				placed = append(placed, j, i)
			} else {
				state[i] = waiting
			}
		}
	}
	// The rows that found no partner go behind the last of their neighbours.
	if len(placed) < len(given) {
		position := mem.Make[int32](a.Order())
		for k, i := range placed {
			position[i] = int32(2 * k)
		}
		for _, i := range given {
			if state[i] != waiting {
				continue
			}
			for _, j := range g.Neighbours(i) {
				position[i] = max(position[i], position[j]|1)
			}
			placed = append(placed, i)
		}
		slices.SortStableFunc(placed, func(i, j int32) int { return int(position[i] - position[j]) })
	}
}

func invert(order []int32) []int32 {
	position := mem.Make[int32](len(order))
	for k, i := range order {
		position[i] = int32(k)
	}
	return position
}
