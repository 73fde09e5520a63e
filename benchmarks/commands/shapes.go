package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/internal/tokens"
)

// message is a chat-completions message.
type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []call `json:"tool_calls,omitempty"`
	CallID  string `json:"tool_call_id,omitempty"`
}

type call struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// A shape makes a conversation of about size tokens. The same size gives the same bytes.
type shape struct {
	name string
	make func(size int) []message
}

var session = shape{"session", func(size int) []message { return grow("session.json", size) }}

var awkwardShapes = []shape{
	{"huge-result", func(size int) []message { return oneResult(joined(size)) }},
	{"huge-request", func(size int) []message {
		return []message{{Role: "user", Content: joined(size)}, {Role: "assistant", Content: "I will read it."}}
	}},
	{"endless-line", func(size int) []message { return oneResult(strings.ReplaceAll(joined(size), "\n", " ")) }},
	{"endless-word", func(size int) []message { return oneResult(strings.Repeat("a", 4*size)) }},
	{"repeated-line", func(size int) []message {
		const line = "error: dial tcp 127.0.0.1:8470: connection refused (internal/queue/queue.go:71)\n"
		return oneResult(strings.Repeat(line, 4*size/len(line)))
	}},
	{"tiny-messages", tinyMessages},
	{"chinese", func(size int) []message { return grow("chinese.json", size) }},
}

// grow repeats a bundled conversation up to size tokens, renaming some words in
// each copy, so that the vocabulary grows as in a real session and few lines recur.
func grow(name string, size int) []message {
	var original []message
	data, _ := fs.ReadFile(sample.FS(), name)
	if err := json.Unmarshal(data, &original); err != nil {
		panic(err) // the bundle is compiled in, and tested
	}
	words := regexp.MustCompile(`[A-Za-z_]{6,}(":)?|\p{Han}{2}`)
	grown, total := original[:1:1], 0.0 // the system prompt comes once
	for copies := 0; ; copies++ {
		vary := func(text string) string {
			text = words.ReplaceAllStringFunc(text, func(word string) string { return rename(word, copies) })
			total += tokens.Floor(text)
			return text
		}
		for _, m := range original[1:] {
			if m.Role != "tool" && total >= float64(size) {
				return grown
			}
			m.Content, m.Calls = vary(m.Content), slices.Clone(m.Calls)
			for i, c := range m.Calls {
				m.Calls[i].ID, m.Calls[i].Function.Arguments = fmt.Sprint(c.ID, copies), vary(c.Function.Arguments)
			}
			if m.CallID != "" {
				m.CallID = fmt.Sprint(m.CallID, copies)
			}
			grown = append(grown, m)
		}
	}
}

// rename gives about one word in six an ending that belongs to this copy. It
// leaves the keys of JSON and the states of to-dos, which carry meaning.
func rename(word string, copies int) string {
	isFixed := strings.HasSuffix(word, ":") || word == "pending" || word == "in_progress" || word == "completed"
	switch {
	case copies == 0 || isFixed || crc32.ChecksumIEEE(fmt.Append(nil, word, copies))%6 != 0:
		return word
	case word[0] >= 0x80:
		return word + string('一'+rune(copies%20000))
	}
	for ; copies > 0; copies /= 26 {
		word += string('a' + rune(copies%26))
	}
	return word
}

// joined returns the text of a long session, cut to size tokens.
func joined(size int) string {
	var text strings.Builder
	for _, m := range session.make(size * 3 / 2) { // arguments are left out
		text.WriteString(m.Content + "\n")
	}
	return strings.ToValidUTF8(text.String()[:min(text.Len(), 4*size)], "")
}

func oneResult(output string) []message {
	return []message{
		{Role: "user", Content: "Find out why the deliveries fail."},
		{Role: "assistant", Calls: []call{{"call_1", "function", function{"Bash", `{"command":"make check"}`}}}},
		{Role: "tool", CallID: "call_1", Content: output},
		{Role: "assistant", Content: "The output is long. I will look for the first error."},
	}
}

// tinyMessages returns a message for every ten tokens.
func tinyMessages(size int) []message {
	text := strings.Join(strings.Fields(joined(size*3/2)), " ")
	messages := make([]message, size/10)
	for i := range messages {
		start := i * 40 % (len(text) - 40)
		messages[i] = message{Role: []string{"user", "assistant"}[i%2], Content: strings.ToValidUTF8(text[start:start+40], "")}
	}
	return messages
}
