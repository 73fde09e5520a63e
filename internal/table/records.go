package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// records reads the rows of delimited text. It skips empty rows and # comments.
type records struct {
	File
	reader *csv.Reader
	row    int      // the line that the cells are from
	cells  []string // trimmed, and without empty ones at the end
	ahead  []record // rows that were read early
	err    error
	lines  int // a generous guess at their number, or 0

	decimalMark byte // the first that was met, or 0
	commas      int  // numbers with a decimal comma
	thousands   int  // those of them that have three digits after it
}

type record struct {
	row   int
	cells []string
}

// newRecords returns a reader that stands on the first row, past any titles.
func newRecords(f File, text *bufio.Reader) (*records, error) {
	sample, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.IndexByte(sample, 0) >= 0 {
		return nil, errors.New("this is not text; save it as CSV in UTF-8")
	}
	r := &records{File: f, reader: csv.NewReader(text)}
	if bytes.IndexByte(sample, '\n') < 0 { // as a spreadsheet saves "CSV (Macintosh)"
		sample = bytes.Map(returnToNewline, sample)
		r.reader = csv.NewReader(transform.NewReader(text, runes.Map(returnToNewline)))
	}
	r.lines = int(1.1 * float64(f.Size) * float64(bytes.Count(sample, []byte("\n"))) / float64(len(sample)+1))
	r.reader.Comma = delimiterOf(sample)
	r.reader.TrimLeadingSpace = r.reader.Comma != '\t'
	r.reader.FieldsPerRecord = -1
	r.reader.ReuseRecord = true
	const mostTitles = 8
	for len(r.ahead) < mostTitles && r.read() {
		r.ahead = append(r.ahead, record{r.row, append([]string(nil), r.cells...)})
	}
	for len(r.ahead) > 1 && isTitle(r.ahead[0].cells, r.ahead[len(r.ahead)-1].cells) {
		if title := r.ahead[0].cells[0]; !strings.HasPrefix(title, "sep=") {
			f.warnf("row %d is skipped as a title", r.ahead[0].row)
		}
		r.ahead = r.ahead[1:]
	}
	if !r.next() {
		return nil, cmp.Or(r.err, errEmpty)
	}
	return r, nil
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func isTitle(cells, later []string) bool {
	return len(cells) == 1 && len(later) > 1 && !isNumber(cells[0])
}

// delimiterOf returns the first of tab, semicolon, bar and comma that half of the first
// lines have outside quotes, or else a space.
func delimiterOf(sample []byte) rune {
	const enoughLines, delimiters = 50, "\t;|,"
	var counts [len(delimiters)]int
	lines := 0
	for line := range bytes.Lines(sample) {
		if line = bytes.Trim(line, " \r\n"); len(line) == 0 || line[0] == '#' {
			continue
		}
		var unquoted []byte
		for p, part := range bytes.Split(line, []byte{'"'}) {
			if p%2 == 0 {
				unquoted = append(unquoted, part...)
			}
		}
		for d := range counts {
			counts[d] += min(bytes.Count(unquoted, []byte{delimiters[d]}), 1)
		}
		if lines++; lines == enoughLines {
			break
		}
	}
	for d, count := range counts {
		if count > 0 && 2*count >= lines {
			return rune(delimiters[d])
		}
	}
	return ' '
}

// next moves to the next row, and reports whether there is one.
func (r *records) next() bool {
	if len(r.ahead) == 0 {
		return r.read()
	}
	r.row, r.cells, r.ahead = r.ahead[0].row, r.ahead[0].cells, r.ahead[1:]
	return true
}

// following returns the row after the first, or nil.
func (r *records) following() []string {
	if len(r.ahead) == 0 {
		return nil
	}
	return r.ahead[0].cells
}

func (r *records) read() bool {
	for r.err == nil {
		cells, err := r.reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if len(cells) > 0 && isComment(cells[0]) {
			continue
		}
		if r.err = err; err != nil {
			break
		}
		for c, cell := range cells {
			cells[c] = strings.TrimSpace(cell)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			r.row, _ = r.reader.FieldPos(0)
			r.cells = cells
			return true
		}
	}
	return false
}

// isComment reports whether a row's first cell starts a comment. An id such as #12 does not.
func isComment(cell string) bool { return cell == "#" || strings.HasPrefix(cell, "# ") }

// cell returns the text in a column, which is empty past the end of the row.
func (r *records) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r *records) errorf(column int, format string, args ...any) error {
	return fmt.Errorf("row %d, column %d: %s", r.row, column+1, fmt.Sprintf(format, args...))
}

// checkWidth refuses a row with more than width columns.
func (r *records) checkWidth(width int) error {
	if len(r.cells) > width {
		return r.errorf(width, "%.40q is past the %d columns of the first row", r.cells[width], width)
	}
	return nil
}

// parse reads a decimal number, with a point or a comma. It may be NaN or infinite.
func parse(cell string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		x, err = strconv.ParseFloat(strings.Replace(strings.Replace(cell, ",", ".", 1), "−", "-", 1), 64)
	}
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

func isNumber(cell string) bool {
	_, ok := parse(cell)
	return ok
}

// number returns the finite number in a column.
func (r *records) number(column int) (float64, error) {
	cell := r.cell(column)
	x, ok := parse(cell)
	switch {
	case cell == "":
		return 0, r.errorf(column, "the cell is empty")
	case !ok:
		return 0, r.errorf(column, "%.40q is not a number", cell)
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0, r.errorf(column, "%.40q is not finite", cell)
	}
	return x, r.noteDecimalMark(column)
}

// noteDecimalMark refuses a file that has both marks, since one may group thousands.
func (r *records) noteDecimalMark(column int) error {
	cell, mark := r.cells[column], byte(',')
	at := strings.IndexByte(cell, mark)
	if at >= 0 {
		r.commas++
		if len(cell)-at == len(",000") && !strings.HasPrefix(strings.TrimPrefix(cell, "-"), "0") {
			r.thousands++
		}
	} else if mark = '.'; r.decimalMark == mark || strings.IndexByte(cell, mark) < 0 {
		return nil
	}
	if r.decimalMark != 0 && r.decimalMark != mark {
		return r.errorf(column, "%q has %q, and earlier numbers have %q; use one decimal mark, and none for thousands", cell, mark, r.decimalMark)
	}
	r.decimalMark = mark
	return nil
}

// finish returns the error that ended the rows, if any.
func (r *records) finish() error {
	if r.err == nil && r.commas > 0 && r.thousands == r.commas {
		return errors.New("numbers such as 1,234 could be decimals or thousands; write 1.234 or 1234")
	}
	return r.err
}
