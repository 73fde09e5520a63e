package text

import "strings"

// Lines splits a program's output into its lines. A line is led by the nearest one above
// that ends in a colon, such as "Would remove:", unless a blank line or an outdent
// parts them. A line that ends in a negation stays with the next.
func Lines(s string, r Range) []Block {
	p := splitter{s: s}
	lead, leadIndent, indented := None, 0, false
	for at := r.Start; at < r.End; {
		line := lineAt(s, at, r.End)
		for line.End < r.End && Negations.Closes(strings.TrimSuffix(line.Of(s), "\n")) {
			line.End = lineAt(s, line.End, r.End).End
		}
		at = line.End
		content, indent := strings.TrimSpace(line.Of(s)), indentation(line.Of(s))
		if content == "" || isDivider(content) {
			if lead != len(p.blocks)-1 && !indented {
				lead = None
			}
			continue
		}
		if indented && indent <= leadIndent {
			lead = None
		}
		indented = lead != None && indent > leadIndent
		parts := []Range{line}
		if line.Len() > longestBlock {
			parts = Sentences(s, line)
		}
		for _, part := range parts {
			p.add(part, Code, lead)
		}
		if last := len(p.blocks) - 1; last >= 0 && strings.HasSuffix(content, ":") {
			p.blocks[last].Introduces = true
			lead, leadIndent, indented = last, indent, false
		}
	}
	return p.blocks
}

// Ends returns r if it has at most head+tail bytes, and otherwise its start and its end.
// The end begins with a line, at a paragraph if there is one, and is left out if it
// holds no line break.
func Ends(s string, r Range, head, tail int) []Range {
	if r.Len() <= head+tail {
		return []Range{r}
	}
	ends := []Range{r.Clip(s, head)}
	window := Range{r.End - tail, r.End}
	for _, opening := range []string{"\n\n", "\n"} {
		at := strings.Index(window.Of(s), opening)
		if at >= 0 && (at < tail/2 || opening == "\n") && !Negations.Closes(s[:window.Start+at]) {
			return append(ends, Range{window.Start + at + len(opening), r.End})
		}
	}
	return ends
}
