package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// lastList returns the atoms of the last list in text, which is {"atoms": [...]}
// or a bare array of objects. A broken list voids those before it, which were
// drafts. No byte is decoded twice, so time is linear.
func lastList(text string) (atoms []json.RawMessage, err error) {
	err = ErrMalformed
	for i := nextValue(text, 0); i < len(text); i = nextValue(text, i) {
		var value json.RawMessage
		failure := json.NewDecoder(strings.NewReader(text[i:])).Decode(&value)
		if errors.Is(failure, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("%w in the middle of its JSON", ErrCutOff)
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](failure); ok {
			end := i + max(1, int(syntax.Offset)-1)
			if strings.Contains(text[i:end], `"atoms"`) {
				atoms, err = nil, fmt.Errorf("%w: at byte %d of the answer: %w", ErrMalformed, end, syntax)
			}
			i = end
			continue
		}
		if list, ok := atomsOf(value); ok {
			atoms, err = list, nil
		}
		i += max(1, len(value))
	}
	return atoms, err
}

// nextValue returns where the next object with a key or array of objects starts
// in text[from:], or len(text).
func nextValue(text string, from int) int {
	for i := from; i < len(text); i++ {
		if c := text[i]; c == '{' || c == '[' {
			rest := strings.TrimLeft(text[i+1:], " \t\r\n")
			if c == '{' && strings.HasPrefix(rest, `"`) || c == '[' && strings.HasPrefix(rest, "{") {
				return i
			}
		}
	}
	return len(text)
}

func atomsOf(value json.RawMessage) (atoms []json.RawMessage, ok bool) {
	if json.Unmarshal(value, &atoms) == nil {
		return atoms, true
	}
	var object struct{ Atoms []json.RawMessage }
	ok = json.Unmarshal(value, &object) == nil && object.Atoms != nil
	return object.Atoms, ok
}
