package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// Fit is the one call that an agent's loop needs before each request. It takes the
// history as JSON, a list of messages or a whole request, and returns it unchanged
// while it takes at most limit tokens. Otherwise it returns it compacted, in the same
// format. Keep what it returns as the history. See [FitRequest] for the rest.
func Fit(ctx context.Context, history []byte, limit int, cfg Config) ([]byte, error) {
	t, err := transcript.Parse(history, "the history")
	if err != nil {
		return nil, err
	}
	request, err := FitRequest(ctx, t, limit, cfg)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	_, err = request.Body.WriteTo(&out)
	return out.Bytes(), err
}

// FitMessages is [Fit] for messages of any type that survives a round trip through
// JSON. While they fit, and on an error, it returns the slice that it was given.
func FitMessages[M any](ctx context.Context, history []M, limit int, cfg Config) ([]M, error) {
	if len(history) == 0 {
		return history, nil
	}
	before, err := json.Marshal(history)
	if err != nil {
		return history, err
	}
	after, err := Fit(ctx, before, limit, cfg)
	if err != nil || bytes.Equal(before, after) {
		return history, err
	}
	var fitted []M
	decoder := json.NewDecoder(bytes.NewReader(after))
	decoder.UseNumber() // a float would round long IDs
	if err := decoder.Decode(&fitted); err != nil {
		return history, fmt.Errorf("decoding the compacted history: %w", err)
	}
	return fitted, nil
}

// FitRequest returns the conversation within limit tokens, as [RequestTokens] counts
// them. One that does not fit is compacted to a third of the room that its instructions
// and tools leave, so that compactions are rare and a provider's cache holds between
// them. Where turns are steadily long it may take less, but never at the cost of a rule.
// An explicit cfg.Budget or cfg.RetainTokens can take up to three quarters.
//
// What the model has yet to see is never shortened. If that leaves no room for a
// checkpoint, the error is a *[Refusal]. The checkpoint tells how to recall only if
// cfg names a tool for it.
func FitRequest(ctx context.Context, t *transcript.Transcript, limit int, cfg Config) (*Request, error) {
	count, err := counterOf(t, cfg)
	if err != nil {
		return nil, err
	}
	if limit < 1 {
		return nil, &ConfigError{"fit", fmt.Sprintf("%d is less than 1", limit)}
	}
	body := t.Body()
	size := bodyTokens(body, count)
	if size <= limit {
		return &Request{Body: body, Tokens: size}, nil
	}
	cfg.RecallTool = cfg.RecallTool && cfg.RecallName+cfg.RecallHint != ""

	f := fitting{t: t, cfg: cfg, count: count, limit: limit, size: size}
	least, err := f.split(0)
	if err != nil {
		return nil, err
	}
	if least.cut == 0 {
		return nil, &Refusal{BudgetTooSmall, fmt.Sprintf(
			"the request takes %d tokens of %d, and holds only instructions, tools and messages that the model has yet to see", size, limit)}
	}
	planned, err := f.chooseTail(least)
	if err != nil {
		return nil, err
	}
	request, err := f.compact(ctx, planned, f.budget(planned), f.leanBudget(planned))
	if lacksRoom(err) {
		// A compaction that must soon be repeated is better than none.
		request, err = f.compact(ctx, least, limit-least.fixed-least.tail, 0)
	}
	if lacksRoom(err) {
		return nil, &Refusal{BudgetTooSmall, fmt.Sprintf(
			"of %d tokens, instructions and tools take %d and the newest messages, which must stay whole, %d (%v)", limit, least.fixed, least.tail, err)}
	}
	return request, err
}

// lacksRoom reports whether err is a refusal that a longer span or a larger budget may avoid.
func lacksRoom(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Reason != Off && refusal.Reason != Uncertified
}

