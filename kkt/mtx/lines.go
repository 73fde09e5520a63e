package mtx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine = 16 << 20
	// maxFields is more than any line needs, but one of plain numbers.
	maxFields = 6
)

// lines reads a text file as lines of fields.
type lines struct {
	name    string
	source  *io.LimitedReader
	scanner *bufio.Scanner // of runs of whole lines
	rest    []byte         // of the current run
	number  int
	line    []byte
	fields  [][]byte // the first few of the line
}

func newLines(r io.Reader, name string) (*lines, error) {
	source := &io.LimitedReader{N: MaxBytes + 1}
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			source.N = 0 // as if all that is allowed had been read
		}
	}
	buffered := bufio.NewReaderSize(r, 64<<10)
	source.R = buffered
	magic, err := buffered.Peek(2)
	if string(magic) == "\x1f\x8b" {
		source.R, err = gzip.NewReader(buffered)
	} else if errors.Is(err, io.EOF) {
		err = nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	scanner := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, 64<<10), maxLine)
	l := &lines{name: name, source: source, scanner: scanner}
	scanner.Split(l.split)
	return l, nil
}

// split takes all the whole lines in data. One that a failed read has cut short is not whole.
func (l *lines) split(data []byte, atEOF bool) (advance int, run []byte, err error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end == 0 && len(data) > 0 {
		end = bytes.LastIndexByte(data[:len(data)-1], '\r') + 1 // the last may be half of a pair
	}
	if atEOF && l.scanner.Err() == nil {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// more reports whether rest holds a line, and reads on if need be.
func (l *lines) more() bool {
	if len(l.rest) == 0 && l.scanner.Scan() && l.source.N > 0 {
		l.rest = l.scanner.Bytes()
	}
	return len(l.rest) > 0
}

// next moves to the next line that is not blank, and reports whether there is one. A line
// ends with a line feed, a carriage return, or both.
func (l *lines) next() bool {
	for l.more() {
		end := slices.IndexFunc(l.rest, func(c byte) bool { return c == '\n' || c == '\r' })
		if end < 0 {
			end = len(l.rest)
		}
		l.line, l.fields = l.rest[:end], l.fields[:0]
		l.rest = bytes.TrimPrefix(bytes.TrimPrefix(l.rest[end:], []byte("\r")), []byte("\n"))
		l.number++
		for field := range bytes.FieldsSeq(l.line) {
			if l.fields = append(l.fields, field); len(l.fields) == maxFields {
				break
			}
		}
		if len(l.fields) > 0 {
			return true
		}
	}
	return false
}

// nextData is next without the comments.
func (l *lines) nextData() bool {
	for l.next() {
		if !l.isComment() {
			return true
		}
	}
	return false
}

func (l *lines) isComment() bool { return l.fields[0][0] == '%' || l.fields[0][0] == '#' }

// err returns what stopped next, if it was not the end of the file.
func (l *lines) err() error {
	switch err := l.scanner.Err(); {
	case l.source.N == 0:
		return l.errorf("the file is past the limit of %d MiB", MaxBytes>>20)
	case errors.Is(err, bufio.ErrTooLong):
		return &SyntaxError{l.name, l.number + 1, fmt.Sprintf("the line is past the limit of %d MiB", maxLine>>20)}
	case err != nil:
		return fmt.Errorf("%s: %w", l.name, err)
	}
	return nil
}

// missing returns the error for a file that ended too soon.
func (l *lines) missing(what string) error {
	if err := l.err(); err != nil {
		return err
	}
	return l.errorf("the file ends without %s", what)
}

func (l *lines) errorf(format string, args ...any) error {
	return &SyntaxError{l.name, max(l.number, 1), fmt.Sprintf(format, args...)}
}

// show quotes a piece of the file for a message, if it is short or numeric. Anything else
// could be a secret, in a file that was given by mistake.
func show(text []byte) string {
	const short, numeric = 14, 60
	if len(text) <= short || len(text) <= numeric && len(bytes.Trim(text, "0123456789+-.,;eE \t")) == 0 {
		return strconv.Quote(string(text))
	}
	return fmt.Sprintf("a text of %d bytes", len(text))
}

// expect checks that the line has the given number of fields, which are described.
func (l *lines) expect(count int, description string) error {
	if len(l.fields) != count {
		return l.errorf("expected %s, found %s", description, show(l.line))
	}
	return nil
}

// integer parses a field as a whole number from low to high.
func (l *lines) integer(field int, what string, low, high int) (int, error) {
	v, err := strconv.Atoi(string(l.fields[field]))
	if err != nil || v < low || v > high {
		return 0, l.errorf("%s is %s, not a whole number from %d to %d", what, show(l.fields[field]), low, high)
	}
	return v, nil
}

// float refuses the underscores that Go allows between digits.
func (l *lines) float(field []byte) (float64, error) {
	v, err := strconv.ParseFloat(string(field), 64)
	if err != nil || notFinite(v) || slices.Contains(field, '_') {
		return 0, l.errorf("%s is not a finite number such as -1.5e3", show(field))
	}
	return v, nil
}
