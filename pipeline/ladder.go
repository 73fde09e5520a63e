package pipeline

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// Compact returns the checkpoint of the span under cfg, as the function [Compact]
// does. The mode, the tools and the weights are those given to [Prepare].
func (s *Span) Compact(ctx context.Context, cfg Config) (*Result, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	result, err := j.structural(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return result, nil
	case errors.Is(err, kkt.ErrTooLarge): // the caller chose that solver, and should hear of its limit
		return nil, err
	}
	return j.plain(err)
}

// structural makes the checkpoint by mechanics.
func (j *job) structural(ctx context.Context) (*Result, error) {
	p, d, err := j.choose(ctx)
	if err != nil {
		return nil, err
	}
	defer j.cfg.stage("certify", time.Now())
	checks, err := p.Certify(ctx, d.Selection)
	if err = errors.Join(err, checks.Err()); err != nil {
		return nil, err
	}
	result, err := j.publish(d.text, p.supports)
	if err != nil {
		return nil, err
	}
	stats := p.Stats
	result.Audit.Solve, result.Audit.Certificate.StructureChecks = &stats, &checks
	result.Audit.Candidates, result.Audit.Kept = len(p.atomOf), len(d.Kept)-(len(p.items)-len(p.atomOf))
	return result, nil
}

// plain makes the checkpoint of supports and verbatim text alone, because the
// structural one failed.
func (j *job) plain(cause error) (*Result, error) {
	total := float64(j.frame.Budget)
	supports := j.admitSupports(j.atomCosts(), j.verbatimBlock(0))
	text, size := j.render(j.supportPieces(supports), nil)
	if size > total {
		supports = supports[:1]
		text, size = j.render(j.supportPieces(supports), nil)
	}
	for room := total - size; room >= 1; room /= 2 {
		block := j.verbatimBlock(room)
		pieces := slices.Clone(block.pieces)
		for _, i := range supports {
			pieces = block.appendPieces(pieces, &j.set.Atoms[i], true)
		}
		if fuller, size := j.render(pieces, nil); size <= total {
			text = fuller
			break
		}
	}
	result, err := j.publish(text, supports)
	if err != nil {
		return nil, &Refusal{Uncertified, errors.Join(cause, err).Error()}
	}
	result.Audit.StepsDown = append(result.Audit.StepsDown, StepDown{RungPlain, cause.Error()})
	result.Audit.Candidates, result.Audit.Kept = len(j.set.Atoms), len(supports)
	return result, nil
}

// publish runs the text checks on the rendered bytes, and returns the result if all
// of them pass.
func (j *job) publish(text string, supports []int) (*Result, error) {
	evidence := checkpoint.Evidence{Source: j.source, Digest: j.digest, Set: j.set, Supports: j.supportPieces(supports)}
	checks, err := checkpoint.Check(text, evidence)
	if err = errors.Join(err, checks.Err()); err != nil {
		return nil, err
	}
	result := &Result{Text: text, Images: j.images(j.cfg.MaxRetainedImages), Audit: j.audit}
	audit := &result.Audit
	audit.StepsDown = slices.Clone(audit.StepsDown)
	audit.Structure, audit.Selector = j.cfg.Structure, j.cfg.SelectorName()
	audit.SelectionThreshold, audit.MinKeep = j.cfg.Threshold(), j.cfg.MinKeep
	audit.Tokens, audit.Budget = j.count.Whole(text), j.frame.Budget
	audit.Supports, audit.DemotedSupports = len(supports), len(j.pinned)-len(supports)
	audit.Images, audit.Certificate.TextChecks = len(result.Images), checks
	return result, nil
}