// A fitting divides a limit among what must stay, a recent tail and a checkpoint.
type fitting struct {
	t     *transcript.Transcript
	cfg   Config
	count tokens.Counter
	// size is that of the request as it came.
	limit, size int
}

// A split is a cut, and the tokens that it leaves beside a checkpoint: fixed for
// instructions and tools, and the tail. At a cut of 0 there is nothing to compact.
type split struct{ cut, fixed, tail int }

// split cuts before a tail with about retain tokens of text.
func (f *fitting) split(retain int) (split, error) {
	cut := cutAt(f.t, retain, f.count)
	if cut == 0 {
		return split{}, nil
	}
	body, err := f.t.Replace(cut, "", nil)
	if err != nil {
		return split{}, err
	}
	fixed := int(body.FixedTokens(f.count))
	return split{cut, fixed, bodyTokens(body, f.count) - fixed}, nil
}

// chooseTail returns the split whose tail takes a third of what a compaction leaves,
// or least if none is that short.
func (f *fitting) chooseTail(least split) (split, error) {
	room := f.limit - least.fixed
	most := min(f.cfg.retainTokens(), room/9)
	if f.cfg.RetainTokens != nil {
		most = min(*f.cfg.RetainTokens, room/2)
	}
	// A tail is more than its text: it has framing, pictures and reasoning.
	for retain := most; retain > 0 && least.tail < most; retain = retain * 3 / 4 {
		if s, err := f.split(retain); err != nil || s.cut > 0 && s.tail <= most {
			return s, err
		}
	}
	return least, nil
}

// budget returns the tokens for the checkpoint and its images. One long result does
// not squeeze it, since what a checkpoint drops is gone from later ones too.
func (f *fitting) budget(s split) int {
	const leastUseful = 600
	room := f.limit - s.fixed
	budget := max(room/3-s.tail, room*2/9, leastUseful)
	if f.cfg.Budget > 0 {
		budget = max(budget, room*3/4-s.tail)
	}
	return min(budget, room-s.tail)
}

// compact replaces the span of s by a checkpoint and images of at most budget tokens.
// If they take more than a lean budget, and that holds all that binds the agent, it is used instead.
func (f *fitting) compact(ctx context.Context, s split, budget, lean int) (*Request, error) {
	span, err := Prepare(ctx, f.t.Prefix(s.cut), f.within(s, budget))
	if err != nil {
		return nil, err
	}
	request, err := f.replace(ctx, span, s, budget)
	if err != nil || lean == 0 || request.Tokens <= s.fixed+s.tail+lean {
		return request, err
	}
	smaller, err := f.replace(ctx, span, s, lean)
	if err == nil && keepsWhatBinds(smaller.Text, request.Text) {
		return smaller, nil
	}
	return request, ctx.Err()
}

func (f *fitting) replace(ctx context.Context, span *Span, s split, budget int) (*Request, error) {
	result, err := span.Compact(ctx, f.within(s, budget))
	if err != nil {
		return nil, err
	}
	request, err := replaceSpan(f.t, s.cut, result, f.count)
	if err == nil && request.Tokens > f.limit {
		return nil, &Refusal{BudgetTooSmall, fmt.Sprintf("the request would take %d tokens", request.Tokens)}
	}
	return request, err
}

// within returns the settings for a checkpoint and images of at most budget tokens.
// The images get up to half.
func (f *fitting) within(s split, budget int) Config {
	const framing = 16 // tokens that the message gains by becoming a list of blocks
	cfg, images := f.cfg, 0
	for i := range f.t.Messages[:s.cut] {
		images += len(f.t.Messages[i].Images)
	}
	cfg.MaxRetainedImages = max(0, min(cfg.MaxRetainedImages, images, budget/2/transcript.ImageTokens))
	budget = max(1, budget-cfg.MaxRetainedImages*transcript.ImageTokens-framing)
	if cfg.Limit == 0 || budget < cfg.Limit {
		cfg.Limit = budget
	}
	return cfg
}
