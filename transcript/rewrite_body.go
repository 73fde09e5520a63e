package transcript

import (
	"io"
	"slices"
	"strings"
)

// A Body is a conversation as JSON that is ready to send.
type Body struct {
	// Warnings says what was changed outside the span, and what the API may reject.
	Warnings []string

	records []value
	// lasting is the number of records before a checkpoint.
	lasting int
	// opening and closing are the JSON around the list. JSON Lines has none.
	opening, closing string
	// prompt holds what the model reads beside the messages, such as tools.
	prompt object
	// exact, unless empty, is the whole body as it was read.
	exact value
}

// promptKeys are the members of a request, other than its messages, that a model reads.
var promptKeys = []string{
	"system", "instructions", "systemInstruction", "system_instruction",
	"tools", "functions", "toolConfig", "config", "response_format", "text",
}

// frame returns a body with the shape of the source and no messages.
func (s *source) frame() *Body {
	b := &Body{}
	if s.list == "" {
		return b
	}
	outer := s.outer()
	start := outer.offsetOf(s.list)
	b.opening, b.closing = string(outer[:start])+"[", "]"+string(outer[start+len(s.list):])
	for _, m := range s.wrapper.object() {
		if slices.Contains(promptKeys, m.key) {
			b.prompt = append(b.prompt, m)
		}
	}
	return b
}

// outer returns the top-level value of a source that is not JSON Lines.
func (s *source) outer() value {
	if s.wrapper != "" {
		return s.wrapper
	}
	return s.list
}

// exact returns the input, unless reading it may have skipped something that is not JSON.
func (t *Transcript) exact() value {
	if len(t.Warnings) > 0 && len(strings.TrimSpace(string(t.source.document))) != len(t.source.outer()) {
		return ""
	}
	return t.source.document
}

// WriteTo writes the body, a message a line unless it is unchanged.
func (b *Body) WriteTo(w io.Writer) (int64, error) {
	text := string(b.exact)
	switch {
	case text != "":
	case b.opening == "":
		text = join(b.records, "\n") + "\n"
	default:
		text = b.opening + "\n" + join(b.records, ",\n") + "\n" + b.closing + "\n"
	}
	n, err := io.WriteString(w, text)
	return int64(n), err
}

// MarshalJSON returns the body as one value: JSON Lines become an array.
func (b *Body) MarshalJSON() ([]byte, error) {
	if b.opening == "" {
		return []byte(array(b.records)), nil
	}
	return []byte(b.opening + join(b.records, ",") + b.closing), nil
}

func join(values []value, separator string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = string(v)
	}
	return strings.Join(texts, separator)
}

func array(values []value) value { return value("[" + join(values, ",") + "]") }
