package kkt

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/james-bowman/sparse"
	"golang.org/x/sync/errgroup"

	"github.com/structural-compression/continuum/kkt/internal/ldl"
)

// MaxSchur is the most entries that [System.Schur] computes: those of a dense matrix of
// order 10,000.
const MaxSchur = 100_000_000

// Schur returns the stiffness that some of the supports feel while the others hold still:
// S = K_RR − K_RE K_EE⁻¹ K_ER, for the given supported nodes R and the free nodes E. It is
// exactly symmetric, with sorted rows in the order of nodes. All the System's constraints
// must be supports.
//
// The free nodes fall into connected regions, and each adds a dense block over the nodes on
// its rim. A factorization that stops before R leaves just those blocks. Where a factor
// would cost more, or the solver is not Auto or Sparse, they come from solves instead: one
// gives a column of every block, so their number is about the size of the largest rim.
// Blocks of more than [MaxSchur] entries in all are refused with [ErrTooLarge].
func (s *System) Schur(ctx context.Context, nodes []int) (*sparse.CSR, error) {
	p, err := s.newPartition(nodes)
	if err != nil {
		return nil, err
	}
	var entries, longest int
	for _, r := range p.regions {
		entries, longest = entries+len(r.rim)*len(r.rim), max(longest, len(r.rim))
	}
	if entries > MaxSchur {
		return nil, fmt.Errorf("%w: the reduced stiffness is over the limit of %d entries", ErrTooLarge, MaxSchur)
	}
	if s.worthFactoring(ctx, longest) {
		err := p.blocksByFactor(ctx)
		if err == nil {
			return p.assemble(), nil
		}
		if !errors.Is(err, ldl.ErrIndefinite) && !errors.Is(err, ErrTooLarge) {
			return nil, err
		}
	}
	if err := s.blocksBySolves(ctx, p); err != nil {
		return nil, err
	}
	return p.assemble(), nil
}

// worthFactoring reports whether one more factorization takes less time than that many solves.
func (s *System) worthFactoring(ctx context.Context, solves int) bool {
	const solvesPerFactor = 8
	switch f := s.factors.(type) {
	case *sparseFactor:
		return solves > solvesPerFactor
	case *ladder:
		return f.worthFactoring(ctx, solves)
	}
	return false
}

// blocksByFactor replaces the regions with those that a partial factorization leaves.
func (p *partition) blocksByFactor(ctx context.Context) error {
	index, kept := make([]int32, len(p.place)), make([]int32, len(p.retained))
	var places []int // by row of the matrix that is factored
	for node, place := range p.place {
		if index[node] = -1; place == heldFast {
			continue
		}
		index[node], places = int32(len(places)), append(places, place)
		if place >= 0 {
			kept[place] = index[node]
		}
	}
	_, a, err := extract(p.k.Square(), index, nil)
	if err != nil {
		return err
	}
	analysis, err := analyzeFronts(ctx, a, a.Graph, kept)
	if err != nil {
		return err
	}
	factor, err := analysis.Factor(ctx, a, ldl.Definite)
	if err != nil {
		return err
	}
	p.regions = nil
	clear(p.borders)
	factor.Schur(func(rows []int32, block []float64) {
		r := region{block: block}
		for slot, row := range rows {
			place := places[row]
			r.rim, p.borders[place] = append(r.rim, place), append(p.borders[place], border{len(p.regions), slot})
		}
		p.regions = append(p.regions, r)
	})
	return nil
}

// blocksBySolves moves each batch of retained nodes by 1, in parallel.
func (s *System) blocksBySolves(ctx context.Context, p *partition) error {
	for i, r := range p.regions {
		p.regions[i].block = make([]float64, len(r.rim)*len(r.rim))
	}
	supports := slices.Clone(s.supports)
	slices.SortFunc(supports, func(a, b support) int { return p.place[b.node] - p.place[a.node] })
	slices.Reverse(supports[:len(p.retained)]) // now by place
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	unchecked := *s
	unchecked.implied = nil // a repeated support would contradict the one that moves
	for _, batch := range p.batches() {
		group.Go(func() error {
			d := make([]float64, s.c.Rows())
			for _, j := range batch {
				d[supports[j].row] = supports[j].coefficient
			}
			solution, err := unchecked.solve(ctx, nil, d)
			if err == nil {
				p.record(batch, solution.U)
			}
			return err
		})
	}
	return group.Wait()
}
