package transcript

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits on input.
const (
	MaxBytes = 512 << 20 // after decompression
	MaxDepth = 1000      // levels of JSON nesting
)

// ErrFormat is the cause of an [Error] when the input is not a conversation.
var ErrFormat = errors.New("not a conversation in a known format")

// LimitError is the cause of an [Error] when the input is past a limit.
type LimitError struct {
	Limit int
	Unit  string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("input is past the limit of %d %s", e.Limit, e.Unit)
}

func tooLarge() error { return &LimitError{MaxBytes >> 20, "MiB"} }
func tooDeep() error  { return &LimitError{MaxDepth, "levels of JSON nesting"} }

// Error reports input that cannot be read.
type Error struct {
	Name string
	// Line and Column count from 1, columns in characters. They are 0 for a
	// fault of the input as a whole.
	Line, Column int
	Err          error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Name, e.Err)
	}
	return fmt.Sprintf("%s: line %d, column %d: %v", e.Name, e.Line, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// named returns err as an [Error].
func (in *Input) named(err error) *Error {
	if named, ok := errors.AsType[*Error](err); ok {
		return named
	}
	return &Error{Name: in.name, Err: err}
}

// errorAt places cause at the start of part, if that is a substring of the input.
func (in *Input) errorAt(part value, cause error) *Error {
	offset := in.document.offsetOf(part)
	if part == "" || offset < 0 || offset >= len(in.document) {
		return &Error{Name: in.name, Err: cause}
	}
	return in.errorAtOffset(offset, cause)
}

func (in *Input) errorAtOffset(offset int, cause error) *Error {
	before := string(in.document[:offset])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{in.name, strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, cause}
}
