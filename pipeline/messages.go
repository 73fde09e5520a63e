package pipeline

import (
	"context"
	"fmt"
	"io"

	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// DefaultRetainTokens is the size of the tail that [CompactMessages] keeps by default.
const DefaultRetainTokens = 8000

// CompactMessages writes the conversation to w as JSON that is ready to send, with
// its old span replaced by a checkpoint. The system prompt stays, and so does a
// recent tail of about cfg.RetainTokens with its calls and results whole. If there
// is no checkpoint, nothing is written.
func CompactMessages(ctx context.Context, w io.Writer, t *transcript.Transcript, cfg Config) (*Result, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	if t == nil || len(t.Messages) == 0 {
		return nil, ErrNoMessages
	}
	count, err := tokens.ByName(cfg.Tokenizer)
	if err != nil {
		return nil, err
	}
	retain := DefaultRetainTokens
	if cfg.RetainTokens != nil {
		retain = *cfg.RetainTokens
	}
	cut := t.Cut(retain, func(m *transcript.Message) int { return int(checkpoint.MessageSize(m, count)) + 1 })
	if cut == 0 {
		return nil, &Refusal{NothingToDo, fmt.Sprintf("the whole conversation fits the tail of %d tokens (retainTokens)", retain)}
	}
	result, err := Compact(ctx, t.Prefix(cut), cfg)
	if err != nil {
		return nil, err
	}
	result.Audit.Messages, result.Audit.Requests, result.Audit.ToolCalls = len(t.Messages), t.Requests(), t.ToolCalls()
	return result, t.Rewrite(w, cut, result.Text, result.Images)
}
