package pipeline

import (
	"cmp"
	"fmt"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// A job is one compaction of a span: its settings, and the budgets that follow. Only
// done changes once it is made.
type job struct {
	*Span
	cfg Config
	// count is for short texts, and size for whole drafts.
	count, size tokens.Counter
	prices      *priceList
	weights     atoms.Weights
	// frame is the checkpoint without entries; its Budget is the total.
	frame checkpoint.Document
	// index is the budget of everything but the verbatim block, and verbatim the block's.
	index, verbatim float64
	done            *sharedWork
}

// newJob divides the budget, or refuses if not even the next step fits.
func (s *Span) newJob(cfg Config) (*job, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	cfg = cfg.WithDefaults()
	if s.focused && cfg.SelectionThreshold == nil {
		// Beside the scores in focus, all else would fall below the cut-off and leave the budget unused.
		cfg.SelectionThreshold = new(0.0)
	}
	count, err := tokens.ByName(cfg.Tokenizer)
	if err != nil {
		return nil, err
	}
	size, err := tokens.ForDrafts(cfg.Tokenizer)
	if err != nil {
		return nil, err
	}
	j := &job{Span: s, cfg: cfg, count: count, size: size, prices: s.priceList(cfg.Tokenizer, count), weights: cfg.weights(), done: &sharedWork{}}
	asked := cmp.Or(cfg.Budget, cfg.CheckpointMaxTokens+cfg.VerbatimTokens)
	if cfg.Limit > 0 {
		asked = min(asked, cfg.Limit)
	}
	// A checkpoint takes at most three quarters of its source. A short source, of which the
	// frame alone is a large part, only has to shrink.
	const share, shortSource = 0.75, 800
	source, enough := s.audit.SpanTokens, max(float64(asked)/share, 2*shortSource)+1
	if isAmple := cfg.Tokenizer == "estimate" && float64(source) > enough; !isAmple { // the estimate is never below SpanTokens
		source = int(s.source.Size(count, enough))
	}
	total := min(asked, max(int(share*float64(source)), min(source-1, shortSource)))

	j.frame = checkpoint.Document{Last: s.source.Last(), Digest: s.digest, Rules: state.Rules, Budget: max(total, 1)}
	if cfg.Tokenizer != j.frame.TokenizerName() {
		j.frame.Tokenizer = cfg.Tokenizer
	}
	const worthAHint, worthASummary = 400, 1200 // tokens
	if cfg.RecallTool && total >= worthAHint {
		j.frame.Recall = cfg.recallHint()
	}
	if total >= worthASummary {
		j.frame.Unfinished = s.set.Unfinished()
	}
	least := j.draft([]int{s.nextStep}, nil).size
	switch need := fmt.Sprintf("the frame and the next step take %.0f tokens", least); {
	case least >= float64(source):
		return nil, &Refusal{CannotShrink, fmt.Sprintf("%s, and the conversation has only %d", need, source)}
	case least > float64(total):
		return nil, &Refusal{BudgetTooSmall, fmt.Sprintf("%s, and the budget is %d", need, total)}
	}
	j.index = max(least, float64(min(total, cfg.CheckpointMaxTokens)))
	if cfg.Budget == 0 || cfg.VerbatimTokens > 0 {
		j.verbatim = float64(total) - j.index
	}
	if cfg.Budget == 0 {
		j.verbatim = min(j.verbatim, float64(cfg.VerbatimTokens))
	}
	return j, nil
}
