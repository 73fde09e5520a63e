package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/structural-compression/continuum/pipeline/passages"
	"github.com/structural-compression/continuum/transcript"
)

// Blocks returns the archive as the ranker sees it, for measuring and fitting.
// The caller must not change the blocks.
func (a *Archive) Blocks() ([]passages.Block, *passages.Conversation, error) {
	r, err := a.ranking()
	return r.blocks, r.conversation, err
}

// Excerpts returns the blocks with the best chances that fit in maxChars characters,
// as a question's answer shows them. There is a chance for each of [Archive.Blocks].
func (a *Archive) Excerpts(chances []float64, maxChars int) (string, error) {
	r, err := a.ranking()
	if err == nil && len(chances) != len(r.blocks) {
		err = fmt.Errorf("%d chances for %d blocks", len(chances), len(r.blocks))
	}
	if err != nil {
		return "", err
	}
	return a.excerpts(r, chances, maxChars), nil
}

// answer returns the passages of messages that best answer q's question.
func (a *Archive) answer(ctx context.Context, messages []transcript.Message, q Query) (Page, error) {
	build := a.ranking
	if len(messages) < len(a.messages) {
		build = func() (*ranking, error) { return a.newRanking(messages) }
	}
	r, err := build()
	if err != nil {
		return Page{}, err
	}
	chances, err := r.conversation.Rank(ctx, r.conversation.Ask(q.Question), passages.DefaultWeights())
	if errors.Is(err, passages.ErrNoMatch) {
		return noMatch(messages), nil
	}
	if err != nil {
		return Page{}, err
	}
	return Page{Text: a.excerpts(r, chances, cmp.Or(q.MaxChars, DefaultQuestionChars))}, nil
}
