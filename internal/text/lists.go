package text

import "strings"

// closeItems ends the items that a line with some indentation lies outside of. An item that
// ends in a colon and holds nothing leads the rest of its list.
func (p *proseSplitter) closeItems(indent int) {
	for len(p.items) > 0 && p.items[len(p.items)-1].indent >= indent {
		item := p.items[len(p.items)-1].block
		p.items = p.items[:len(p.items)-1]
		if item == None || item != p.last() || !p.blocks[item].Introduces {
			continue
		}
		if len(p.items) == 0 {
			p.intro = item
		} else {
			p.items[len(p.items)-1].block = item
		}
	}
}

// readItem adds an item of a list, and returns the block that leads into what it holds.
func (p *proseSplitter) readItem(r Range, lead int) int {
	if lead != None && lead == p.last() && p.cuesAt(lead).has(pointsAhead) {
		p.blocks[lead].Introduces = true
	}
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
	if p.blocks[p.last()].Introduces {
		return p.last()
	}
	return first
}

// readTable adds the rows of a table, each led by its header.
func (p *proseSplitter) readTable(header Range, end, lead int) int {
	at := header.End
	if divider := lineAt(p.s, at, end); isDivider(strings.TrimSpace(divider.Of(p.s))) {
		at = divider.End
	}
	first := p.add(Range{header.Start, at}, Row, lead)
	if first != None {
		lead = first
	}
	if first != None && at > header.End {
		p.blocks[first].Shape, p.blocks[first].Introduces = Heading, true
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
func (p *proseSplitter) readCode(fence Range, end, lead int) int {
	run := fence
	for closed := false; !closed; {
		line := lineAt(p.s, run.End, end)
		closed = line.End == end || isFence(strings.TrimSpace(line.Of(p.s)))
		if !closed && run.Len() >= usualBlock && !Negations.Closes(strings.TrimSpace(run.Of(p.s))) {
			if p.add(run, Code, lead) != None {
				lead = p.last()
			}
			run.Start = line.Start
		}
		run.End = line.End
	}
	p.add(run, Code, lead)
	return run.End
}
