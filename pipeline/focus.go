package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/pipeline/passages"
)

// focusOn returns atoms for the blocks, anywhere in the conversation, that bear most on a
// focus. Their loads outweigh those of the other atoms.
func focusOn(ctx context.Context, s *state.State, focus string) ([]atoms.Atom, error) {
	const weight, leastChance = 60, 0.001
	var blocks []passages.Block
	var found []atoms.Atom
	for passage := range s.Passages {
		p := &s.Passages[passage]
		if p.Speaker.IsFact() || p.Speaker == state.Todo {
			continue
		}
		speaker, first := rankedAs(p), len(blocks)
		split := text.Blocks
		if speaker == passages.Output || speaker == passages.Call {
			split = text.Lines
		}
		own := split(p.Text, text.Whole(p.Text))
		for i, b := range own {
			block := passages.Block{Text: b.Of(p.Text), Message: p.Seq, Speaker: speaker}
			a := atoms.Atom{Section: layout.Timeline(s, layout.Time(s, passage)), Spans: []state.Span{{Passage: passage, Range: b.Range}}}
			if b.Lead != text.None {
				lead := &found[first+b.Lead]
				block.Lead, a.Needs = i-b.Lead, slices.Concat(lead.Spans, lead.Needs[:min(len(lead.Needs), deepestLead)])
			}
			if b.Caveat != text.None && len(a.Needs) < deepestLead {
				a.Needs = append(a.Needs, state.Span{Passage: passage, Range: own[b.Caveat].Range})
			}
			blocks, found = append(blocks, block), append(found, a)
		}
	}
	chances, err := passages.Rank(ctx, blocks, focus)
	if errors.Is(err, passages.ErrNoMatch) {
		return nil, nil
	}
	var focused []atoms.Atom
	for i, chance := range chances {
		if chance >= leastChance && len(found[i].Needs) <= deepestLead {
			found[i].Load = weight * chance
			focused = append(focused, found[i])
		}
	}
	return focused, err
}

// deepestLead is the most blocks that may lead into one in focus. More do only far into an
// endless line.
const deepestLead = 6

func rankedAs(p *state.Passage) passages.Speaker {
	switch {
	case p.Speaker == state.User, p.Speaker == state.Command, p.Facts.Typed:
		return passages.User
	case p.Facts.ReplyTo > 0:
		return passages.Reply
	case p.Speaker == state.Assistant, p.Speaker == state.Summary, p.Speaker == state.Plan:
		return passages.Commentary
	case p.Speaker == state.Call:
		return passages.Call
	case p.Speaker == state.Host:
		return passages.Host
	}
	return passages.Output
}
