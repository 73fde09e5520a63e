package passages

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The most bytes that [Read] accepts, in all and in one line.
const (
	MaxInput = 512 << 20
	MaxLine  = 16 << 20
)

var errTooLarge = fmt.Errorf("the input is over the limit of %d MiB", MaxInput>>20)

// Read reads JSON Lines of the form {"id": "a", "text": "…"}. An id is a string of
// one line or a number, and is not repeated. Other keys and blank lines are ignored.
// The input is UTF-8, or UTF-16 with a byte order mark. A file over
// [MaxInput] is refused unread.
func Read(r io.Reader) (ids, texts []string, err error) {
	if knownSize(r) > MaxInput {
		return nil, nil, errTooLarge
	}
	limited := &io.LimitedReader{R: r, N: MaxInput + 1}
	lines := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, MaxLine)
	lineOf := map[string]int{}
	number := 0
	for lines.Scan() && limited.N > 0 {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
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
	switch err := lines.Err(); {
	case limited.N == 0:
		return nil, nil, errTooLarge
	case errors.Is(err, bufio.ErrTooLong):
		return nil, nil, fmt.Errorf("line %d: over the limit of %d MiB for a line", number+1, MaxLine>>20)
	case err != nil:
		return nil, nil, err
	case len(ids) == 0:
		return nil, nil, errors.New(`no passages: expected lines of {"id": …, "text": …}`)
	}
	return ids, texts, nil
}

// knownSize returns the size of r if it is a file, and otherwise 0.
func knownSize(r io.Reader) int64 {
	if file, ok := r.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

func parseLine(line []byte) (id, text string, err error) {
	if !utf8.Valid(line) {
		return "", "", errors.New("not UTF-8: save the file in that encoding")
	}
	if bytes.Contains(line, []byte("}\r{")) {
		return "", "", errors.New("its lines end in a bare carriage return: save the file with LF or CRLF line ends")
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
	var number json.Number
	var name string
	switch {
	case json.Unmarshal(passage.ID, &name) == nil:
		if name != "" && !strings.ContainsAny(name, "\r\n") {
			return name, *passage.Text, nil
		}
	case json.Unmarshal(passage.ID, &number) == nil:
		return number.String(), *passage.Text, nil
	}
	return "", "", errors.New(`"id" must be a number, or a string of one line`)
}
