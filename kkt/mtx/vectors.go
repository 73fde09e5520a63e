package mtx

import (
	"bytes"
	"io"
	"slices"
)

// ReadVector reads a Matrix Market file with one row or one column, or else plain
// numbers separated by white space. The name is for messages.
func ReadVector(r io.Reader, name string) ([]float64, error) {
	vectors, err := readVectors(r, name, anyLength)
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// ReadVectors reads one vector of the given length as ReadVector does, or else several:
// the columns of a Matrix Market file, or of a plain table, with that many rows. A file
// with too many values is refused as soon as that shows.
func ReadVectors(r io.Reader, name string, length int) ([][]float64, error) {
	return readVectors(r, name, max(length, 0))
}

// anyLength asks for a single vector, however long.
const anyLength = -1

func readVectors(r io.Reader, name string, length int) ([][]float64, error) {
	l, err := newLines(r, name)
	if err != nil {
		return nil, err
	}
	t := table{length: length, regular: length != anyLength}
	for l.next() {
		if l.isBanner() && t.rows == 0 {
			return readMarketVectors(l, length)
		}
		if l.isComment() {
			continue
		}
		if err := t.addRow(l); err != nil {
			return nil, err
		}
	}
	switch {
	case t.rows == 0 || l.err() != nil:
		return nil, l.missing("any number")
	case length == anyLength || len(t.values) == length:
		return [][]float64{t.values}, nil
	case !t.regular || t.rows != length:
		return nil, l.errorf("the file has %d values in %d rows, and a vector needs %d", len(t.values), t.rows, length)
	}
	vectors := newVectors(t.width, length)
	for p, v := range t.values {
		vectors[p%t.width][p/t.width] = v
	}
	return vectors, nil
}

func newVectors(count, length int) [][]float64 {
	if length == 0 {
		return make([][]float64, count)
	}
	return slices.Collect(slices.Chunk(make([]float64, count*length), length))
}

// A table gathers plain numbers.
type table struct {
	length      int // that a vector must have
	values      []float64
	rows, width int
	regular     bool // the rows so far could be those of several vectors
}

func (t *table) addRow(l *lines) error {
	start := len(t.values)
	t.rows++
	for field := range bytes.FieldsSeq(l.line) {
		v, err := l.float(field)
		if err != nil {
			return err
		}
		t.values = append(t.values, v)
		if t.rows == 1 {
			t.width++
		}
		t.regular = t.regular && t.rows <= t.length && len(t.values)-start <= t.width && t.width <= MaxVectors
		if err := t.checkSize(l); err != nil {
			return err
		}
	}
	t.regular = t.regular && len(t.values)-start == t.width
	return t.checkSize(l)
}

func (t *table) checkSize(l *lines) error {
	switch {
	case len(t.values) > MaxDimension:
		return l.errorf("the file is past the limit of %d values", MaxDimension)
	case t.length != anyLength && len(t.values) > t.length && !t.regular:
		return l.errorf("more than the %d values of one vector, and not %d equal rows of at most %d", t.length, t.length, MaxVectors)
	}
	return nil
}

func readMarketVectors(l *lines, length int) ([][]float64, error) {
	h, err := readHeader(l)
	if err != nil {
		return nil, err
	}
	single := (h.rows == 1 || h.cols == 1) && (length == anyLength || length == h.rows*h.cols)
	switch {
	case single:
	case length == anyLength:
		return nil, l.errorf("a vector has one row or one column, and this is %d×%d", h.rows, h.cols)
	case h.rows != length || h.cols == 0:
		return nil, l.errorf("the file is %d×%d, and a vector needs %d values", h.rows, h.cols, length)
	case h.cols > MaxVectors || h.rows*h.cols > MaxDimension:
		return nil, l.errorf("%d×%d is past the limit of %d vectors and %d values", h.rows, h.cols, MaxVectors, MaxDimension)
	}
	list, err := readEntries(l, h)
	if err != nil {
		return nil, err
	}
	if single {
		values := make([]float64, h.rows*h.cols)
		for _, e := range list {
			values[e.i+e.j] += e.v
		}
		return [][]float64{values}, nil
	}
	vectors := newVectors(h.cols, length)
	h.each(list, func(i, j int, v float64) { vectors[j][i] += v })
	return vectors, nil
}
