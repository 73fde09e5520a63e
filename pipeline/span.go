package pipeline

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// A Span is a conversation with its candidates found, ready to be compacted under any
// number of settings. It is safe for concurrent use.
type Span struct {
	source *checkpoint.Source
	digest string
	set    *atoms.Set
	writer *checkpoint.Writer
	// nextStep is the atom that no checkpoint is without.
	nextStep int
	// focused reports that some atoms bear on a focus.
	focused bool
	// audit holds what every result's audit starts from.
	audit Audit
	// prices keeps the *priceList of each tokenizer.
	prices sync.Map
}

// Prepare finds the candidates of a transcript, which must not change afterwards. In mode
// "extract" it calls the model, unless the compaction would be refused anyway.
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
	s := &Span{source: checkpoint.NewSource(t.Settled().Messages)}
	if !s.source.HasNews() {
		return nil, &Refusal{NothingToDo, "the conversation holds no message that a checkpoint does not cover already"}
	}
	s.audit = Audit{
		Mode: ModeDeterministic, Messages: len(t.Messages), Requests: t.Requests(), ToolCalls: t.ToolCalls(),
		StepsDown: []StepDown{}, Warnings: slices.Concat(t.Warnings, s.source.Warnings),
	}
	var filter *secrets.Filter
	var beside sync.WaitGroup
	beside.Go(func() {
		filter, s.digest = secrets.OfMessages(t.Messages), s.source.Digest()
		s.audit.SpanTokens = int(math.Ceil(s.source.Size(tokens.Floor, math.Inf(1))))
	})
	happened := s.source.State(cfg.Tools)
	extra, err := s.extraAtoms(ctx, happened, &cfg)
	if err == nil {
		err = s.collect(happened, extra)
	}
	beside.Wait()
	if err != nil {
		return nil, err
	}
	s.writer = checkpoint.NewWriter(happened, filter)
	start = cfg.stage("atoms", start)
	if cfg.Mode == ModeExtract {
		defer cfg.stage("model", start)
		return s, s.askModel(ctx, t, cfg, extra)
	}
	return s, nil
}

// extraAtoms returns the extractors beyond the built-in ones: the caller's, and the focus.
func (s *Span) extraAtoms(ctx context.Context, happened *state.State, cfg *Config) (atoms.Options, error) {
	extra := atoms.Options{First: cfg.Parts.Extractors}
	if cfg.Focus == "" {
		return extra, nil
	}
	focused, err := focusOn(ctx, happened, cfg.Focus)
	s.focused = len(focused) > 0
	if !s.focused && err == nil {
		s.audit.Warnings = append(s.audit.Warnings, "the focus was not used: the conversation has none of its words")
	}
	extra.Last = []atoms.Extractor{func(*state.State) []atoms.Atom { return slices.Clone(focused) }}
	return extra, err
}

func (s *Span) collect(happened *state.State, extra atoms.Options) error {
	set, err := atoms.Collect(happened, extra)
	if err != nil {
		return err
	}
	s.set, s.nextStep = set, slices.IndexFunc(set.Atoms, func(a atoms.Atom) bool { return a.Pin == atoms.PinNextStep })
	s.prices.Clear()
	go func() { // the steps before these are needed leave a core idle
		set.Links()
		set.Names()
	}()
	if s.nextStep < 0 {
		return &Refusal{NoNextStep, "the conversation has no request and no assistant message"}
	}
	return nil
}

// Candidates returns the atoms of the span, with the state that they are ranges of. Their
// text may hold credentials, and they must not be changed.
func (s *Span) Candidates() *atoms.Set { return s.set }

// images returns up to most images, newest first and without duplicates.
func (s *Span) images(most int) []transcript.Image {
	var images []transcript.Image
	seen := map[string]bool{}
	for i := len(s.source.Messages) - 1; i >= 0 && len(images) < most; i-- {
		for _, image := range slices.Backward(s.source.Messages[i].Images) {
			if !seen[image.Key] && len(images) < most {
				images, seen[image.Key] = append(images, image), true
			}
		}
	}
	return images
}
