package atoms

// mostAtoms bounds the size of the structure. Extractors work newest first, so
// what a huge span loses is its oldest prose; its rules and names remain.
const mostAtoms = 24_000

// proseBytes is how much of one long text is divided into blocks.
const proseBytes = 32 << 10

// A proseStyle says how to treat the blocks of one text.
type proseStyle struct {
	section    Section
	tier       Tier
	importance float64
	// literal keeps narration, repeats and bare headings.
	literal bool
	// adjust, unless nil, may change an atom, and returns a factor on its
	// importance. A factor of 0 drops it.
	adjust func(a *Atom, b block, cues cue) float64
}

// addProse adds an atom for each block of a passage, and returns their indices as
// a range.
func (x *extraction) addProse(passage int, style proseStyle) (first, end int) {
	first = len(x.Atoms)
	x.taken[passage] = true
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
		if !style.literal && (x.quoted[text] || leads && (b.shape == heading || len(text) < blockTokens*2 && announces(text))) {
			continue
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
	const shortNarration = 120 // bytes
	switch {
	case b.shape == code, literal && looksPasted(text):
		return 1 / x.w.Cue
	case literal:
		return 1
	case cues&cueFinding != 0:
		return x.w.Cue
	case cues&cueNarration != 0 && len(text) < shortNarration, b.lead == none && b.shape == paragraph && announces(text) && len(text) < shortNarration:
		return 0
	case cues&cueNarration != 0:
		return 1 / x.w.Cue
	}
	return 1
}
