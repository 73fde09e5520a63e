package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// A rawEntry is an entry as it is written, in any version.
type rawEntry struct {
	line int
	// title is that of its section, and head its start up to the colon.
	title, head string
	pinned      bool
	from, seq   int
	label, tag  string
	facts, text string
	note        string
}

// entry returns all of it but its facts.
func (raw *rawEntry) entry(speaker state.Speaker, section layout.Section) Entry {
	item := state.Item{Seq: raw.seq, Speaker: speaker, Tag: raw.tag, Text: raw.text}
	return Entry{Item: item, Section: section, Pinned: raw.pinned, Note: raw.note}
}

// readEntries reads the sections of a span that ends with message last.
func readEntries(lines []line, last int) ([]rawEntry, error) {
	var entries []rawEntry
	var quoted strings.Builder // of the last entry
	title, inEntry := "", false
	for i, l := range lines {
		switch {
		case strings.HasPrefix(l.text, "## "):
			if i+1 == len(lines) || strings.HasPrefix(lines[i+1].text, "## ") {
				return nil, &SyntaxError{l.number, "a heading without entries"}
			}
			title, inEntry = strings.TrimSpace(l.text[len("## "):]), false
		case inEntry && l.text[0] == '>':
			quoted.WriteString("\n" + strings.TrimPrefix(l.text[1:], " "))
			entries[len(entries)-1].text = quoted.String()
		case inEntry && strings.HasPrefix(l.text, noteLabel):
			entries[len(entries)-1].note, inEntry = l.text[len(noteLabel):], false
		default:
			entry, ok := readEntry(l.text)
			if !ok || title == "" {
				return nil, &SyntaxError{l.number, "not an entry of the form: - [number] speaker (facts): quote"}
			}
			if entry.seq > last || entry.from > entry.seq {
				return nil, &SyntaxError{l.number, "the citation lies outside the span"}
			}
			entry.line, entry.title = l.number, title
			entries, inEntry = append(entries, entry), true
			quoted = strings.Builder{}
			quoted.WriteString(entry.text)
		}
	}
	return entries, nil
}

func readEntry(content string) (e rawEntry, ok bool) {
	if !strings.HasPrefix(content, "- ") && !strings.HasPrefix(content, "* ") {
		return e, false
	}
	e.pinned = content[0] == '*'
	rest := content[len("- "):]
	if cited, isCited := strings.CutPrefix(rest, "["); isCited {
		cited, rest, _ = strings.Cut(cited, "] ")
		from, to, isRange := strings.Cut(cited, "-")
		e.seq = citation(from)
		if isRange {
			e.from, e.seq = e.seq, citation(to)
		}
	}
	label := rest[:max(0, strings.IndexAny(rest, ":("))]
	rest = rest[len(label):]
	if inside, hasFacts := strings.CutPrefix(rest, "("); hasFacts {
		e.facts, rest, _ = strings.Cut(inside, ")")
	}
	e.label, e.tag, _ = strings.Cut(strings.TrimSuffix(label, " "), " ")
	rest, ok = strings.CutPrefix(rest, ":")
	e.head, e.text = content[:len(content)-len(rest)], strings.TrimPrefix(rest, " ")
	return e, ok
}

// add appends an entry of the current format, and returns what is wrong with it.
func (d *Document) add(raw rawEntry) (cause string) {
	section := layout.Section(slices.Index(sectionTitles[:], raw.title))
	last := len(d.Entries) - 1
	isLate := last >= 0 && section < d.Entries[last].Section || d.Names.Names != nil
	if section >= layout.NumSections || isLate {
		return fmt.Sprintf("section %.40q is unknown or out of order", raw.title)
	}
	if section == layout.Names {
		d.Names = NameList{raw.from, raw.seq, strings.Fields(raw.text)}
		if raw.head != fmt.Sprintf("- [%d-%d] %s:", raw.from, raw.seq, namesLabel) || raw.note != "" {
			return "not a list of the form: - [from-to] names: name name"
		}
		return ""
	}
	speaker := slices.Index(speakerLabels[:], raw.label)
	if speaker < 0 || raw.seq == 0 {
		return fmt.Sprintf("speaker %.20q is unknown, or has no citation", raw.label)
	}
	e := raw.entry(state.Speaker(speaker), section)
	var understood bool
	e.Facts, understood = readFacts(e.Speaker, raw.facts)
	// Writing the head again shows whether every byte of it was understood.
	if !understood || e.head() != raw.head {
		return "the facts in parentheses are not in the checkpoint's words"
	}
	d.Entries = append(d.Entries, e)
	return ""
}
