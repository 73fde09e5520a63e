package checkpoint

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms"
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

// Parse reads the first checkpoint in text, which a host may have framed. It also
// returns the text after the checkpoint's end.
func Parse(text string) (doc *Document, rest string, err error) {
	p := parser{section: atoms.NumSections}
	for number, at := 1, 0; at < len(text); number++ {
		line, _, _ := strings.Cut(text[at:], "\n")
		if p.doc != nil && strings.HasPrefix(line, endMarker) {
			p.endEntry()
			return p.doc, text[at+len(endMarker):], nil
		}
		if cause := p.read(strings.TrimSuffix(line, "\r")); cause != "" {
			return nil, "", &SyntaxError{number, cause}
		}
		if at += len(line) + 1; at >= len(text) && p.doc != nil {
			return nil, "", &SyntaxError{number, "the checkpoint is cut off before " + endMarker}
		}
	}
	return nil, "", ErrNotFound
}

type parser struct {
	doc       *Document // nil until the header
	sawLegend bool
	section   atoms.Section // NumSections before the first
	inRecall  bool
	// lines are those of the entry being read.
	lines []string
}

// read takes one line, and returns what is wrong with it.
func (p *parser) read(line string) (cause string) {
	switch {
	case p.doc == nil:
		// A host may put its opening tag on the same line.
		if before, header, ok := strings.Cut(line, transcript.CheckpointMarker); ok && (before == "" || strings.HasSuffix(before, ">")) {
			return p.readHeader(header)
		}
	case strings.TrimSpace(line) == "":
	case !p.sawLegend:
		if p.sawLegend = line == legend; !p.sawLegend {
			return "the legend is missing or changed"
		}
	case p.inRecall && p.doc.Recall == "":
		p.doc.Recall = line
	case p.inRecall:
		return "text after the recall hint"
	case strings.HasPrefix(line, "## "):
		return p.readHeading(line[len("## "):])
	case line[0] == '>' && len(p.lines) > 0:
		p.lines = append(p.lines, strings.TrimPrefix(line[1:], " "))
	case p.section == atoms.NumSections:
		return "text before the first section"
	default:
		return p.readEntry(line)
	}
	return ""
}

func (p *parser) readHeader(header string) string {
	fields := strings.Fields(header)
	if len(fields) < 2 || fields[len(fields)-1] != "-->" {
		return "malformed header"
	}
	if fields[0] != strconv.Itoa(Version) {
		return fmt.Sprintf("format version %.8q is unknown; this release reads version %d", fields[0], Version)
	}
	p.doc = &Document{}
	for _, field := range fields[1 : len(fields)-1] {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "span":
			p.doc.Last = citation(value)
		case "digest":
			p.doc.Digest = value
		case "seal":
			p.doc.seal = value
		case "budget":
			p.doc.Budget, _ = strconv.Atoi(value)
		case "tokenizer":
			p.doc.Tokenizer = value
		default:
			return fmt.Sprintf("unknown header field %.20q", key)
		}
	}
	if p.doc.Last == 0 || p.doc.Budget <= 0 || p.doc.Digest == "" || p.doc.seal == "" {
		return "the header needs span, digest, seal and budget"
	}
	return ""
}

// citation returns the message number in text, or 0 if it is not one.
func citation(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 0 {
		return 0
	}
	return int(n)
}

func (p *parser) readHeading(title string) string {
	p.endEntry()
	if p.inRecall = title == recallTitle; p.inRecall {
		return ""
	}
	for section := range atoms.NumSections {
		if section.String() == title && (p.section == atoms.NumSections || section > p.section) {
			p.section = section
			return ""
		}
	}
	return fmt.Sprintf("section %.40q is unknown or out of order", title)
}

func (p *parser) readEntry(line string) string {
	p.endEntry()
	e := atoms.Entry{Section: p.section, Pinned: line[0] == '*'}
	rest := line[min(2, len(line)):]
	if cited, ok := strings.CutPrefix(rest, "["); ok {
		cited, rest, _ = strings.Cut(cited, "] ")
		from, to, isRange := strings.Cut(cited, "-")
		if e.Seq = citation(from); isRange {
			e.From, e.Seq = e.Seq, citation(to)
		}
	}
	label := rest[:max(0, strings.IndexAny(rest, ":("))]
	if note, ok := strings.CutPrefix(rest[len(label):], "("); ok {
		e.Note, _, _ = strings.Cut(note, ")")
	}
	label, e.Tag, _ = strings.Cut(strings.TrimSuffix(label, " "), " ")
	var known bool
	e.Speaker, known = atoms.SpeakerOf(label)
	// Writing the head again shows whether every byte of it was understood.
	text, ok := strings.CutPrefix(line, entryHead(&e))
	if !known || !ok {
		return "not an entry of the form: - [number] speaker (facts): quote"
	}
	if (e.Seq == 0) != (e.Speaker == atoms.Remark) || e.Seq > p.doc.Last || e.From > e.Seq {
		return "the citation lies outside the span"
	}
	p.doc.Entries = append(p.doc.Entries, e)
	p.lines = append(p.lines, strings.TrimPrefix(text, " "))
	return ""
}

func (p *parser) endEntry() {
	if len(p.lines) > 0 {
		p.doc.Entries[len(p.doc.Entries)-1].Text = strings.Join(p.lines, "\n")
		p.lines = p.lines[:0]
	}
}
