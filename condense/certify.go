package condense

import (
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
	claim := s.evidence
	claim.Rule, claim.Signed = ruleOf(o.Selector), r.signed
	if claim.Rule == certify.Variance && s.ceiling == 0 {
		claim.Rule = certify.Reported // estimated scores bound nothing
	}
	claim.Items, claim.Scores = make([]certify.Item, len(s.Items)), make([]float64, len(s.Items))
	claim.Trial, claim.Ceiling, claim.CutOff = s.trial, s.ceiling, &s.CutOff
	claim.Budget, claim.Caps = o.Budget, o.Caps
	claim.Threshold, claim.MinKeep, claim.CountSupports = o.Threshold, o.MinKeep, o.CountSupports
	if len(s.Gains) == len(s.Kept) {
		claim.Gains = s.Gains
	}
	for i := range s.Items {
		claim.Items[i] = certify.Item(s.Items[i])
		claim.Items[i].Support = r.isSupport(&s.Items[i])
		claim.Scores[i] = s.Decisions[i].Score
	}
	if slices.ContainsFunc(s.Kept, func(i int) bool { return i < 0 || i >= len(s.Items) }) {
		return claim, invalid("a kept item is not among the %d items", len(s.Items))
	}
	for _, i := range s.Order() {
		claim.Picks = append(claim.Picks, certify.Pick{Item: i, Tier: s.Decisions[i].Tier})
	}
	return claim, nil
}

// A witness is a scorer that has evidence for its rule in package certify.
type witness interface {
	// testify returns a claim with only that evidence set.
	testify() certify.Selection
}

func ruleOf(selector Selector) certify.Rule {
	switch Plain(selector).(type) {
	case Threshold:
		return certify.Threshold
	case Coverage:
		return certify.Coverage
	case Energy:
		return certify.Energy
	case Novelty:
		return certify.Novelty
	case Facility:
		return certify.Facility
	case Variance:
		return certify.Variance
	}
	return certify.Reported
}
