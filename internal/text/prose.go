package text

import "strings"

// Blocks splits Markdown prose. It looks only at how each line starts, which is all
// that a cut needs.
func Blocks(s string, r Range) []Block { return BlocksAtEnds(s, r, r.Len(), 0) }

// BlocksAtEnds is [Blocks] for the [Ends] of r. A warning between them that leads into
// the second is a block too.
func BlocksAtEnds(s string, r Range, head, tail int) []Block {
	ends := Ends(s, r, head, tail)
	p := proseSplitter{blockList: newBlockList(s, ends), intro: None}
	p.readAll(ends[0])
	if len(ends) > 1 {
		p.skip(Range{ends[0].End, ends[1].Start})
		p.readAll(ends[1])
	}
	p.findCaveats()
	return p.blocks
}

type proseSplitter struct {
	blockList
	// cues has those of each block, as far as they have been asked for.
	cues []cues
	// scopes are the open headings and the warnings that serve as such, outermost first.
	scopes []scope
	// intro leads into the next list, table or code.
	intro int
	// items are the open items of a nested list, outermost first.
	items []openItem
}

// A scope is a block that leads all that follows, up to a heading of its depth or less.
type scope struct{ depth, block int }

// labelDepth is the depth of a warning such as "Not done:", which the next such line ends.
const labelDepth = boldDepth + 1

type openItem struct{ indent, block int }

func (p *proseSplitter) readAll(r Range) {
	for at := r.Start; at < r.End; {
		at = p.read(lineAt(p.s, at, r.End), r.End)
	}
}

// skip passes over a range, but for its last heading or lead-in if that is a warning.
func (p *proseSplitter) skip(gap Range) {
	p.intro, p.items = None, nil
	for line := range linesBackward(p.s, gap) {
		content := strings.TrimSpace(line.Of(p.s))
		isTitle := isHeading(content)
		mayLead := isTitle || endsInColon(content) || strings.Contains(content, "following")
		if mayLead && cuesOf(content).has(warns) {
			p.readAll(line)
			break
		}
		if isTitle {
			p.closeScopes(headingDepth(content))
		}
		if mayLead {
			p.closeScopes(labelDepth)
			break
		}
	}
	// What is left of a section whose heading is no warning may belong to any other.
	if n := len(p.scopes); n > 0 && !p.cuesAt(p.scopes[n-1].block).has(warns) {
		p.scopes = p.scopes[:n-1]
	}
	if p.intro == None {
		p.intro = p.scope()
	}
}

// read takes the construct that starts at a line, and returns the offset after it.
func (p *proseSplitter) read(line Range, end int) int {
	content := strings.TrimSpace(line.Of(p.s))
	if content == "" || isDivider(content) {
		return line.End
	}
	indent := indentation(line.Of(p.s))
	if !isFence(content) {
		p.closeItems(indent)
	}
	lead := p.intro
	if len(p.items) > 0 {
		lead = p.items[len(p.items)-1].block
	}
	switch {
	case isFence(content):
		return p.readCode(line, end, lead)
	case isHeading(content):
		p.readHeading(line, headingDepth(content))
		return line.End
	case content[0] == '|':
		return p.readTable(line, end, lead)
	}
	next := lineAt(p.s, line.End, end)
	for next.Len() > 0 && !endsParagraph(strings.TrimSpace(next.Of(p.s))) {
		next = lineAt(p.s, next.End, end)
	}
	paragraph := Range{line.Start, next.Start}
	switch {
	case isItem(content):
		p.items = append(p.items, openItem{indent, p.readItem(paragraph, lead)})
	case paragraph == line && line.Len() <= longestLabel && isDivider(strings.TrimSpace(next.Of(p.s))):
		p.readHeading(line, boldDepth) // underlined, or the header of a table without borders
	default:
		p.readParagraph(paragraph, lead)
	}
	return paragraph.End
}

// cuesAt returns the cues of a block. Code and the rows of tables have none.
func (p *proseSplitter) cuesAt(block int) cues {
	for i := len(p.cues); i <= block; i++ {
		var found cues
		if shape := p.blocks[i].Shape; shape != Code && shape != Row {
			found = cuesOf(p.text(i))
		}
		p.cues = append(p.cues, found)
	}
	return p.cues[block]
}

// scope returns the block of the innermost scope, or None.
func (p *proseSplitter) scope() int {
	if len(p.scopes) == 0 {
		return None
	}
	return p.scopes[len(p.scopes)-1].block
}

func (p *proseSplitter) closeScopes(depth int) {
	for len(p.scopes) > 0 && p.scopes[len(p.scopes)-1].depth >= depth {
		p.scopes = p.scopes[:len(p.scopes)-1]
	}
}

