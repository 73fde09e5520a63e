package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
		before, _, marked := strings.Cut(content, transcript.CheckpointMarker)
		isHeader := marked && (before == "" || strings.HasSuffix(before, ">")) // a host's tag may share the line
		switch {
		case doc == nil && isHeader:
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
	seen := map[string]bool{}
	for i, field := range fields[1 : len(fields)-1] {
		key, value, _ := strings.Cut(field, "=")
		switch {
		case seen[key]:
			return nil, fmt.Sprintf("header field %.20q is repeated", key)
		case key == "span":
			doc.Last = citation(value)
		case key == "digest":
			doc.Digest = value
		case key == "rules" && doc.Version > 1 && strings.Trim(value, "0123456789") == "":
			doc.Rules = citation(value)
		case key == "budget":
			doc.Budget = citation(value)
		case key == "tokenizer":
			doc.Tokenizer = value
		case key != "seal" || doc.Version > 1 && i != len(fields)-3:
			return nil, fmt.Sprintf("header field %.20q is unknown or out of place", key)
		}
		seen[key] = true
	}
	if min(doc.Last, doc.Budget, len(doc.Digest)) == 0 || !strings.Contains(header, sealKey) {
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
	first := 1
	if open, ok := strings.CutPrefix(strings.TrimSpace(body[min(1, len(body)-1)].text), unfinishedOpening); ok && d.Version > 1 {
		first++
		if !readClauses(unfinishedClauses, &d.Unfinished, open) {
			return &SyntaxError{body[1].number, "what is open is not in the checkpoint's words"}
		}
	}
	entries, err := readEntries(body[first:closing], d.Last)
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
	lines := make([]string, len(body))
	for i, l := range body {
		lines[i] = l.text
	}
	d.Sealed = stated == seal(sealed, strings.Join(lines, "\n"))
	d.Entries = slices.Grow(d.Entries, len(entries))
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
		case isCounts && i == 0 && d.Version > 1:
			if !readClauses(leftOutClauses, &d.LeftOut, counts) {
				return &SyntaxError{l.number, "the counts are not in the checkpoint's words"}
			}
		case d.Recall == "":
			d.Recall = l.text
		default:
			return &SyntaxError{l.number, "text after the recall hint"}
		}
	}
	return nil
}
