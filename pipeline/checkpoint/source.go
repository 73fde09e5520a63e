package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// A Source is a span of messages under the numbers by which checkpoints cite them.
//
// Where the messages that an earlier compaction replaced are still there, its
// summary is passed over. Where only our own checkpoint is left of them, its
// entries keep their citations and the messages after it continue its count.
type Source struct {
	Messages []transcript.Message
	// Compacted is the last message that one of our checkpoints covers, or 0.
	Compacted int
	// Warnings describes checkpoints that could not be read, and count as prose.
	Warnings []string

	// fresh is what is left to build the state from, beside earlier.
	fresh   []transcript.Message
	earlier *state.Earlier
}

// Numbered returns messages under the numbers by which checkpoints cite them.
func Numbered(messages []transcript.Message) []transcript.Message {
	return NewSource(messages).Messages
}

// NewSource resolves the earlier compactions in messages, which it does not change.
func NewSource(messages []transcript.Message) *Source {
	s := &Source{Messages: messages, fresh: messages}
	if !slices.ContainsFunc(messages, func(m transcript.Message) bool { return m.Kind == transcript.Summary }) {
		return s
	}
	// Some hosts keep the opening of a conversation before its summary.
	const longestOpening = 2 // assistant messages
	s.Messages, s.fresh = nil, nil
	replies, shift := 0, 0
	for _, m := range messages {
		m.Seq += shift
		if m.Kind == transcript.Assistant {
			replies++
		}
		if m.Kind != transcript.Summary {
			s.Messages, s.fresh = append(s.Messages, m), append(s.fresh, m)
			continue
		}
		doc, err := parseSealed(m.Text)
		damaged := err != nil && strings.Contains(m.Text, transcript.CheckpointMarker)
		if damaged {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the checkpoint in message %d is read as a host's summary: %v", m.Seq, err))
		}
		prose := m
		// Where a result is due, a checkpoint is something that a command printed.
		printed := len(s.Messages) > 0 && len(s.Messages[len(s.Messages)-1].Calls) > 0
		switch {
		case doc != nil && doc.Last < m.Seq && replies > 0:
			s.Compacted, prose.Text = doc.Last, ""
		case doc != nil && replies <= longestOpening && !printed:
			s.carry(doc)
			shift += max(doc.Last, m.Seq) - m.Seq
			m.Seq = max(doc.Last, m.Seq)
			prose.Seq, prose.Text = m.Seq, ""
		case doc == nil && !damaged && replies > longestOpening:
			prose.Text = ""
		}
		s.Messages, s.fresh = append(s.Messages, m), append(s.fresh, prose)
	}
	return s
}

// parseSealed parses a checkpoint that is as it was written.
func parseSealed(content string) (*Document, error) {
	doc, _, err := Parse(content)
	if err == nil && !doc.Sealed {
		return nil, errors.New("its text has been changed")
	}
	return doc, err
}

// carry makes doc stand for the messages so far. Requests that precede it and that it
// lacks are added to it.
func (s *Source) carry(doc *Document) {
	s.Compacted, s.earlier = doc.Last, doc.earlier()
	for _, m := range s.fresh {
		isQuoted := slices.ContainsFunc(doc.Entries, func(e Entry) bool {
			return e.Speaker == state.User && e.Seq == m.Seq && newPattern(e.Text, cutRules{}).matches(text.Plain(m.Text))
		})
		if m.Kind == transcript.Request && !isQuoted {
			request := state.Item{Seq: m.Seq, Speaker: state.User, Text: text.Plain(m.Text)}
			s.earlier.Items = append(s.earlier.Items, state.CarriedItem{Item: request})
			s.earlier.Lost.Requests = max(0, s.earlier.Lost.Requests-1)
		}
	}
	s.fresh = nil
}

// State returns what happened in the span.
func (s *Source) State(tools state.Tools) *state.State {
	return state.Build(s.fresh, state.Options{Earlier: s.earlier, Tools: tools})
}

// Last returns the number of the last message, or 0 if there is none.
func (s *Source) Last() int {
	if len(s.Messages) == 0 {
		return 0
	}
	return s.Messages[len(s.Messages)-1].Seq
}

// HasNews reports whether anyone said or did anything that no checkpoint of ours
// covers.
func (s *Source) HasNews() bool {
	return slices.ContainsFunc(s.fresh, func(m transcript.Message) bool {
		switch m.Kind {
		case transcript.System, transcript.Injected:
			return false
		case transcript.Summary:
			return m.Text != ""
		default:
			return m.Seq > s.Compacted
		}
	})
}

// message returns the message with a number, or nil.
func (s *Source) message(seq int) *transcript.Message {
	at, found := slices.BinarySearchFunc(s.Messages, seq, func(m transcript.Message, seq int) int { return m.Seq - seq })
	if !found {
		return nil
	}
	return &s.Messages[at]
}