// readHeading adds a heading. Those above it lead it only if they are warnings.
func (p *proseSplitter) readHeading(line Range, depth int) {
	if last := p.last(); last != None && last == p.scope() && p.cuesAt(last).has(warns) {
		// A warning with nothing under it yet is about the headings that follow.
		warning := &p.scopes[len(p.scopes)-1]
		warning.depth = min(warning.depth, depth-1)
	}
	p.closeScopes(depth)
	lead := None
	for _, above := range p.scopes {
		if p.cuesAt(above.block).has(warns) {
			lead = above.block
		}
	}
	if first := p.add(line, Heading, lead); first != None {
		p.blocks[p.last()].Introduces = true
		p.scopes, p.intro, p.items = append(p.scopes, scope{depth, first}), first, nil
	}
}

// references open a sentence that means nothing without the one before.
var references = NewVocabulary("it it's this that that's they those these so then")

func (p *proseSplitter) readParagraph(r Range, lead int) {
	before, inList := p.last(), len(p.items) > 0
	if !inList && before != p.scope() && endsInColon(r.Trim(p.s).Of(p.s)) {
		p.closeScopes(labelDepth)
	}
	hasTitle := !inList && opensWithTitle(r.Of(p.s))
	if above := p.scope(); hasTitle && above != None && above != before && !p.cuesAt(above).has(warns) {
		p.closeScopes(boldDepth)
	}
	if !inList {
		lead = p.scope()
	}
	if before != None && p.blocks[before].Introduces {
		lead = before
	}
	for _, sentence := range Sentences(p.s, r) {
		previous, own := p.last(), lead
		if previous > before && (references.Opens(sentence.Of(p.s)) || p.cuesAt(previous).has(pointsAhead) || setsTopic(p.text(previous))) {
			own = previous
		}
		if first := p.add(sentence, Sentence, own); first != None && p.warnsOfRest(first) {
			lead = first
			p.openWarning(first)
		}
	}
	if last := p.last(); !inList && last > before {
		p.intro = last
		p.leadByWarning(before+1, last)
		if hasTitle && last > before+1 && p.blocks[last].Lead <= before {
			p.blocks[last].Lead = before + 1
		}
	}
}

// opensWithTitle reports whether a paragraph starts with a title in bold, which is that of a list after it too.
func opensWithTitle(paragraph string) bool {
	rest, isBold := strings.CutPrefix(paragraph, "**")
	return isBold && ContainsAny(Head(rest, longestLabel), ".**", ":**", "**:", "**.")
}

// setsTopic reports whether a sentence is a short question, which the next one answers or is limited to.
func setsTopic(sentence string) bool {
	return len(sentence) <= longestLabel && Asks(sentence)
}

// warnsOfRest reports whether a sentence casts doubt on what comes after it: by pointing there, or as a label.
func (p *proseSplitter) warnsOfRest(block int) bool {
	const fewWords = 24 // bytes
	found, content := p.cuesAt(block), p.text(block)
	if !found.has(warns) {
		return false
	}
	if found.has(pointsAhead) || Negations.Closes(content) {
		return true
	}
	label, _, _ := strings.Cut(content, "\n")
	if endsInColon(label) {
		return cuesOf(lastSentence(label)).has(warns)
	}
	if start := p.blocks[block].Start; start > 0 && p.s[start-1] != '\n' {
		return false
	}
	isSentence := strings.ContainsAny(label, ".!?。！？") && !strings.HasSuffix(label, "**")
	return len(label) <= fewWords || len(label) <= longestLabel && !isSentence
}

// openWarning makes a sentence a scope. One that points ahead also covers the subsections that follow.
func (p *proseSplitter) openWarning(block int) {
	const mostScopes = 8
	depth := labelDepth
	if p.cuesAt(block).has(pointsAhead) {
		depth = 0
		if n := len(p.scopes); n > 0 {
			depth = p.scopes[n-1].depth
		}
	}
	p.scopes = append(p.scopes[:min(len(p.scopes), mostScopes)], scope{depth, block})
}

// leadByWarning lets the last sentence of a paragraph, which may lead into a list, bring an earlier
// one that doubts the list, as in "I ran none of these. Here they are, in order:".
func (p *proseSplitter) leadByWarning(first, last int) {
	for i := last - 1; i >= first && i > p.blocks[last].Lead; i-- {
		if found := p.cuesAt(i); found.has(doubts) && found.has(pointsBack|quantifies) {
			p.blocks[last].Lead = i
			return
		}
	}
}
