package condense

import (
	"context"

	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// A Result is a certified selection.
type Result struct {
	*Selection
	Response    *Response
	Certificate certify.Certificate
}

// Reduce assembles s, solves it, selects among items and certifies the outcome.
// Nil items mean [Response.Nodes], and a nil solver means [kkt.Auto]. If a check
// fails there is no result, and the error wraps [certify.ErrFailed].
func Reduce(ctx context.Context, s *fem.Structure, items []Item, opts Options, solver kkt.Solver) (*Result, error) {
	sys, err := s.Assemble()
	if err != nil {
		return nil, err
	}
	response, err := Solve(ctx, sys, solver)
	if err != nil {
		return nil, err
	}
	if items == nil {
		items = response.Nodes()
	}
	selection, err := response.Select(ctx, items, opts)
	if err != nil {
		return nil, err
	}
	certificate, err := response.Certify(ctx, selection)
	if err != nil {
		return nil, err
	}
	if err := certificate.Err(); err != nil {
		return nil, err
	}
	return &Result{selection, response, certificate}, nil
}
