package text

import "strings"

// A Block is a sentence or a few lines, which can be quoted together with its lead.
type Block struct {
	Range
	Shape Shape
	// Lead is the index of the earlier block that introduces this one, or [None].
	// Without it the block may mean something else: an item of "Not done:" is one.
	Lead int
	// Introduces reports that the block is incomplete without the next, as a heading is.
	Introduces bool
}

// A Shape is the form that a block has.
type Shape uint8

// The shapes.
const (
	Sentence Shape = iota
	Heading
	Item // of a list
	Row  // of a table
	Code
)

// The sizes of blocks, in bytes.
const (
	usualBlock   = 120
	longestBlock = 480
)

// Blocks splits Markdown prose. It looks only at how each line starts, which is all
// that a cut needs.
func Blocks(s string, r Range) []Block {
	p := splitter{s: s, heading: None, intro: None}
	for at := r.Start; at < r.End; {
		at = p.read(lineAt(s, at, r.End), r.End)
	}
	return p.blocks
}

type splitter struct {
	s      string
	blocks []Block
	// heading is the latest heading, and intro what leads into the next list, table or code.
	heading, intro int
	// items are the open items of a nested list, outermost first.
	items []openItem
}

type openItem struct{ indent, block int }

// read takes the construct that starts at a line, and returns the offset after it.
func (p *splitter) read(line Range, end int) int {
	content := strings.TrimSpace(line.Of(p.s))
	indent := indentation(line.Of(p.s))
	if content == "" || isDivider(content) {
		return line.End
	}
	for len(p.items) > 0 && p.items[len(p.items)-1].indent >= indent && !isFence(content) {
		p.items = p.items[:len(p.items)-1]
	}
	lead := p.intro
	if len(p.items) > 0 {
		lead = p.items[len(p.items)-1].block
	}
	switch {
	case isFence(content):
		return p.readCode(line, end, lead)
	case isHeading(content):
		p.readHeading(line)
		return line.End
	case content[0] == '|':
		return p.readTable(line, end, lead)
	}
	paragraph := Range{line.Start, p.paragraphEnd(line.End, end)}
	if isItem(content) {
		p.items = append(p.items, openItem{indent, p.readItem(paragraph, lead)})
	} else {
		p.readParagraph(paragraph, lead)
	}
	return paragraph.End
}

// paragraphEnd returns the start of the first line from an offset on that is not plain text.
func (p *splitter) paragraphEnd(at, end int) int {
	for at < end {
		line := lineAt(p.s, at, end)
		content := strings.TrimSpace(line.Of(p.s))
		if content == "" || content[0] == '|' || isFence(content) || isDivider(content) || isHeading(content) || isItem(content) {
			break
		}
		at = line.End
	}
	return at
}

// warnings are the words of a heading under which nothing can be taken at face value.
var warnings = NewVocabulary("rejected abandoned discarded deferred skipped alternatives avoid forbidden out_of todo remaining pending")

func (p *splitter) readHeading(line Range) {
	lead := None
	depth := headingDepth(line.Of(p.s))
	for above := p.heading; above != None; above = p.blocks[above].Lead {
		title := p.blocks[above].Of(p.s)
		if headingDepth(title) < depth && (Negations.In(title) || warnings.In(title)) {
			lead = above
			break
		}
	}
	if first := p.add(line, Heading, lead); first != None {
		p.blocks[len(p.blocks)-1].Introduces = true
		p.heading, p.intro, p.items = first, first, nil
	}
}

// references open a sentence that means nothing without the one before.
var references = NewVocabulary("it it's this that that's they those these so then")

func (p *splitter) readParagraph(r Range, lead int) {
	last := len(p.blocks) - 1
	if len(p.items) == 0 {
		lead = p.heading
	}
	if last >= 0 && p.blocks[last].Introduces {
		lead = last
	}
	for i, sentence := range Sentences(p.s, r) {
		before := len(p.blocks) - 1
		if i > 0 && before > last && (references.Opens(sentence.Of(p.s)) || pointsAhead.In(p.blocks[before].Of(p.s))) {
			p.add(sentence, Sentence, before)
		} else {
			p.add(sentence, Sentence, lead)
		}
	}
	if len(p.items) == 0 && len(p.blocks)-1 > last {
		p.intro = len(p.blocks) - 1
	}
}

// pointsAhead are the words with which a sentence speaks of what comes after it.
var pointsAhead = NewVocabulary("following follows below 以下 如下 下列")

