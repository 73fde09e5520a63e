package condense

import (
	"cmp"
	"context"
	"slices"

	"github.com/structural-compression/continuum/certify"
)

// Certify has package certify check the response, the selection s, and the
// condensation onto the nodes that s keeps. That takes one more solve, to rebuild
// the response from those nodes.
//
// The error is for checks that could not be run. Use the certificate's Err
// method to learn whether they passed.
func (r *Response) Certify(ctx context.Context, s *Selection) (certify.Certificate, error) {
	if s == nil || len(s.Decisions) != len(s.Items) {
		return certify.Certificate{}, invalid("the selection needs one decision for each item")
	}
	if err := r.validateItems(s.Items, len(s.Options.Caps)); err != nil {
		return certify.Certificate{}, err
	}
	claim, err := r.claim(s)
	if err != nil {
		return certify.Certificate{}, err
	}
	rebuilt, err := r.rebuild(ctx, s.Nodes())
	if err != nil {
		return certify.Certificate{}, err
	}
	c, d := r.System.Constraints()
	return certify.Check(certify.Evidence{
		Equilibrium: certify.Equilibrium{K: r.System.K, C: c, F: r.System.Load, D: d, U: r.U, Lambda: r.Lambda},
		Selection:   claim,
		Rebuilt:     rebuilt,
	})
}

// rebuild returns the response as reconstructed from its values at the nodes.
func (r *Response) rebuild(ctx context.Context, nodes []int) ([]float64, error) {
	condensed, err := Onto(ctx, r.System, nodes, r.solver)
	if err != nil {
		return nil, err
	}
	retained := make([]float64, len(nodes))
	for p, node := range nodes {
		retained[p] = r.U[node]
	}
	return condensed.Reconstruct(ctx, retained)
}

// claim restates s in the terms of package certify.
func (r *Response) claim(s *Selection) (certify.Selection, error) {
	o := s.Options
	claim := certify.Selection{
		Rule:   ruleOf(o.Selector),
		Items:  make([]certify.Item, len(s.Items)),
		Scores: make([]float64, len(s.Items)),
		Budget: o.Budget, Caps: o.Caps, Threshold: o.Threshold, MinKeep: o.MinKeep, CountSupports: o.CountSupports,
	}
	for i := range s.Items {
		claim.Items[i] = certify.Item(s.Items[i])
		claim.Items[i].Support = r.isSupport(&s.Items[i])
		claim.Scores[i] = s.Decisions[i].Score
	}
	for _, i := range s.Kept {
		if i < 0 || i >= len(s.Items) {
			return claim, invalid("item %d is kept, of %d items", i, len(s.Items))
		}
		claim.Picks = append(claim.Picks, certify.Pick{Item: i, Tier: s.Decisions[i].Tier})
	}
	slices.SortFunc(claim.Picks, func(a, b certify.Pick) int {
		return cmp.Compare(s.Decisions[a.Item].Order, s.Decisions[b.Item].Order)
	})
	if s.witness != nil {
		s.witness.testify(&claim)
	}
	return claim, nil
}

// A witness is a scorer that gives package certify the evidence for its rule.
type witness interface {
	testify(claim *certify.Selection)
}

func ruleOf(selector Selector) certify.Rule {
	switch selector.(type) {
	case Threshold:
		return certify.Threshold
	case Coverage:
		return certify.Coverage
	case Energy:
		return certify.Energy
	}
	return certify.Reported
}
