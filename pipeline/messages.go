package pipeline

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// DefaultRetainTokens is the size of the tail that [CompactMessages] keeps by default.
const DefaultRetainTokens = 8000

// A Request is a conversation that is ready to send.
type Request struct {
	// Body is in the format that the conversation came in; see [transcript.Transcript.Replace].
	Body *transcript.Body `json:"messages"`
	// Tokens is the size of the body, as [RequestTokens] counts it.
	Tokens int `json:"tokens"`
	// Compacted reports that a span was replaced, by the checkpoint of Result.
	// Otherwise Result is nil.
	Compacted bool `json:"compacted"`
	*Result
}

// CompactRequest returns the conversation with its old span replaced by a checkpoint.
// Instructions stay, and so does a recent tail of about cfg.RetainTokens with its
// calls and results whole. What the model has yet to see stays whatever its size.
func CompactRequest(ctx context.Context, t *transcript.Transcript, cfg Config) (*Request, error) {
	count, err := counterOf(t, cfg)
	if err != nil {
		return nil, err
	}
	retain := cfg.retainTokens()
	cut := cutAt(t, retain, count)
	if cut == 0 {
		return nil, &Refusal{NothingToDo, fmt.Sprintf("the whole conversation fits the tail of %d tokens (retainTokens), or the model has yet to see it", retain)}
	}
	result, err := Compact(ctx, t.Prefix(cut), cfg)
	if err != nil {
		return nil, err
	}
	return replaceSpan(t, cut, result, count)
}

// CompactMessages writes the body of [CompactRequest] to w. If there is no checkpoint,
// nothing is written.
func CompactMessages(ctx context.Context, w io.Writer, t *transcript.Transcript, cfg Config) (*Result, error) {
	request, err := CompactRequest(ctx, t, cfg)
	if err != nil {
		return nil, err
	}
	_, err = request.Body.WriteTo(w)
	return request.Result, err
}

// CountTokens returns the size of text by cfg.Tokenizer, as budgets count it.
func CountTokens(text string, cfg Config) (int, error) {
	count, err := counterOf(&transcript.Transcript{}, cfg)
	if err != nil {
		return 0, err
	}
	return count.Whole(text), nil
}

// RequestTokens returns the size of a conversation as a request, by cfg.Tokenizer:
// its messages, system prompt and tools. It is the measure of [Fit].
func RequestTokens(t *transcript.Transcript, cfg Config) (int, error) {
	count, err := counterOf(t, cfg)
	if err != nil {
		return 0, err
	}
	return bodyTokens(t.Body(), count), nil
}

// counterOf checks the arguments of a call, and returns the counter that they name.
func counterOf(t *transcript.Transcript, cfg Config) (tokens.Counter, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	if t == nil {
		return nil, ErrNoMessages
	}
	return tokens.ByName(cfg.WithDefaults().Tokenizer)
}

func bodyTokens(b *transcript.Body, count tokens.Counter) int { return int(math.Ceil(b.Tokens(count))) }

func (c *Config) retainTokens() int {
	if c.RetainTokens == nil {
		return DefaultRetainTokens
	}
	return *c.RetainTokens
}

// cutAt returns the number of messages before a tail with retain tokens of text.
func cutAt(t *transcript.Transcript, retain int, count tokens.Counter) int {
	return t.Cut(retain, func(m *transcript.Message) int { return int(textTokens(m, count)) + 1 })
}

// textTokens returns the size of a message's text and calls.
func textTokens(m *transcript.Message, count tokens.Counter) float64 {
	size := count(m.Text)
	for _, call := range m.Calls {
		size += count(call.Name)
		for _, arg := range call.Args {
			size += count(arg.Value)
		}
	}
	return size
}

// replaceSpan returns the conversation with a checkpoint in the place of its first cut messages.
func replaceSpan(t *transcript.Transcript, cut int, result *Result, count tokens.Counter) (*Request, error) {
	body, err := t.Replace(cut, result.Text, result.Images)
	if err != nil {
		return nil, err
	}
	audit := &result.Audit
	audit.Messages, audit.Requests, audit.ToolCalls = len(t.Messages), t.Requests(), t.ToolCalls()
	audit.Warnings = slices.Concat(audit.Warnings, body.Warnings)
	return &Request{body, bodyTokens(body, count), true, result}, nil
}
