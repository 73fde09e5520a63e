package transcript

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// Replace returns the conversation with its first n messages replaced by one user
// message of checkpoint and images. Take n from [Transcript.Cut]. What a checkpoint
// cannot stand for stays: the system prompt, later instructions, declarations of
// tools, and a provider's own compaction.
//
// A list of messages keeps its format, its top-level shape and, outside the span,
// its exact JSON, but for what its API would reject after the change. An agent's
// log becomes a chat-completions body of "messages" and, if known, "tools".
func (t *Transcript) Replace(n int, checkpoint string, images []Image) (*Body, error) {
	if n <= promptLength(t.Messages) || !slices.Contains(slices.Collect(t.boundaries()), n) {
		return nil, fmt.Errorf("transcript: cannot cut after message %d of %d: the span must hold more than the system prompt, and whole tool pairs", n, len(t.Messages))
	}
	if !t.isList() {
		return t.convertFrom(n, checkpoint, images), nil
	}
	b := t.source.frame()
	start := t.tailStart(n)
	before, after := t.lasting(n, start)
	if slices.ContainsFunc(t.source.records[:start], func(item value) bool { return item.get("type").text() == "item_reference" }) {
		b.warn("the checkpoint lacks what the span held only as an item_reference")
	}
	tail := t.sendableTail(n, start, b)
	if len(after) > 0 {
		// Anthropic wants a system message between a user's turn and the model's.
		at := slices.IndexFunc(tail, func(record value) bool { return roleOf(record) != "user" })
		if at < 0 {
			at = len(tail)
		}
		tail = slices.Insert(tail, at, after...)
	}
	b.records, b.lasting = slices.Concat(before, t.dialect().open(tail, checkpoint, images)), len(before)
	return b, nil
}

// Rewrite writes what [Transcript.Replace] returns.
func (t *Transcript) Rewrite(w io.Writer, n int, checkpoint string, images []Image) error {
	b, err := t.Replace(n, checkpoint, images)
	if err == nil {
		_, err = b.WriteTo(w)
	}
	return err
}

// Body returns the conversation as it stands. A list of messages is unchanged, to the
// byte. Of an agent's log, [Transcript.Current] is converted to chat completions.
func (t *Transcript) Body() *Body {
	if !t.isList() {
		c := converter{withImages: true}
		c.addPrompt(t.source.prompt)
		c.addAll(t.Current())
		return c.body(t.source.tools)
	}
	b := t.source.frame()
	b.records = t.source.records[:t.recordsOf(len(t.Messages))]
	if len(b.records) == len(t.source.records) {
		b.exact = t.exact()
	}
	return b
}

// ChatRequest returns the "messages" and "tools" of a chat-completions request
// that continues the conversation; tools is nil if none are known. Input in that
// format is returned byte for byte, so a provider's prefix cache still hits.
// Otherwise [Transcript.Current] is converted, without its images.
func (t *Transcript) ChatRequest() (messages []json.RawMessage, tools json.RawMessage) {
	var c converter
	c.addPrompt(t.source.prompt)
	if t.Format != ChatCompletions || !t.isList() {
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

// isList reports whether t was read from a list of messages that can be written
// back, and so has a record for each message.
func (t *Transcript) isList() bool {
	return t.dialect().message != nil && len(t.source.origin) >= len(t.Messages)
}

// recordsOf returns how many records the first n messages came from. Records that
// hold no message, such as reasoning, go with the next message, or else the last.
func (t *Transcript) recordsOf(n int) int {
	switch n {
	case len(t.source.origin):
		return len(t.source.records)
	case 0:
		return 0
	}
	return int(t.source.origin[n-1]) + 1
}

// tailStart returns the first record that follows a checkpoint of n messages. A
// provider's compaction goes before it, since an API ignores what precedes one.
func (t *Transcript) tailStart(n int) int {
	start := t.recordsOf(n)
	for start < t.recordsOf(len(t.Messages)) && isCompaction(t.source.records[start]) && t.source.origin[n] > int32(start) {
		start++
	}
	return start
}
