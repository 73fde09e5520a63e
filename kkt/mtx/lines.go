package mtx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLine = 16 << 20

// lines reads a text file as lines of fields.
type lines struct {
	name    string
	source  *io.LimitedReader
	scanner *bufio.Scanner
	number  int
	fields  [][]byte // of the current line
}

func newLines(r io.Reader, name string) *lines {
	source := &io.LimitedReader{R: r, N: MaxBytes + 1}
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			source.N = 0 // as if all that is allowed had been read
		}
	}
	scanner := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(make([]byte, 64<<10), maxLine)
	scanner.Split(splitLines)
	return &lines{name: name, source: source, scanner: scanner}
}

// splitLines is bufio.ScanLines, but a carriage return alone also ends a line.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for i, c := range data {
		if c == '\n' {
			break
		}
		if c == '\r' && i+1 < len(data) && data[i+1] != '\n' {
			return i + 1, data[:i], nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

// next moves to the next line that is not blank, and reports whether there is one.
func (l *lines) next() bool {
	for l.scanner.Scan() && l.source.N > 0 {
		l.number++
		l.fields = l.fields[:0]
		for field := range bytes.FieldsSeq(l.scanner.Bytes()) {
			l.fields = append(l.fields, field)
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

// expect checks that the line has the given number of fields, which are described.
func (l *lines) expect(count int, description string) error {
	if len(l.fields) != count {
		return l.errorf("expected %s, found %.60q", description, l.scanner.Bytes())
	}
	return nil
}

// integer parses a field as a whole number from low to high.
func (l *lines) integer(field int, what string, low, high int) (int, error) {
	v, err := strconv.Atoi(string(l.fields[field]))
	if err != nil || v < low || v > high {
		return 0, l.errorf("%s is %.40q, not a whole number from %d to %d", what, l.fields[field], low, high)
	}
	return v, nil
}

func (l *lines) float(field int) (float64, error) {
	v, err := strconv.ParseFloat(string(l.fields[field]), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0, l.errorf("%.40q is not a finite number such as -1.5e3", l.fields[field])
	}
	return v, nil
}
