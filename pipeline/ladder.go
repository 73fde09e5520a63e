package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// plain makes the checkpoint of supports and verbatim text alone, because the one by
// mechanics failed.
func (j *job) plain(ctx context.Context, cause error) (*Result, error) {
	whole := *j
	whole.cfg.Budget = j.frame.Budget
	reserved, err := whole.reserve(ctx, 0)
	if err == nil {
		reserved, err = whole.reserve(ctx, float64(j.frame.Budget)-reserved.size)
	}
	var result *Result
	if err == nil {
		result, err = j.publish(reserved)
	}
	if err != nil {
		return nil, &Refusal{Uncertified, errors.Join(cause, err).Error()}
	}
	result.Audit.StepsDown = append(result.Audit.StepsDown, StepDown{RungPlain, cause.Error()})
	return result, nil
}

// check runs the text checks on the rendered bytes. The error is for any that fails.
func (j *job) check(c *choice) (TextChecks, error) {
	var supports checkpoint.Document
	j.writer.Compose(&supports, j.pieces(c.pinned, nil))
	evidence := checkpoint.Evidence{Source: j.source, Digest: j.digest, State: j.set.State}
	evidence.Supports = slices.DeleteFunc(supports.Entries, func(e checkpoint.Entry) bool { return !e.Pinned })
	checks, err := checkpoint.Check(c.text, evidence)
	return checks, errors.Join(err, checks.Err())
}

// publish returns the result, if its text passes the checks.
func (j *job) publish(c *choice) (*Result, error) {
	checks, err := j.done.checks.get(c.text, func() (TextChecks, error) { return j.check(c) })
	if err != nil {
		return nil, err
	}
	result := &Result{Text: c.text, Images: j.images(j.cfg.MaxRetainedImages), Audit: j.audit}
	audit := &result.Audit
	audit.StepsDown = slices.Clone(audit.StepsDown)
	audit.Structure, audit.Selector = j.cfg.StructureName(), j.cfg.SelectorName()
	audit.SelectionThreshold, audit.MinKeep = j.cfg.Threshold(), j.cfg.MinKeep
	audit.Tokens, audit.Budget = j.size.Whole(c.text), j.frame.Budget
	audit.Images, audit.Certificate.TextChecks = len(result.Images), checks
	audit.Supports = len(c.pinned)
	audit.DemotedSupports = -len(c.pinned)
	for i := range j.set.Atoms {
		if j.set.Atoms[i].Pin != atoms.Unpinned {
			audit.DemotedSupports++
		}
	}
	for d := range c.decisions {
		audit.Candidates++
		if d.Kept() {
			audit.Kept++
		}
	}
	return result, nil
}
