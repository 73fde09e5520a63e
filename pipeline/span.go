package pipeline

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// A Span is a conversation with its atoms extracted, ready to be compacted under
// any number of settings. It keeps each solve for reuse.
type Span struct {
	source  *checkpoint.Source
	digest  string
	set     *atoms.Set
	weights atoms.Weights
	// pinned lists the atoms that ask to be supports, the most pressing first.
	pinned []int
	// audit holds what every result's audit starts from.
	audit Audit

	costs  memo[string, []float64]
	blocks memo[blockKey, *verbatimBlock]
	solves memo[string, *solved]
}

// Compact returns the checkpoint of a whole transcript. Where there can be none, the
// error is a *[Refusal]; for a bad setting it is a *[ConfigError].
func Compact(ctx context.Context, t *transcript.Transcript, cfg Config) (*Result, error) {
	span, err := Prepare(ctx, t, cfg)
	if err != nil {
		return nil, err
	}
	return span.Compact(ctx, cfg)
}

// Prepare extracts the atoms of a transcript, which must not change afterwards. In
// mode "extract" it calls the model, unless the compaction would be refused anyway.
func Prepare(ctx context.Context, t *transcript.Transcript, cfg Config) (*Span, error) {
	if err := errors.Join(cfg.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	switch {
	case t == nil || len(t.Messages) == 0:
		return nil, ErrNoMessages
	case cfg.Mode == ModeOff:
		return nil, &Refusal{Off, `mode is "off"`}
	case cfg.Mode == ModeExtract && cfg.Extractor == nil:
		return nil, &ConfigError{"mode", `"extract" needs a model or a saved reply`}
	}
	start := time.Now()
	s := &Span{source: checkpoint.NewSource(t.Messages), weights: atoms.DefaultWeights()}
	if !s.source.HasNews() {
		return nil, &Refusal{NothingToDo, "the conversation holds no message that a checkpoint does not cover already"}
	}
	if cfg.Weights != nil {
		s.weights = *cfg.Weights
	}
	s.audit = Audit{
		Mode: ModeDeterministic, Messages: len(t.Messages), Requests: t.Requests(), ToolCalls: t.ToolCalls(),
		StepsDown: []StepDown{}, Warnings: slices.Concat(t.Warnings, s.source.Warnings),
	}
	var measuring sync.WaitGroup
	measuring.Go(func() {
		s.digest = s.source.Digest()
		s.audit.SpanTokens = int(math.Ceil(s.source.Size(tokens.Estimate, math.Inf(1))))
	})
	s.set = s.source.Extract(atoms.Options{Tools: cfg.Tools, Weights: &s.weights})
	measuring.Wait()
	s.pinned = rankPins(s.set)
	start = cfg.stage("atoms", start)
	if len(s.pinned) == 0 || s.set.Atoms[s.pinned[0]].Pin != atoms.PinNextStep {
		return nil, &Refusal{NoNextStep, "the conversation has no request and no assistant message"}
	}
	if cfg.Mode == ModeExtract {
		defer cfg.stage("model", start)
		return s, s.askModel(ctx, t, cfg)
	}
	return s, nil
}

// askModel adds the verified claims of the model, or records why there are none.
func (s *Span) askModel(ctx context.Context, t *transcript.Transcript, cfg Config) error {
	if _, err := s.newJob(cfg); err != nil {
		return err
	}
	reply, err := cfg.Extractor.Extract(ctx, t)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s.audit.Extraction = &Extraction{Usage: reply.Usage}
	if err == nil {
		err = s.addClaims(reply)
	}
	if err != nil {
		s.audit.StepsDown = append(s.audit.StepsDown, StepDown{RungLocal, secrets.Redact(err.Error())})
		return nil
	}
	s.audit.Mode, s.pinned = ModeExtract, rankPins(s.set)
	return nil
}

func (s *Span) addClaims(reply llm.Reply) error {
	parsed, err := llm.Parse(reply)
	if err != nil {
		return err
	}
	claims := make([]atoms.Claim, len(parsed))
	for i, claim := range parsed {
		claims[i] = atoms.Claim{Kind: claim.Kind, Quote: claim.Quote}
	}
	s.audit.Extraction.Claims = len(claims)
	s.audit.Extraction.Verified, err = s.set.AddClaims(claims)
	return err
}

// rankPins returns the atoms that ask to be supports, by falling pin, and otherwise
// in the order of their extraction.
func rankPins(set *atoms.Set) []int {
	var pinned []int
	for i := range set.Atoms {
		if set.Atoms[i].Pin != atoms.Unpinned {
			pinned = append(pinned, i)
		}
	}
	slices.SortStableFunc(pinned, func(a, b int) int { return int(set.Atoms[b].Pin) - int(set.Atoms[a].Pin) })
	return pinned
}

// images returns up to most images, newest first and without duplicates.
func (s *Span) images(most int) []transcript.Image {
	var images []transcript.Image
	seen := map[string]bool{}
	for i := len(s.source.Messages) - 1; i >= 0 && len(images) < most; i-- {
		for _, image := range slices.Backward(s.source.Messages[i].Images) {
			if !seen[image.Key] && len(images) < most {
				seen[image.Key], images = true, append(images, image)
			}
		}
	}
	return images
}

// A memo keeps the results of a computation by key, for concurrent use. Errors are
// not kept, since one may be a cancellation.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	if value, ok := m.values.Load(key); ok {
		return value.(V), nil
	}
	value, err := compute()
	if err == nil {
		m.values.Store(key, value)
	}
	return value, err
}
