package passages

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxInput is the most bytes that [Read] accepts.
const MaxInput = 512 << 20

// Read reads JSON Lines of the form {"id": "a", "text": "…"}. An id is a string of
// one line or a number, and is not repeated. Other keys and blank lines are ignored.
// The input is UTF-8, or UTF-16 with a byte order mark.
func Read(r io.Reader) (ids, texts []string, err error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxInput+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > MaxInput {
		return nil, nil, fmt.Errorf("the input is over the limit of %d MiB", MaxInput>>20)
	}
	lineOf := map[string]int{}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		id, text, err := parseLine(line)
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", number, err)
		}
		if first, met := lineOf[id]; met {
			return nil, nil, fmt.Errorf("line %d: the id %q is already on line %d", number, id, first)
		}
		lineOf[id] = number
		ids, texts = append(ids, id), append(texts, text)
	}
	if len(ids) == 0 {
		return nil, nil, errors.New(`no passages: expected lines of {"id": …, "text": …}`)
	}
	return ids, texts, nil
}

func parseLine(line []byte) (id, text string, err error) {
	if !utf8.Valid(line) {
		return "", "", errors.New("not UTF-8: save the file in that encoding")
	}
	if line[0] != '{' {
		return "", "", errors.New(`expected one {"id": …, "text": …} object on each line`)
	}
	var passage struct {
		ID   json.RawMessage
		Text *string
	}
	if err := json.Unmarshal(line, &passage); err != nil {
		if _, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok {
			return "", "", fmt.Errorf("not one JSON object: %w", err)
		}
		passage.Text = nil
	}
	if passage.Text == nil {
		return "", "", errors.New(`"text" must be a string`)
	}
	switch value := gjson.ParseBytes(passage.ID); {
	case value.Type == gjson.Number:
		return value.Raw, *passage.Text, nil
	case value.Str != "" && !strings.ContainsAny(value.Str, "\r\n"):
		return value.Str, *passage.Text, nil
	}
	return "", "", errors.New(`"id" must be a number, or a string of one line`)
}
