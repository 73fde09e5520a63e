package pipeline

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/transcript"
)

// Compact returns the checkpoint of a whole transcript. Where there can be none, the
// error is a *[Refusal]; for a bad setting it is a *[ConfigError].
func Compact(ctx context.Context, t *transcript.Transcript, cfg Config) (*Result, error) {
	span, err := Prepare(ctx, t, cfg)
	if err != nil {
		return nil, err
	}
	return span.Compact(ctx, cfg)
}

// Compact returns the checkpoint of the span under cfg, as the function [Compact] does.
// The mode, the tools, the focus and the extractors are those given to [Prepare].
func (s *Span) Compact(ctx context.Context, cfg Config) (*Result, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	return j.compact(ctx)
}

func (j *job) compact(ctx context.Context) (*Result, error) {
	result, err := j.byMechanics(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil:
		return result, nil
	case errors.Is(err, kkt.ErrTooLarge): // the caller chose that solver, and should hear of its limit
		return nil, err
	}
	return j.plain(ctx, err)
}

// choose is the method: what must stay is reserved and pinned, the structure is solved, the
// selector fills the index, and a few names are listed that no quote has.
func (j *job) choose(ctx context.Context) (*choice, error) {
	if err := j.reserveAndSolve(ctx); err != nil {
		return nil, err
	}
	defer j.cfg.stage("select", time.Now())
	chosen, err := j.fillIndex(ctx, j.done.response, j.done.reserved)
	if err != nil {
		return nil, err
	}
	named, err := j.done.named.get(chosen.text, func() (*choice, error) { return j.listNames(ctx, chosen) })
	if err != nil {
		return nil, err
	}
	chosen.names, chosen.draft = named.names, named.draft
	return chosen, nil
}

// reserveAndSolve takes the steps that neither selectionThreshold nor minKeep bears on, once.
func (j *job) reserveAndSolve(ctx context.Context) error {
	if j.done.response != nil {
		return nil
	}
	start := time.Now()
	reserved, err := j.reserve(ctx, j.verbatim)
	if err != nil {
		return err
	}
	defer j.cfg.stage("solve", j.cfg.stage("verbatim", start))
	response, err := j.solve(ctx, reserved)
	if err == nil {
		j.done.reserved, j.done.response = reserved, response
	}
	return err
}

// byMechanics makes the checkpoint, and publishes it if every check passes.
func (j *job) byMechanics(ctx context.Context) (*Result, error) {
	chosen, err := j.choose(ctx)
	if err != nil {
		return nil, err
	}
	defer j.cfg.stage("certify", time.Now())
	var checks StructureChecks
	var failed error
	var beside sync.WaitGroup
	beside.Go(func() { checks, failed = chosen.certify(ctx) })
	result, err := j.publish(chosen)
	beside.Wait()
	if err = errors.Join(failed, err); err != nil {
		return nil, err
	}
	stats := chosen.index.response.Stats
	result.Audit.Solve, result.Audit.Certificate.StructureChecks = &stats, &checks
	return result, nil
}
