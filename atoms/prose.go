package atoms

import (
	"math"
	"strings"
)

// mostAtoms bounds the size of the structure. Extractors work newest first, so
// what a huge span loses is its oldest prose; its rules and names remain.
const mostAtoms = 16_000

// proseBytes is how much of one long text is divided into blocks.
const proseBytes = 32 << 10

// A proseStyle says how to treat the blocks of one text.
type proseStyle struct {
	section    Section
	tier       Tier
	importance float64
	// literal keeps narration and repeats, and outline keeps headings without their items.
	literal, outline bool
	// adjust, unless nil, may change an atom, and returns a factor on its
	// importance. A factor of 0 drops it.
	adjust func(a *Atom, b block, cues cue) float64
}

// addProse adds an atom for each block of a passage, and returns their indices as
// a range.
func (x *extraction) addProse(passage int, style proseStyle) (first, end int) {
	first = len(x.Atoms)
	x.taken[passage] = true
	const usual = 2 << 10 // bytes
	style.importance *= math.Pow(max(1, float64(len(x.Passages[passage].Text))/usual), -x.w.Dilution)
	for _, window := range x.windows(passage, proseBytes) {
		x.addBlocks(passage, splitBlocks(x.Passages[passage].Text, window.Start, window.End), style)
	}
	return first, len(x.Atoms)
}

func (x *extraction) addBlocks(passage int, blocks []block, style proseStyle) {
	previous := none
	firstUnder := map[int]int{} // a lead's block to its own atom, or else its first item's
	for i, b := range blocks {
		span := Span{passage, b.start, b.end}
		text := x.Text(span)
		leads := i+1 < len(blocks) && blocks[i+1].lead == i
		if !style.literal && !leads && b.shape == paragraph && x.Passages[passage].Speaker == Assistant {
			text = withoutNarration(text)
			span.End = span.Start + len(text)
		}
		bareLead := leads && (b.shape == heading || len(text) < blockTokens*2 && announces(text))
		if text == "" || !style.literal && x.quoted[text] || bareLead && !style.outline && readCues(text, nil)&cueRule == 0 {
			continue
		}
		if leads && blocks[i+1].end-b.end <= 4*blockTokens { // an announcement is no use alone
			span.End = blocks[i+1].end
		}
		a, cues := x.draft(style.section, style.tier, span)
		factor := x.cueFactor(text, b, cues, style.literal)
		if style.adjust != nil {
			factor *= style.adjust(&a, b, cues)
		}
		if factor == 0 {
			continue
		}
		if b.lead != none {
			a.Context = []Span{{passage, blocks[b.lead].start, blocks[b.lead].end}}
		}
		x.quoted[text] = true
		added := x.add(a, style.importance*factor)
		x.link(NeighbourSprings, previous, added)
		if head, ok := firstUnder[b.lead]; ok {
			x.link(HeadingSprings, head, added)
		} else if b.lead != none {
			firstUnder[b.lead] = added
		}
		if leads {
			firstUnder[i] = added
		}
		previous = added
	}
}

// cueFactor scales the importance of a block by what its wording suggests.
func (x *extraction) cueFactor(text string, b block, cues cue, literal bool) float64 {
	switch {
	case b.shape == code:
		return 1 / x.w.Cue
	case literal && looksPasted(text), literal && x.quoted[text] && len(text) > blockTokens, !literal && cues&cueIdle != 0:
		return 1 / x.w.Cue / x.w.Cue
	case !literal && cues&(cueFinding|cueRule) != 0:
		return x.w.Cue
	case !literal && b.shape == listItem && isDigit(text[0]): // people refer to these by number
		return math.Sqrt(x.w.Cue)
	}
	return 1
}

// withoutNarration returns a paragraph without the sentences at its end that announce
// the next small action. It is empty if all that remains is an interjection.
func withoutNarration(text string) string {
	const interjection = 40 // bytes, as in "Good, I have the full picture."
	kept := text
	if !announces(text) && (readCues(text, nil)|firstWordCues(text))&(cueNarration|cueNow) == 0 {
		return text
	}
	ends := append([]int{0}, sentenceEnds(text)...)
	for i := len(ends) - 2; i >= 0; i-- {
		sentence := text[ends[i]:ends[i+1]]
		cues := readCues(sentence, nil)
		narrates := cues&cueNarration != 0 || firstWordCues(sentence)&cueNow != 0 || announces(sentence)
		if !narrates || cues&cueReason != 0 {
			break
		}
		kept = strings.TrimSpace(text[:ends[i]])
	}
	if kept != text && len(kept) < interjection && readCues(kept, nil)&(cueFinding|cueSuccess) == 0 {
		return ""
	}
	return kept
}
