// Package table reads vectors, edges and lists from files as people save them: delimited
// text with or without a header, JSON Lines, and NumPy arrays. Errors name the file, and
// the row and column as a spreadsheet counts them.
package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits the length of a file.
const MaxBytes = 512 << 20

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)

// A File is an input to read.
type File struct {
	io.Reader
	// Name is for messages.
	Name string
	// Size is the length in bytes, or 0 if unknown. It saves copying a long list as it grows.
	Size int64
	// Warn, unless nil, hears of each guess that the user should know about.
	Warn func(text string)
}

func (f File) warnf(format string, args ...any) {
	if f.Warn != nil {
		f.Warn(f.Name + ": " + fmt.Sprintf(format, args...))
	}
}

// named puts the file's name before an error.
func (f File) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

// open returns the file as UTF-8 if it has a byte order mark, and otherwise as it is.
func (f File) open() *bufio.Reader {
	const sample = 1 << 20 // what the delimiter is guessed from
	limited := &limitedReader{f.Reader, MaxBytes}
	if f.Size > MaxBytes {
		limited.left = -1
	}
	return bufio.NewReaderSize(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)), sample)
}

type limitedReader struct {
	io.Reader
	left int
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.left -= n; r.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

var errEmpty = errors.New("there are no rows of numbers")
