// Package baseline holds the simple ways to shorten a conversation that a
// compactor has to beat. They spend no tokens on citations or headings, and
// leave out system prompts, which outlive a compaction.
package baseline

import (
	"context"
	"math/rand/v2"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/pipeline/passages"
	"github.com/structural-compression/continuum/transcript"
)

// passageBytes is the most that a ranked passage holds, about 100 tokens.
const passageBytes = 400

// A Method returns at most budget estimated tokens of a span.
type Method func(ctx context.Context, s *Span, budget int) (string, error)

// Span is a conversation prepared for any number of methods and budgets. It is
// safe for concurrent use.
type Span struct {
	whole, masked string
	passages      []string
	index         func() *passages.Index
	relevance     func() []float64
}

// Prepare returns the span of all of t.
func Prepare(t *transcript.Transcript) *Span {
	var whole, masked []string
	var request, answer string
	s := new(Span)
	for _, m := range t.Messages {
		body := retention.Body(m)
		switch m.Kind {
		case transcript.System:
			continue
		case transcript.Request:
			request = body
		case transcript.Assistant:
			answer = body
		}
		whole = append(whole, body)
		if m.Kind != transcript.Result {
			masked = append(masked, body)
		}
		s.passages = appendPassages(s.passages, body)
	}
	s.whole, s.masked = strings.Join(whole, "\n"), strings.Join(masked, "\n")
	s.index = sync.OnceValue(func() *passages.Index { return passages.NewIndex(s.passages) })
	s.relevance = sync.OnceValue(func() []float64 {
		scores := s.index().BM25(request + "\n" + answer)
		for i := range scores {
			scores[i] += 1e-9 * float64(i+1) // the newest fill what the matches leave
		}
		return scores
	})
	return s
}

// Newest keeps the end of the conversation.
func Newest(_ context.Context, s *Span, budget int) (string, error) {
	return ending(s.whole, budget), nil
}

// Masked keeps the end of the conversation without its tool output.
func Masked(_ context.Context, s *Span, budget int) (string, error) {
	return ending(s.masked, budget), nil
}

// BM25 keeps the passages that best match the last request and assistant turn.
func BM25(ctx context.Context, s *Span, budget int) (string, error) {
	return s.top(ctx, s.relevance(), budget)
}

// Random keeps passages drawn at random, the same ones on every run.
func Random(ctx context.Context, s *Span, budget int) (string, error) {
	random := rand.New(rand.NewPCG(uint64(len(s.whole)), 0))
	scores := make([]float64, len(s.passages))
	for i := range scores {
		scores[i] = 1 - random.Float64()
	}
	return s.top(ctx, scores, budget)
}

func (s *Span) top(ctx context.Context, scores []float64, budget int) (string, error) {
	kept, err := s.index().Top(ctx, scores, float64(budget))
	var text strings.Builder
	for _, i := range kept {
		text.WriteString(s.passages[i])
	}
	return text.String(), err
}

// ending returns the longest end of text that fits the budget.
func ending(text string, budget int) string {
	from := func(i int) string {
		for i < len(text) && !utf8.RuneStart(text[i]) {
			i++
		}
		return text[i:]
	}
	return from(sort.Search(len(text), func(i int) bool { return tokens.Floor(from(i)) <= float64(budget) }))
}

// appendPassages splits a message, at a line's end if it can and else at a
// space, into passages that each end with a newline.
func appendPassages(list []string, text string) []string {
	for text != "" {
		end := len(text)
		if end > passageBytes {
			window := strings.ToValidUTF8(text[:passageBytes], "")
			if end = strings.LastIndexByte(window, '\n'); end <= 0 {
				end = strings.LastIndexByte(window, ' ')
			}
			if end <= 0 {
				end = max(len(window), 1)
			}
		}
		list = append(list, text[:end]+"\n")
		text = strings.TrimSpace(text[end:])
	}
	return list
}
