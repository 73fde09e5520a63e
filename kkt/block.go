package kkt

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/structural-compression/continuum/kkt/internal/ldl"
)

// SolveMany solves for several right-hand sides: solution r has the loads f[r] and
// the constraint values d[r]. Either list, and any vector in it, may be nil for zeros.
//
// A sparse factor is read once for each block of right-hand sides, and the blocks run in
// parallel. Auto chooses again, knowing their number. Each solution is refined and checked
// on its own, and may differ from that of Solve in its last digits.
func (s *System) SolveMany(ctx context.Context, f, d [][]float64) ([]*Solution, error) {
	if f == nil {
		f = make([][]float64, len(d))
	}
	if d == nil {
		d = make([][]float64, len(f))
	}
	if len(f) != len(d) {
		return nil, fmt.Errorf("%w: %d sets of loads and %d of constraint values", ErrShape, len(f), len(d))
	}
	for r := range f {
		if err := s.checkVectors(f[r], d[r]); err != nil {
			return nil, inRightHandSide(r, err)
		}
	}
	factors := s.factors
	if l, ok := factors.(*ladder); ok && len(f) > l.solves {
		var err error
		if factors, err = l.settle(ctx, len(f)); err != nil {
			return nil, err
		}
	}
	const leastWidth = 8
	width, threads := 1, runtime.GOMAXPROCS(0)
	if blockFactor(factors) != nil {
		width = min(max((len(f)+threads-1)/threads, leastWidth), ldl.BlockWidth)
	}
	solutions, failures := make([]*Solution, len(f)), make([]error, len(f))
	var group errgroup.Group
	group.SetLimit(threads)
	for from := 0; from < len(f); from += width {
		to := min(from+width, len(f))
		group.Go(func() error {
			r, err := s.solveBlock(ctx, factors, solutions[from:to], f[from:to], d[from:to])
			failures[from+r] = err
			return err
		})
	}
	if group.Wait() == nil {
		return solutions, nil
	}
	// The first in the list is reported, and not the first in time.
	r := slices.IndexFunc(failures, func(err error) bool { return err != nil })
	return nil, inRightHandSide(r, failures[r])
}

func inRightHandSide(r int, err error) error { return fmt.Errorf("right-hand side %d: %w", r, err) }

// blockFactor returns the multifrontal factor behind f, or nil.
func blockFactor(f Factorization) *ldl.Factor {
	if direct, ok := f.(*sparseFactor); ok {
		factor, _ := direct.factor.(*ldl.Factor)
		return factor
	}
	return nil
}

// solveBlock fills in solutions, or returns the place of the one that failed.
func (s *System) solveBlock(ctx context.Context, factors Factorization, solutions []*Solution, f, d [][]float64) (r int, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	tasks, x, b := make([]task, len(f)), make([][]float64, len(f)), make([][]float64, len(f))
	for r := range tasks {
		if tasks[r], err = s.newTask(f[r], d[r]); err != nil {
			return r, err
		}
		x[r], b[r] = tasks[r].x, tasks[r].b
	}
	stats := Stats{Solver: "none"}
	if block := blockFactor(factors); block != nil {
		block.SolveBlockTo(x, b)
		stats = factors.(*sparseFactor).stats
	} else if factors != nil {
		if stats, err = factors.SolveTo(ctx, x[0], b[0]); err != nil {
			return 0, err
		}
	}
	for r, t := range tasks {
		if solutions[r], err = s.finish(ctx, factors, t, stats); err != nil {
			return r, err
		}
	}
	return 0, nil
}
