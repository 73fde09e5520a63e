// Package strictjson reads a file of settings, in which anything unexpected is a mistake.
package strictjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// An Error says what is wrong with a file, and where.
type Error struct {
	// Place is a key, or a line.
	Place, Cause string
}

func (e *Error) Error() string { return e.Place + ": " + e.Cause }

// Decode lays one JSON object over the struct that value points to. An unknown key, or text
// after the object, is an error. Every error is an *[Error].
func Decode(data []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(withWholeNumbers(data)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(value)
	line := func(offset int64) string {
		return fmt.Sprintf("line %d", 1+bytes.Count(data[:min(int(offset), len(data))], []byte("\n")))
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := cmp.Or(mistyped.Field, "configuration")
		return &Error{place, fmt.Sprintf("cannot be a JSON %s (%s)", mistyped.Value, line(mistyped.Offset))}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &Error{line(syntax.Offset), syntax.Error()}
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return &Error{line(int64(len(data))), "want a whole JSON object"}
	case err != nil:
		return &Error{strings.Trim(strings.TrimPrefix(err.Error(), "json: unknown field "), `"`), "unknown key"}
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return &Error{line(decoder.InputOffset()), "text after the JSON object"}
	}
	return nil
}

// withWholeNumbers returns JSON in which 3000.0 is written 3000, as an integer must be. Every
// byte keeps its offset.
func withWholeNumbers(data []byte) []byte {
	data = bytes.Clone(data)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil {
			return data
		}
		number, _ := token.(json.Number)
		if _, fraction, _ := strings.Cut(number.String(), "."); fraction != "" && strings.Trim(fraction, "0") == "" {
			end := int(decoder.InputOffset())
			copy(data[end-len(fraction)-1:end], bytes.Repeat([]byte(" "), len(fraction)+1))
		}
	}
}
