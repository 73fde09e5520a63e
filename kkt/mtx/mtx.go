// Package mtx reads and writes matrices and vectors in the Matrix Market exchange format.
//
// It accepts coordinate and array files with real, integer or pattern entries that
// are general, symmetric or skew-symmetric, in UTF-8 or in UTF-16 with a byte order
// mark, and compressed with gzip or not. Repeated entries add up.
package mtx

import (
	"fmt"
	"io"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/kkt/internal/csr"
)

const (
	// MaxBytes limits the length of a file, after decompression.
	MaxBytes = 512 << 20
	// MaxDimension limits the numbers of rows and columns.
	MaxDimension = 1 << 26
	// MaxVectors limits the vectors in one file. Together they have at most MaxDimension values.
	MaxVectors = 1 << 14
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
	l, err := newLines(r, name)
	if err != nil {
		return nil, err
	}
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
	a := csr.Gather(h.rows, func(visit func(i, j int, v float64)) { h.each(list, visit) }).Tidy()
	return sparse.NewCSR(h.rows, h.cols, a.Ptr, a.Ind, a.Val), nil
}
