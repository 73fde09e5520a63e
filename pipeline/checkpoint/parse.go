package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

// ErrNotFound reports text that holds no checkpoint.
var ErrNotFound = errors.New("no checkpoint: no line starts with " + transcript.CheckpointMarker)

// A SyntaxError reports a line of a checkpoint that cannot be read.
type SyntaxError struct {
	Line  int // from 1
	Cause string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// Parse reads the first checkpoint in text, which a host may have framed. It also returns
// the text after the checkpoint's end. One in format version 1 comes back in today's terms.
func Parse(text string) (doc *Document, rest string, err error) {
	doc, bounds, err := parse(text)
	return doc, text[bounds.end:], err
}

// bounds are the offsets of a checkpoint within a text.
type bounds struct{ start, end int }

func parse(text string) (*Document, bounds, error) {
	var doc *Document
	var b bounds
	var header string
	var body []line
	number, at := 0, 0
	for content := range strings.Lines(text) {
		number++
		start := at
		at += len(content)
		content = strings.TrimRight(content, "\r\n")
		switch before, _, marked := strings.Cut(content, transcript.CheckpointMarker); {
		case doc == nil && marked && (before == "" || strings.HasSuffix(before, ">")): // a host's tag may share the line
			var cause string
			b.start, header = start+len(before), content[len(before):]
			doc, cause = readHeader(header)
			if cause != "" {
				return nil, bounds{}, &SyntaxError{number, cause}
			}
		case doc == nil, strings.TrimSpace(content) == "":
		case strings.HasPrefix(content, endMarker):
			b.end = start + len(endMarker)
			if err := doc.read(header, body); err != nil {
				return nil, bounds{}, err
			}
			return doc, b, nil
		default:
			body = append(body, line{number, content})
		}
	}
	if doc != nil {
		return nil, bounds{}, &SyntaxError{number, "the checkpoint is cut off before " + endMarker}
	}
	return nil, bounds{}, ErrNotFound
}

type line struct {
	number int
	text   string
}

func readHeader(header string) (doc *Document, cause string) {
	fields := strings.Fields(strings.TrimPrefix(header, transcript.CheckpointMarker))
	if len(fields) < 2 || fields[len(fields)-1] != "-->" {
		return nil, "malformed header"
	}
	doc = &Document{Version: citation(fields[0])}
	if doc.Version < 1 || doc.Version > Version {
		return nil, fmt.Sprintf("format version %.8q is unknown; this release reads versions 1 to %d", fields[0], Version)
	}
	for i, field := range fields[1 : len(fields)-1] {
		switch key, value, _ := strings.Cut(field, "="); {
		case key == "span":
			doc.Last = citation(value)
		case key == "digest":
			doc.Digest = value
		case key == "rules" && doc.Version > 1:
			doc.Rules = citation(value)
		case key == "budget":
			doc.Budget = citation(value)
		case key == "tokenizer":
			doc.Tokenizer = value
		case key != "seal" || doc.Version > 1 && i != len(fields)-3:
			return nil, fmt.Sprintf("header field %.20q is unknown or out of place", key)
		}
	}
	if doc.Last == 0 || doc.Budget == 0 || doc.Digest == "" || !strings.Contains(header, sealKey) {
		return nil, "the header needs span, digest, budget and seal"
	}
	return doc, ""
}

// citation returns the positive number in text, or 0 if it is not one.
func citation(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 0 {
		return 0
	}
	return int(n)
}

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

// read fills in a document from the lines between its header and its end.
func (d *Document) read(header string, body []line) error {
	wanted := legend
	if d.Version == 1 {
		wanted = version1Legend
	}
	if len(body) == 0 || strings.TrimSpace(body[0].text) != wanted {
		return &SyntaxError{slices.Concat(body, []line{{number: 1}})[0].number, "the legend is missing or changed"}
	}
	closing := slices.IndexFunc(body, func(l line) bool { return strings.TrimSpace(l.text) == "## "+recallTitle })
	if closing < 0 {
		closing = len(body)
	}
	entries, err := readEntries(body[1:closing], d.Last)
	if err == nil && closing < len(body) {
		err = d.readClosing(body[closing+1:])
	}
	if err != nil {
		return err
	}
	sealed, rest, _ := strings.Cut(header, sealKey)
	stated := strings.Fields(rest)[0]
	if d.Version == 1 {
		d.Sealed = stated == version1Seal(d, entries)
		return d.readVersion1(entries)
	}
	var lines strings.Builder
	for _, l := range body {
		lines.WriteString(l.text + "\n")
	}
	d.Sealed = stated == seal(sealed, lines.String())
	for _, raw := range entries {
		if cause := d.add(raw); cause != "" {
			return &SyntaxError{raw.line, cause}
		}
	}
	return nil
}

// readClosing takes the counts of what is left out, and the hint on how to recall it.
func (d *Document) readClosing(lines []line) error {
	for i, l := range lines {
		counts, isCounts := strings.CutPrefix(strings.TrimSpace(l.text), leftOutOpening)
		switch {
		case isCounts && i == 0 && d.Version > 1 && readClauses(leftOutClauses, &d.LeftOut, counts):
		case d.Recall == "":
			d.Recall = l.text
		default:
			return &SyntaxError{l.number, "text after the recall hint"}
		}
	}
	return nil
}

func readEntries(lines []line, last int) ([]rawEntry, error) {
	var entries []rawEntry
	var quoted strings.Builder // of the last entry
	title, inEntry := "", false
	for _, l := range lines {
		switch {
		case strings.HasPrefix(l.text, "## "):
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
	if section >= layout.NumSections || last >= 0 && section < d.Entries[last].Section || d.Names.Names != nil {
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
	e := Entry{Item: state.Item{Seq: raw.seq, Speaker: state.Speaker(speaker), Tag: raw.tag, Text: raw.text}, Section: section, Pinned: raw.pinned, Note: raw.note}
	var understood bool
	e.Facts, understood = readFacts(e.Speaker, raw.facts)
	// Writing the head again shows whether every byte of it was understood.
	if !understood || e.head() != raw.head {
		return "the facts in parentheses are not in the checkpoint's words"
	}
	d.Entries = append(d.Entries, e)
	return ""
}
