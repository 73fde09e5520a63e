package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/pipeline/passages"
)

// focusOn returns atoms for the blocks, anywhere in the conversation, that bear most on a
// focus. Their loads outweigh those of the other atoms.
func focusOn(ctx context.Context, s *state.State, focus string) ([]atoms.Atom, error) {
	const weight, leastChance = 60, 0.001
	split := make([][]text.Block, len(s.Passages))
	parallel.For(len(split), func(passage int) { split[passage] = blocksToRank(&s.Passages[passage]) })
	count := 0
	for _, own := range split {
		count += len(own)
	}
	blocks := make([]passages.Block, 0, count)
	for passage, own := range split {
		p := &s.Passages[passage]
		for i, b := range own {
			block := passages.Block{Text: b.Of(p.Text), Message: p.Seq, Speaker: rankedAs(p)}
			if b.Lead != text.None {
				block.Lead = i - b.Lead
			}
			blocks = append(blocks, block)
		}
	}
	chances, err := passages.Rank(ctx, blocks, focus)
	if errors.Is(err, passages.ErrNoMatch) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var focused []atoms.Atom
	for passage, own := range split {
		for i, chance := range chances[:len(own)] {
			if chance < leastChance {
				continue
			}
			if needs := needsOf(passage, own, i, 0); len(needs) <= deepestLead {
				section := layout.Timeline(s, layout.Time(s, passage))
				spans := []state.Span{{Passage: passage, Range: own[i].Range}}
				focused = append(focused, atoms.Atom{Section: section, Spans: spans, Needs: needs, Load: weight * chance})
			}
		}
		chances = chances[len(own):]
	}
	return focused, nil
}

func blocksToRank(p *state.Passage) []text.Block {
	switch speaker := rankedAs(p); {
	case p.Speaker.IsFact() || p.Speaker == state.Todo:
		return nil
	case speaker == passages.Output || speaker == passages.Call:
		return text.Lines(p.Text, text.Whole(p.Text))
	}
	return text.Blocks(p.Text, text.Whole(p.Text))
}

// needsOf returns the blocks that lead into block i of a passage, and their caveats and its own.
// It follows the leads no further than to show that they are too deep.
func needsOf(passage int, blocks []text.Block, i, depth int) []state.Span {
	var needs []state.Span
	b := &blocks[i]
	if b.Lead != text.None && depth <= deepestLead {
		needs = slices.Insert(needsOf(passage, blocks, b.Lead, depth+1), 0, state.Span{Passage: passage, Range: blocks[b.Lead].Range})
	}
	if b.Caveat != text.None && len(needs) < deepestLead {
		needs = append(needs, state.Span{Passage: passage, Range: blocks[b.Caveat].Range})
	}
	return needs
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
