// Package mtx reads matrices and vectors in the Matrix Market exchange format.
//
// It accepts coordinate and array files with real, integer or pattern entries that
// are general, symmetric or skew-symmetric, in UTF-8 or in UTF-16 with a byte order
// mark. Repeated entries add up.
package mtx

import (
	"fmt"
	"io"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

const (
	// MaxBytes limits the length of a file.
	MaxBytes = 512 << 20
	// MaxDimension limits the numbers of rows and columns.
	MaxDimension = 1 << 26
	// MaxEmptyRows limits the rows of a matrix that its entries cannot reach, so that
	// a short file with a wrong size line cannot take gigabytes.
	MaxEmptyRows = 1 << 20
)

// A SyntaxError reports a file that is malformed or past a limit.
type SyntaxError struct {
	File    string
	Line    int // from 1
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Read reads a matrix. The rows of the result are sorted, and a symmetric matrix
// has both triangles. The name is for messages.
func Read(r io.Reader, name string) (*sparse.CSR, error) {
	l := newLines(r, name)
	if !l.next() {
		return nil, l.missing("a Matrix Market banner")
	}
	h, err := readHeader(l)
	if err != nil {
		return nil, err
	}
	if h.rows-2*h.entries > MaxEmptyRows {
		return nil, l.errorf("%d entries in %d rows leave more than the limit of %d empty", h.entries, h.rows, MaxEmptyRows)
	}
	list, err := readEntries(l, h)
	if err != nil {
		return nil, err
	}
	a := csr.Gather(h.rows, func(visit func(i, j int, v float64)) {
		for _, e := range list {
			visit(int(e.i), int(e.j), e.v)
			if h.mirror != 0 && e.i != e.j {
				visit(int(e.j), int(e.i), h.mirror*e.v)
			}
		}
	}).Tidy()
	return sparse.NewCSR(h.rows, h.cols, a.Ptr, a.Ind, a.Val), nil
}

// ReadVector reads a Matrix Market file with one row or one column, or else plain
// numbers separated by white space. The name is for messages.
func ReadVector(r io.Reader, name string) ([]float64, error) {
	l := newLines(r, name)
	var values []float64
	for l.next() {
		if l.isBanner() && values == nil {
			return readMarketVector(l)
		}
		if l.isComment() {
			continue
		}
		for field := range l.fields {
			v, err := l.float(field)
			if err != nil {
				return nil, err
			}
			values = append(values, v)
		}
	}
	if values == nil || l.err() != nil {
		return nil, l.missing("any number")
	}
	return values, nil
}

func readMarketVector(l *lines) ([]float64, error) {
	h, err := readHeader(l)
	if err != nil {
		return nil, err
	}
	if h.rows != 1 && h.cols != 1 {
		return nil, l.errorf("a vector has one row or one column, and this is %d×%d", h.rows, h.cols)
	}
	list, err := readEntries(l, h)
	if err != nil {
		return nil, err
	}
	values := make([]float64, h.rows*h.cols)
	for _, e := range list {
		values[e.i+e.j] += e.v
	}
	return values, nil
}
