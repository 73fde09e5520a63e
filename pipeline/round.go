package pipeline

import (
	"context"
	"errors"

	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/condense"
)

// A round is one selection by package condense. Nothing enters a checkpoint in another way.
type round struct {
	// name is what an explanation calls it.
	name     string
	response *condense.Response
	*condense.Selection
	// offered has the atom, or the bare name, of each item.
	offered []int
}

// kept returns the atoms or names that the round keeps.
func (r *round) kept() []int {
	if r == nil {
		return nil
	}
	kept := make([]int, len(r.Kept))
	for k, item := range r.Kept {
		kept[k] = r.offered[item]
	}
	return kept
}

// byWorth selects among things that do not bear on each other, by a selector and their
// worth. It returns nil if there are none.
func byWorth(ctx context.Context, name string, offered []int, worth, costs []float64, opts condense.Options) (*round, error) {
	if len(offered) == 0 {
		return nil, nil
	}
	response, err := condense.Uncoupled(worth)
	if err != nil {
		return nil, err
	}
	items := response.Nodes()
	for i := range items {
		items[i].Cost = costs[i]
	}
	opts.Budget = max(0, opts.Budget)
	selection, err := response.Select(ctx, items, opts)
	return &round{name, response, selection, offered}, err
}

// A choice is what a checkpoint shows, with the rounds that chose it. A round that had
// nothing to choose from is nil.
type choice struct {
	verbatim, supports, index, names *round
	// pinned are the atoms that are supports.
	pinned []int
	// verbatimSize is the part of the text that the verbatim block adds.
	verbatimSize float64
	draft
}

func (c *choice) rounds() (all []*round) {
	for _, r := range []*round{c.verbatim, c.supports, c.index, c.names} {
		if r != nil {
			all = append(all, r)
		}
	}
	return all
}

// certify checks every round, and returns the certificate of the index.
func (c *choice) certify(ctx context.Context) (index certify.Certificate, err error) {
	for _, r := range c.rounds() {
		checks, err := r.response.Certify(ctx, r.Selection)
		if err = errors.Join(err, checks.Err()); err != nil {
			return checks, err
		}
		if r == c.index {
			index = checks
		}
	}
	return index, nil
}