// readItem adds an item of a list, and returns the block that leads into what it holds.
func (p *splitter) readItem(r Range, lead int) int {
	parts := []Range{r}
	if r.Len() > 2*usualBlock {
		parts = Sentences(p.s, r)
	}
	first := p.add(parts[0], Item, lead)
	if first == None {
		return lead
	}
	for _, part := range parts[1:] {
		p.add(part, Item, first)
	}
	if last := len(p.blocks) - 1; p.blocks[last].Introduces {
		return last
	}
	return first
}

func (p *splitter) readTable(header Range, end, lead int) int {
	at := header.End
	if divider := lineAt(p.s, at, end); isDivider(strings.TrimSpace(divider.Of(p.s))) {
		at = divider.End
		if first := p.add(Range{header.Start, at}, Heading, lead); first != None {
			p.blocks[first].Introduces = true
			lead = first
		}
	} else {
		p.add(header, Row, lead)
	}
	for at < end {
		row := lineAt(p.s, at, end)
		if !strings.HasPrefix(strings.TrimSpace(row.Of(p.s)), "|") {
			break
		}
		p.add(row, Row, lead)
		at = row.End
	}
	return at
}

// readCode adds a fenced block in runs of lines. Each leads into the next, since code with holes misleads.
func (p *splitter) readCode(fence Range, end, lead int) int {
	run := fence
	for closed := false; !closed; {
		line := lineAt(p.s, run.End, end)
		closed = line.End == end || isFence(strings.TrimSpace(line.Of(p.s)))
		if !closed && run.Len() >= usualBlock && !Negations.Closes(strings.TrimSpace(run.Of(p.s))) {
			if p.add(run, Code, lead) != None {
				lead = len(p.blocks) - 1
			}
			run.Start = line.Start
		}
		run.End = line.End
	}
	p.add(run, Code, lead)
	return run.End
}

// add appends r, and returns the index of its first block or None. An overlong range
// becomes several, each led by the one before, so that only its end can be cut off.
func (p *splitter) add(r Range, shape Shape, lead int) (first int) {
	first = None
	for r = r.Trim(p.s); r.Len() > 0; r = r.Trim(p.s) {
		part := r.Clip(p.s, longestBlock)
		if part.Len() == 0 { // an endless word
			break
		}
		content := strings.TrimRight(part.Of(p.s), "*_")
		introduces := shape != Code && (strings.HasSuffix(content, ":") || strings.HasSuffix(content, "："))
		p.blocks = append(p.blocks, Block{part, shape, lead, introduces})
		lead, r.Start = len(p.blocks)-1, part.End
		if first == None {
			first = lead
		}
	}
	return first
}

// lineAt returns the line that starts at an offset, with its break.
func lineAt(s string, at, end int) Range {
	if n := strings.IndexByte(s[at:end], '\n'); n >= 0 {
		return Range{at, at + n + 1}
	}
	return Range{at, end}
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isFence(line string) bool { return HasAnyPrefix(line, "```", "~~~") }

// isDivider reports whether a line is a rule, with at most a word of ornament on it.
func isDivider(line string) bool {
	const longestOrnament = 16 // bytes
	rest := strings.Trim(line, "-=*_|: ─`")
	return len(line) >= 3 && !isFence(line) && (rest == "" || len(rest) <= longestOrnament && strings.HasPrefix(rest, "★"))
}

// isHeading reports whether a line is a heading, or a few words in bold that serve as one.
func isHeading(line string) bool {
	const longestBold = 60
	if title := strings.TrimLeft(line, "#"); title != line {
		return strings.HasPrefix(title, " ")
	}
	inside, bold := strings.CutPrefix(strings.TrimSuffix(line, ":"), "**")
	return bold && len(line) <= longestBold && strings.Index(inside, "**") == len(inside)-len("**") && !strings.HasSuffix(inside, ".**")
}

// headingDepth is the level of a heading; bold text lies below all others.
func headingDepth(title string) int {
	const belowAll = 7
	if depth := len(title) - len(strings.TrimLeft(title, "#")); depth > 0 {
		return depth
	}
	return belowAll
}

func isItem(line string) bool {
	const mostDigits = 3
	rest := strings.TrimLeft(line, "0123456789")
	if digits := len(line) - len(rest); digits > 0 {
		return digits <= mostDigits && HasAnyPrefix(rest, ". ", ") ", "、")
	}
	return HasAnyPrefix(line, "- ", "* ", "+ ", "• ")
}
