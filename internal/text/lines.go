package text

import (
	"slices"
	"strings"
)

// Lines splits a program's output into its lines. A line is led by the nearest one above
// that ends in a colon, such as "Would remove:", or that is a title with a warning, unless a
// blank line or an outdent parts them. A line that ends in a negation stays with the next.
// A banner such as "dry run" among the first or the last lines goes with all the others.
func Lines(s string, r Range) []Block { return LinesAtEnds(s, r, r.Len(), 0) }

// LinesAtEnds is [Lines] for the [Ends] of r. A warning between them that leads into the
// second is a block too, and so is a closing banner.
func LinesAtEnds(s string, r Range, head, tail int) []Block {
	ends := Ends(s, r, head, tail)
	p := lineSplitter{blockList: newBlockList(s, ends), banner: None}
	p.readAll(ends[0])
	if len(ends) > 1 {
		p.skip(Range{ends[0].End, ends[1].Start}, lineAt(s, ends[1].Start, r.End))
		p.readAll(ends[1])
	}
	p.closeWithBanner(r)
	return p.blocks
}

// bannerLines is how many lines at each end of an output may hold a banner.
const bannerLines = 3

type lineSplitter struct {
	blockList
	// leads are the lines that lead into the next, outermost first.
	leads []leadLine
	// banner leads every line that nothing else does.
	banner int
}

type leadLine struct {
	block, indent int
	// nests reports that the lines under it are indented, and warns that it is a warning.
	nests, warns bool
}

func (p *lineSplitter) readAll(r Range) {
	for at := r.Start; at < r.End; {
		line := lineAt(p.s, at, r.End)
		for line.End < r.End && Negations.Closes(strings.TrimSuffix(line.Of(p.s), "\n")) {
			line.End = lineAt(p.s, line.End, r.End).End
		}
		p.read(line, lineAt(p.s, line.End, r.End).Of(p.s))
		at = line.End
	}
}

// skip passes over a range, but for a warning that leads into the line after it.
func (p *lineSplitter) skip(gap, next Range) {
	indent := indentation(next.Of(p.s))
	below := next
	for line := range linesBackward(p.s, gap) {
		content := strings.TrimSpace(line.Of(p.s))
		switch own := indentation(line.Of(p.s)); {
		case content == "" && indent == 0:
			p.leads = nil
			return
		case content == "" || own > indent:
		case own < indent || endsInColon(content) || isTitle(content):
			p.leads = nil
			if len(content) <= longestBlock && cuesOf(content).has(warns) {
				p.read(line, below.Of(p.s))
				return
			}
			if own == 0 {
				return
			}
			indent = own
		}
		below = line
	}
	if len(p.leads) > 0 && !p.leads[0].warns {
		p.leads = nil
	}
}

// read adds a line, which next follows.
func (p *lineSplitter) read(line Range, next string) {
	content, indent := strings.TrimSpace(line.Of(p.s)), indentation(line.Of(p.s))
	if content == "" || isDivider(content) {
		if n := len(p.leads); n > 0 && p.leads[n-1].block != p.last() && !p.leads[n-1].nests {
			p.leads = p.leads[:n-1]
		}
		return
	}
	hasColon := strings.HasSuffix(content, ":") || strings.HasSuffix(content, "：")
	lead := p.leadOf(indent, hasColon || isTitle(content))
	if lead != None && areOfTwoTasks(p.text(lead), content) && !cuesOf(p.text(lead)).has(warns) {
		lead = p.banner
	}
	if before := p.last(); before != None && p.blocks[before].End+1 == line.Start && wrapsNegation(p.text(before), content) {
		lead = before
	}
	first := len(p.blocks)
	if line.Len() <= longestBlock {
		p.add(line, Code, lead)
	} else {
		for _, sentence := range Sentences(p.s, line) {
			p.add(sentence, Code, lead)
		}
	}
	if p.last() < first {
		return
	}
	if first < bannerLines && p.banner == None && isBanner(content) {
		p.banner = first
	}
	mayLead := hasColon || len(content) <= longestLabel && (isTitle(content) || heads(next, indent))
	if !mayLead {
		return
	}
	if isWarning := cuesOf(content).has(warns); hasColon || isWarning {
		p.blocks[p.last()].Introduces = hasColon
		p.leads = append(p.leads, leadLine{block: p.last(), indent: indent, warns: isWarning})
	}
}

// leadOf closes the leads that a line lies outside of, and returns the block that leads it. A line
// that opens a part of its own is led only by a warning, or by what it directly belongs to.
func (p *lineSplitter) leadOf(indent int, opens bool) int {
	for n := len(p.leads); n > 0; n = len(p.leads) {
		top := &p.leads[n-1]
		isEmpty := top.block == p.last()
		isOutside := indent < top.indent || indent == top.indent && (top.nests || opens && !isEmpty)
		if isOutside {
			p.leads = p.leads[:n-1]
			continue
		}
		top.nests = top.nests || isEmpty && indent > top.indent
		break
	}
	for _, lead := range slices.Backward(p.leads) {
		if lead.warns || !opens || lead.block == p.last() {
			return lead.block
		}
	}
	return p.banner
}

// closeWithBanner makes a banner among the last lines of r the caveat of all before it.
func (p *lineSplitter) closeWithBanner(r Range) {
	seen := 0
	for line := range linesBackward(p.s, r.Trim(p.s)) {
		line = line.Trim(p.s)
		if seen++; seen > bannerLines || len(p.blocks) == 0 {
			return
		}
		if !isBanner(line.Of(p.s)) {
			continue
		}
		if line.Start >= p.blocks[p.last()].End {
			p.add(line, Code, None)
		}
		banner := p.last()
		for banner > 0 && p.blocks[banner].Start > line.Start {
			banner--
		}
		p.qualify(0, banner)
		return
	}
}

// isBanner reports whether a line says that a whole run had no effect.
func isBanner(line string) bool {
	if len(line) > usualBlock {
		return false
	}
	found := cuesOf(line)
	return found.has(simulates) || found.has(doubts) && found.has(pointsAbove|pointsAhead|quantifies) && !endsInColon(line)
}

// areOfTwoTasks reports whether a runner has labelled two lines differently, as with "[lint]" and "[test]".
func areOfTwoTasks(a, b string) bool {
	if a[0] != '[' || b[0] != '[' {
		return false
	}
	label, _, isLabelled := strings.Cut(a, "] ")
	return isLabelled && !strings.ContainsAny(label, "0123456789") && isLower(a[1]) && !strings.HasPrefix(b, label)
}

// isTitle reports whether a line is set off as a title, as "=== skipped ===" and "## Skipped" are.
func isTitle(line string) bool {
	return !isWordByte(line[0]) && len(line) <= longestLabel && HasAnyPrefix(line, "==", "## ", "### ", "*** ")
}

// heads reports whether the next line makes a title of one with some indentation: it lies further in, or underlines it.
func heads(next string, indent int) bool {
	return indentation(next) > indent || HasAnyPrefix(next, "----", "====")
}

// wrapsNegation reports whether a line continues a sentence of the line before that has a negation.
func wrapsNegation(before, line string) bool {
	const wrapped = 30 // bytes
	if last := before[len(before)-1]; len(before) < wrapped || !isLower(last) && last != ',' {
		return false
	}
	isProse := isLower(line[0]) && strings.Count(before, " ") >= len(before)/10 && !strings.Contains(before, ":")
	return (isProse || connectives.Closes(before)) && cuesOf(before).has(negates)
}
