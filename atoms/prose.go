package atoms

import (
	"math"
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// proseReach is how many bytes at each end of a text are split into blocks.
const proseReach = 16 << 10

// proseOf returns an atom for each block of a span of Markdown, or of its two ends.
func proseOf(s *state.State, span state.Span, kind Kind, section layout.Section, head, tail int) []Atom {
	source := s.Passages[span.Passage].Text
	return numbered(appendBlocks(nil, span.Passage, text.BlocksAtEnds(source, span.Range, head, tail), kind, section))
}

// documentOf is proseOf for the document that a step has read.
func documentOf(s *state.State, step *state.Step, kind Kind, head, tail int) []Atom {
	blocks := text.BlocksOfListing(s.Passages[step.Result].Text, step.Output, head, tail)
	return numbered(appendBlocks(nil, step.Result, blocks, kind, layout.Timeline(s, s.Passages[step.Call].Seq)))
}

// prose is proseOf for a whole passage.
func prose(s *state.State, passage int, kind Kind, section layout.Section) []Atom {
	return proseOf(s, s.Whole(passage), kind, section, proseReach, proseReach)
}

// appendBlocks appends an atom for each block. One that leads into the next is shown only
// with something that it leads into.
func appendBlocks(atoms []Atom, passage int, blocks []text.Block, kind Kind, section layout.Section) []Atom {
	atoms = slices.Grow(atoms, len(blocks))
	spans := make([]state.Span, len(blocks))
	for i, b := range blocks {
		spans[i] = state.Span{Passage: passage, Range: b.Range}
		a := Atom{Kind: kind, Section: section, Spans: spans[i : i+1 : i+1], Dependent: b.Introduces && i+1 < len(blocks)}
		if b.Lead != text.None {
			a.Needs = spans[b.Lead : b.Lead+1 : b.Lead+1]
		}
		if b.Caveat != text.None {
			a.Needs = append(a.Needs, state.Span{Passage: passage, Range: blocks[b.Caveat].Range})
		}
		if b.Introduces && b.Shape == text.Sentence && i+1 < len(blocks) && isSnippet(&blocks[i+1]) {
			a.Needs = append(a.Needs, state.Span{Passage: passage, Range: blocks[i+1].Range})
		}
		a.Features.flag(isHeading, b.Shape == text.Heading)
		a.Features.flag(isItem, b.Shape == text.Item)
		a.Features.flag(isRow, b.Shape == text.Row)
		a.Features.flag(isCode, b.Shape == text.Code)
		atoms = append(atoms, a)
	}
	return atoms
}

// isSnippet reports whether a block is a line or two of code, without which its lead-in says nothing.
func isSnippet(b *text.Block) bool {
	const longest = 200 // bytes
	return b.Shape == text.Code && b.Len() <= longest
}

// numbered gives each of the atoms of one text its place there.
func numbered(atoms []Atom) []Atom {
	for i := range atoms {
		f := &atoms[i].Features
		f[position], f[siblings] = float32(math.Log1p(float64(i))), float32(math.Log(float64(len(atoms))))
		f.flag(isLast, i == len(atoms)-1)
	}
	return atoms
}

// opening returns how many of the atoms of one text it takes to fill least bytes, and to
// end on a statement. It takes no more than most bytes, but always the first.
func opening(atoms []Atom, least, most int) int {
	size, complete := 0, min(1, len(atoms))
	for i := range atoms {
		size += atoms[i].Spans[0].Len()
		if size > most && complete > 0 && !atoms[complete-1].Dependent {
			break
		}
		if !atoms[i].Dependent {
			complete = i + 1
			if size >= least {
				break
			}
		}
	}
	return complete
}

// inTier puts atoms in a tier, unless they are in a later one.
func inTier(atoms []Atom, tier Tier) {
	for i := range atoms {
		atoms[i].Tier = max(atoms[i].Tier, tier)
	}
}

// pinEnds pins the atoms in the first head bytes of one text, and in its last tail bytes.
// Those further in give way first.
func pinEnds(atoms []Atom, pin Pin, head, tail int) {
	first := opening(atoms, head, head)
	for i := range atoms[:first] {
		atoms[i] = atoms[i].pinned(pin)
	}
	for i := len(atoms) - 1; i >= first && tail > 0 && !atoms[i].Features.has(isCode); i-- {
		if !atoms[i].Dependent && !atoms[i].Spare {
			atoms[i] = atoms[i].pinned(pin)
		}
		tail -= atoms[i].Spans[0].Len()
	}
}
