package transcript

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// Rewrite writes the conversation with its first n messages, the system prompt
// aside, replaced by one user message of checkpoint and images. Take n from
// [Transcript.Cut].
//
// Chat completions, Anthropic messages and Responses items keep their top-level
// shape and, outside the span, their exact JSON. Other formats become a
// chat-completions body of "messages" and, if known, "tools".
func (t *Transcript) Rewrite(w io.Writer, n int, checkpoint string, images []Image) error {
	head := promptLength(t.Messages)
	if n <= head || !slices.Contains(slices.Collect(t.boundaries()), n) {
		return fmt.Errorf("transcript: cannot cut after message %d of %d: the span must hold more than the system prompt, and whole tool pairs", n, len(t.Messages))
	}
	if !t.keepsJSON(ChatCompletions, Anthropic, Responses) {
		tail := slices.DeleteFunc(slices.Clone(t.Messages[n:]), func(m Message) bool { return t.isFolded(&m) })
		c := converter{withImages: true}
		c.addPrompt(t.source.prompt)
		c.addAll(t.Messages[:head])
		c.add(chatMessage{Role: "user", Content: c.content(checkpoint, images)})
		c.addAll(tail)
		_, err := w.Write(append(marshal(chatBody{c.messages, chatTools(t.source.tools)}), '\n'))
		return err
	}
	records := t.source.records
	return t.source.write(w, slices.Concat(
		records[:t.recordsOf(head)],
		[]value{t.checkpointRecord(checkpoint, images)},
		records[t.recordsOf(n):t.recordsOf(len(t.Messages))],
	))
}

// ChatRequest returns the "messages" and "tools" of a chat-completions request
// that continues the conversation; tools is nil if none are known. Input in that
// format is returned byte for byte, so a provider's prefix cache still hits.
// Otherwise [Transcript.Current] is converted, without its images.
func (t *Transcript) ChatRequest() (messages []json.RawMessage, tools json.RawMessage) {
	var c converter
	c.addPrompt(t.source.prompt)
	if !t.keepsJSON(ChatCompletions) {
		c.addAll(t.Current())
		return c.messages, chatTools(t.source.tools)
	}
	if len(t.Messages) > 0 && t.source.origin[0] < 0 {
		c.addPrompt(t.Messages[0].Text)
	}
	for _, record := range t.source.records[:t.recordsOf(len(t.Messages))] {
		c.messages = append(c.messages, json.RawMessage(record))
	}
	if t.source.tools.isArray() {
		tools = json.RawMessage(t.source.tools)
	}
	return c.messages, tools
}

// keepsJSON reports whether t was read from one of formats, and so has a record
// for each message.
func (t *Transcript) keepsJSON(formats ...string) bool {
	return slices.Contains(formats, t.Format) && len(t.source.origin) >= len(t.Messages)
}

// recordsOf returns how many records the first n messages came from.
func (t *Transcript) recordsOf(n int) int {
	if n == 0 {
		return 0
	}
	return int(t.source.origin[n-1]) + 1
}

// checkpointRecord returns a user message in the source's own format.
func (t *Transcript) checkpointRecord(checkpoint string, images []Image) value {
	m := chatMessage{Role: "user", Content: checkpoint}
	if len(images) > 0 {
		text := chatPart{Type: "text", Text: checkpoint}
		if t.Format == Responses {
			text.Type = "input_text"
		}
		blocks := []any{text}
		for _, image := range images {
			if block := []byte(image.Block); json.Valid(block) {
				blocks = append(blocks, json.RawMessage(block))
			}
		}
		m.Content = blocks
	}
	return value(marshal(m))
}

// write writes the document with records in place of its own.
func (s *source) write(w io.Writer, records []value) error {
	before, separator, after := "", "\n", "\n"
	if s.list != "" {
		outer := s.list
		if s.wrapper != "" {
			outer = s.wrapper
		}
		start := outer.offsetOf(s.list)
		before, separator, after = string(outer[:start])+"[\n", ",\n", "\n]"+string(outer[start+len(s.list):])+"\n"
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	fmt.Fprint(out, before)
	for i, record := range records {
		if i > 0 {
			fmt.Fprint(out, separator)
		}
		_, _ = out.WriteString(string(record))
	}
	fmt.Fprint(out, after)
	return out.Flush()
}
