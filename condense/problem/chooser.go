package problem

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/internal/geometry"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// DefaultSelector returns the selector that suits the problem's kind of input.
func (p Problem) DefaultSelector() condense.Selector {
	switch {
	case p.Points == nil && p.Edges == nil && p.Matrix == nil:
		return condense.Coverage{}
	case p.Matrix != nil && p.isStiffness(nil):
		return condense.Energy{}
	case p.Scores != nil || p.Query != nil:
		return condense.Diversity{}
	}
	return condense.Facility{}
}

// resolve returns the default for a nil selector, and the value of a pointer to a
// built-in one.
func (p Problem) resolve(selector condense.Selector) condense.Selector {
	if selector == nil {
		return p.DefaultSelector()
	}
	return condense.Plain(selector)
}

// chooser sets a selector up for the problem. Only those that need a response get a solve.
func (in *input) chooser(ctx context.Context, selector condense.Selector) (chooser, error) {
	if _, isFacility := selector.(condense.Facility); in.Bipartite && !isFacility {
		return nil, invalid("only the facility selector chooses what covers things")
	}
	switch s := selector.(type) {
	case condense.Facility:
		if s.Similarity == nil && in.Points != nil {
			return in.newExemplars()
		}
		if s.Similarity == nil {
			s.Similarity = scaleColumns(in.similarities(), in.weights())
		}
		return in.uncoupled(s)
	case condense.Diversity:
		if s.Similar == nil {
			var err error
			if s.Similar, err = in.similar(); err != nil {
				return nil, err
			}
		}
		return in.uncoupled(s)
	case condense.Threshold, condense.Coverage:
		if in.Matrix != nil && in.isStiffness(s) {
			break
		}
		if in.Scores == nil {
			return nil, condense.ErrTied
		}
		return in.uncoupled(s)
	case condense.Variance:
		if s.Weights == nil {
			s.Weights = in.weights()
		}
		selector = s
	}
	sys, err := in.system(ctx, selector)
	if err != nil {
		return nil, err
	}
	in.stage("solving")
	response, err := condense.Solve(ctx, sys, in.solver(sys))
	if err != nil {
		return nil, err
	}
	return &direct{in, response, selector, geometry.Rows(in.n)}, nil
}

// solver returns the given one, or else conjugate gradients for a large graph with more
// springs than a flat mesh has. Its ground springs bound their iterations, and to find out
// that a factor would fill in takes as long as the selection.
func (in *input) solver(sys *fem.System) kkt.Solver {
	const largeGraph, meshRow = 20_000, 10
	isLargeGraph := in.Matrix == nil && in.n > largeGraph && sys.K.NNZ() > meshRow*in.n
	if in.Solver == nil && in.Ground == 0 && isLargeGraph {
		return kkt.CG{}
	}
	return in.Solver
}

// load returns the scores, or ones.
func (in *input) load() []float64 {
	if in.Scores == nil {
		return slices.Repeat([]float64{1}, in.n)
	}
	return in.Scores
}

// weights returns the scores with 0 for the negative ones, or nil.
func (in *input) weights() []float64 {
	weights := slices.Clone(in.Scores)
	for i, score := range weights {
		weights[i] = max(score, 0)
	}
	return weights
}

func (in *input) uncoupled(selector condense.Selector) (chooser, error) {
	response, err := condense.Uncoupled(in.load())
	return &direct{in, response, selector, geometry.Rows(in.n)}, err
}

// direct chooses with one call of package condense.
type direct struct {
	*input
	response *condense.Response
	selector condense.Selector
	rows     []int // by node: the problem's item
}

func (d *direct) selection(ctx context.Context, opts condense.Options) (*condense.Selection, error) {
	opts.Selector = d.selector
	return d.response.Select(ctx, d.items(d.rows), opts)
}

// kept returns the problem's items in the order taken.
func (d *direct) kept(s *condense.Selection) []int {
	kept := s.Order()
	for p, node := range kept {
		kept[p] = d.rows[node]
	}
	return kept
}

func (d *direct) choose(ctx context.Context, opts condense.Options) (*Result, error) {
	d.stage("selecting")
	selection, err := d.selection(ctx, opts)
	if err != nil {
		return nil, err
	}
	d.stage("certifying")
	certificate, err := d.response.Certify(ctx, selection)
	if err != nil {
		return nil, err
	}
	result := &Result{Kept: d.kept(selection), Required: d.required, Gains: selection.Gains, Cost: selection.Cost, Certificate: certificate}
	return result, certificate.Err()
}
