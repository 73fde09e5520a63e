package checkpoint

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/tokens"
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

	// fresh is what is left to extract atoms from, beside earlier.
	fresh   []transcript.Message
	earlier *atoms.Earlier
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

// parseSealed parses a checkpoint whose supports are as they were written.
func parseSealed(text string) (*Document, error) {
	doc, _, err := Parse(text)
	if err == nil && doc.seal != doc.computeSeal() {
		return nil, errors.New("its supports have been changed")
	}
	return doc, err
}

// carry makes doc stand for the messages so far. Requests that precede it and that
// it lacks are added to it.
func (s *Source) carry(doc *Document) {
	s.Compacted, s.earlier = doc.Last, &atoms.Earlier{Last: doc.Last, Entries: doc.Entries}
	quoted := map[int]string{}
	for _, e := range doc.Entries {
		if e.Speaker == atoms.User {
			quoted[e.Seq] = e.Text
		}
	}
	for _, m := range s.fresh {
		if m.Kind == transcript.Request && !matches(quoted[m.Seq], m.Text) {
			request := atoms.Passage{Seq: m.Seq, Speaker: atoms.User, Text: m.Text}
			s.earlier.Entries = append(s.earlier.Entries, atoms.Entry{Passage: request, Section: atoms.Intent})
		}
	}
	s.fresh = nil
}

// Extract returns the atoms of the span. It fills in opts.Earlier.
func (s *Source) Extract(opts atoms.Options) *atoms.Set {
	opts.Earlier = s.earlier
	return atoms.Extract(s.fresh, opts)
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

// Digest identifies the content of the span, however its file was encoded.
func (s *Source) Digest() string {
	hash := sha256.New()
	w := bufio.NewWriterSize(hash, 16<<10)
	// Writing to a hash cannot fail.
	for i := range s.Messages {
		_, _ = w.Write(strconv.AppendBool(append(w.AvailableBuffer(), byte(s.Messages[i].Kind)), s.Messages[i].Failed))
		for text := range texts(&s.Messages[i]) {
			_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(len(text))))
			_, _ = w.WriteString(text)
		}
	}
	_ = w.Flush()
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Size returns the number of tokens in the span, system prompts aside. It stops
// counting soon after enough.
func (s *Source) Size(count tokens.Counter, enough float64) float64 {
	size := 0.0
	for i := 0; i < len(s.Messages) && size < enough; i++ {
		if m := &s.Messages[i]; m.Kind != transcript.System {
			size += MessageSize(m, count)
		}
	}
	return size
}

// MessageSize returns the number of tokens in a message's text and calls.
func MessageSize(m *transcript.Message, count tokens.Counter) float64 {
	size := 0.0
	for text := range texts(m) {
		size += count(text)
	}
	return size
}

func texts(m *transcript.Message) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(m.Text) {
			return
		}
		for _, call := range m.Calls {
			if !yield(call.Name) {
				return
			}
			for _, arg := range call.Args {
				if !yield(arg.Value) {
					return
				}
			}
		}
	}
}
