package pipeline

import (
	"context"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// askModel collects the candidates anew with the model's verified claims, or records why
// there are none.
func (s *Span) askModel(ctx context.Context, t *transcript.Transcript, cfg Config, extra atoms.Options) error {
	if _, err := s.newJob(cfg); err != nil {
		return err
	}
	reply, err := cfg.Extractor.Extract(ctx, t)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	filter := secrets.OfMessages(t.Messages)
	s.audit.Extraction = &Extraction{Usage: reply.Usage}
	var claims *atoms.Claims
	if err == nil {
		claims, err = s.checkReply(reply, cfg.ModelNotes, filter)
	}
	if err != nil {
		s.audit.StepsDown = append(s.audit.StepsDown, StepDown{RungLocal, filter.Redact(err.Error())})
		return nil
	}
	s.audit.Mode = ModeExtract
	extra.First, extra.Released = append(slices.Clip(extra.First), claims.Extract), claims.Released
	return s.collect(s.set.State, extra)
}

// checkReply looks the quotes of a reply up, and enters the outcome in the audit.
func (s *Span) checkReply(reply llm.Reply, notes bool, filter *secrets.Filter) (*atoms.Claims, error) {
	const longestQuote = 200 // bytes
	parsed, err := llm.Parse(reply)
	if err != nil {
		return nil, err
	}
	claims, err := atoms.CheckClaims(s.set.State, parsed, notes)
	audit := s.audit.Extraction
	audit.Claims, audit.Verified, audit.Demoted, audit.Released = len(parsed), claims.Verified, claims.Demoted, len(claims.Released)
	for _, i := range claims.Failed {
		quote := filter.Redact(text.Plain(parsed[i].Quote))
		audit.FailedQuotes = append(audit.FailedQuotes, text.Whole(quote).Clip(quote, longestQuote).Of(quote))
	}
	return claims, err
}
