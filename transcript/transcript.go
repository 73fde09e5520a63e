package transcript

import (
	"slices"
	"strings"
)

// Transcript is one conversation, whatever format it was read from. One built
// from Messages alone is valid too.
type Transcript struct {
	// Format names the format that was recognised, such as "claude-code".
	Format string
	// Messages is the live branch in order, history before compactions included.
	Messages []Message
	// Warnings describes input that was skipped, such as a torn last line.
	Warnings []string

	source  source
	history history
}

// source is the JSON that a transcript was read from.
type source struct {
	// document is the whole input, list its array of messages, and wrapper the
	// object around that. JSON Lines has neither of the last two.
	document, list, wrapper value
	// records are the elements of list, or the lines.
	records []value
	// origin holds, for each message of a message list, the index of its
	// record, or -1 for a system prompt that is given beside the list.
	origin []int32
	// prompt is a system prompt that no message holds.
	prompt string
	tools  value
}

// Requests returns the number of messages that a person typed.
func (t *Transcript) Requests() int {
	n := 0
	for i := range t.Messages {
		if t.Messages[i].Kind == Request {
			n++
		}
	}
	return n
}

// ToolCalls returns the number of tool calls, answered or not.
func (t *Transcript) ToolCalls() int {
	n := 0
	for i := range t.Messages {
		n += len(t.Messages[i].Calls)
	}
	return n
}

// Prefix returns the conversation as it stood after its first n messages, or
// all of it if there are fewer.
func (t *Transcript) Prefix(n int) *Transcript {
	prefix := *t
	prefix.Messages = slices.Clip(t.Messages[:max(0, min(n, len(t.Messages)))])
	return &prefix
}

// Settled returns the conversation without the commands, such as /context, that end a
// Claude Code log. The host may yet leave those off its branch, so a checkpoint that
// covered them would not verify later.
func (t *Transcript) Settled() *Transcript {
	n := len(t.Messages)
	for t.Format == ClaudeCode && n > 1 && isLocalCommand(&t.Messages[n-1], n == len(t.Messages)) {
		n--
	}
	return t.Prefix(n)
}

// isLocalCommand reports whether m is part of a command that the host runs without the
// model. Only its output, which comes last, shows that.
func isLocalCommand(m *Message, last bool) bool {
	tag := openingTag(m.Text)
	return m.Kind == Injected && (strings.HasPrefix(tag, "local-command-") || !last && strings.HasPrefix(tag, "command-"))
}

// Through returns the prefix that ends with the message that the host calls id,
// and whether there is one. A pruned result's ID stands for its original.
func (t *Transcript) Through(id string) (*Transcript, bool) {
	if id == "" {
		return nil, false
	}
	for n := len(t.Messages); n > 0; n-- {
		if t.Messages[n-1].ID == id {
			return t.Prefix(n), true
		}
	}
	for _, p := range t.history.prunings {
		if p.result.ID == id && p.result.Seq <= len(t.Messages) {
			return t.Prefix(p.result.Seq), true
		}
	}
	return nil, false
}
