package text

import "strings"

// A reach is how much of the text before it a sentence takes back.
type reach uint8

const (
	nothing    reach = iota
	neighbour        // the sentence, paragraph, list or code just before it
	everything       // all that is above it
)

// findCaveats gives each block the later one that takes it back.
func (p *proseSplitter) findCaveats() {
	swept := 0 // the blocks before it have a caveat
	for i := 1; i < len(p.blocks); i++ {
		if !p.cuesAt(i).has(doubts) || p.blocks[i].Introduces {
			continue
		}
		switch p.reachOf(i) {
		case everything:
			p.qualify(swept, i)
			swept = i
		case neighbour:
			p.qualify(p.neighbourOf(i), i)
		case nothing:
		}
	}
}

// reachOf returns what a block with a doubt in it takes back.
func (p *proseSplitter) reachOf(block int) reach {
	const remark = 40 // bytes
	b, content := &p.blocks[block], p.text(block)
	if b.Shape != Item || !isItem(content) {
		// A short sentence has been joined to the one before, and only reaches past that if it sweeps.
		if p.cuesAt(block).has(pointsAbove|quantifies) && reachOfSentence(lastSentence(content)) == everything {
			return everything
		}
		return max(reachOfSentence(content), p.reachOfRest(block))
	}
	if _, after, more := strings.Cut(content, "\n"); more && reachOfSentence(lastSentence(after)) != nothing {
		return everything // a line that follows a list without a blank one
	}
	own := reachOfSentence(content)
	if own == everything && p.cuesAt(block).has(pointsAbove|pointsBack) {
		return everything
	}
	if isNested := b.Lead != None && p.blocks[b.Lead].Shape == Item; isNested && (own != nothing || len(content) <= remark) {
		p.qualify(b.Lead, block)
	}
	return nothing
}

// reachOfRest returns neighbour for the end of an overlong sentence. One of very many blocks
// may lose its end, or nothing of it could be quoted.
func (p *proseSplitter) reachOfRest(block int) reach {
	before := &p.blocks[block-1]
	isRest := p.blocks[block].Lead == block-1 && before.Len() > longestBlock/2 && !endsSentence(p.s, before.End)
	if isRest && (block == 1 || before.Lead != block-2 || endsSentence(p.s, p.blocks[block-2].End)) {
		return neighbour
	}
	return nothing
}

// reachOfSentence tells by a sentence's opening what it takes back.
func reachOfSentence(sentence string) reach {
	const subject, clause = 40, 100 // bytes
	found := cuesOf(Head(sentence, clause))
	switch {
	case !found.has(doubts) || found.has(pointsAhead):
		return nothing
	case found.has(pointsAbove), found.has(quantifies) && (found.has(pointsBack) || len(sentence) <= subject):
		return everything
	case len(sentence) <= clause && cuesOf(Head(sentence, subject)).has(pointsBack):
		return neighbour
	case reversals.Opens(sentence), len(sentence) <= subject:
		return neighbour
	}
	return nothing
}

// neighbourOf returns the first block of what stands just before a sentence: a list, a table or
// code, or else the paragraph before if it opens one, or else one sentence.
func (p *proseSplitter) neighbourOf(block int) int {
	first := block - 1
	if p.blocks[block].Shape != Sentence {
		for first > 0 && !isItem(p.text(first)) && p.blocks[first].Shape == Item {
			first--
		}
		return first
	}
	if first > 0 && !p.opensParagraph(block) && p.isListed(first-1) { // as the second sentence after a list
		first--
	}
	switch {
	case p.isListed(first):
		for first > 0 && p.isListed(first-1) {
			first--
		}
	case p.opensParagraph(block):
		for first > 0 && !p.opensParagraph(first) {
			first--
		}
	}
	return first
}

func (p *proseSplitter) isListed(block int) bool {
	return p.blocks[block].Shape != Sentence && p.blocks[block].Shape != Heading
}

func (p *proseSplitter) opensParagraph(block int) bool {
	before := &p.blocks[block-1]
	return before.Shape != Sentence || strings.Count(p.s[before.End:p.blocks[block].Start], "\n") > 1
}

// lastSentence returns what follows the last stop, dash or line break within a trimmed text.
func lastSentence(s string) string {
	start := 0
	for _, stop := range [...]string{". ", "\n", "; ", " — ", "。"} {
		if at := strings.LastIndex(s[:max(0, len(s)-1)], stop); at >= 0 {
			start = max(start, at+len(stop))
		}
	}
	return s[start:]
}
