package checkpoint

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// Digest identifies the content of the span, however its file was encoded.
func (s *Source) Digest() string { return digestAfter(sha256.New(), s.Messages) }

// digestAfter returns the digest of messages that follow those which h has taken.
func digestAfter(h hash.Hash, messages []transcript.Message) string {
	w := bufio.NewWriterSize(h, 16<<10)
	// Writing to a hash cannot fail.
	for i := range messages {
		_, _ = w.Write(strconv.AppendBool(append(w.AvailableBuffer(), byte(messages[i].Kind)), messages[i].Failed))
		for content := range texts(&messages[i]) {
			_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(len(content))))
			_, _ = w.WriteString(content)
		}
	}
	_ = w.Flush()
	return hex.EncodeToString(h.Sum(nil)[:8])
}

// asDigested returns the messages as they were when they had a digest, or nil. A host
// writes a response block by block, so the last one may have grown since.
func asDigested(messages []transcript.Message, digest string) []transcript.Message {
	last := len(messages) - 1
	for last > 0 && messages[last].Kind == transcript.Result {
		last--
	}
	if last < 0 {
		return nil
	}
	before := sha256.New()
	digestAfter(before, messages[:last])
	tail := slices.Clone(messages[last:])
	for stage := range stagesOf(messages[last]) {
		tail[0] = stage
		resumed, err := before.(hash.Cloner).Clone()
		if err == nil && digestAfter(resumed, tail) == digest {
			return slices.Concat(messages[:last], tail)
		}
	}
	return nil
}

// stagesOf yields a message, and then what it may have been while it was being written.
func stagesOf(m transcript.Message) iter.Seq[transcript.Message] {
	const most = 64
	return func(yield func(transcript.Message) bool) {
		if !yield(m) || m.Kind != transcript.Assistant {
			return
		}
		whole := m.Text
		for tried := 0; tried < most*most; {
			for calls := len(m.Calls); calls >= max(0, len(m.Calls)-most); calls-- {
				stage := m
				stage.Calls = m.Calls[:calls]
				if tried++; !yield(stage) {
					return
				}
			}
			if m.Text == "" || len(whole)-len(m.Text) > 64<<10 {
				return
			}
			m.Text = m.Text[:max(0, strings.LastIndexByte(m.Text, '\n'))]
		}
	}
}

// Size returns the number of tokens in the span, system prompts aside. It stops counting
// soon after enough.
func (s *Source) Size(count tokens.Counter, enough float64) float64 {
	size := 0.0
	for i := 0; i < len(s.Messages) && size < enough; i++ {
		if m := &s.Messages[i]; m.Kind != transcript.System {
			size += messageSize(m, count, enough-size)
		}
	}
	return size
}

// messageSize returns the number of tokens in a message's text and calls, or at least enough.
func messageSize(m *transcript.Message, count tokens.Counter, enough float64) float64 {
	const ample = 16 // bytes for each token
	size := 0.0
	for text := range texts(m) {
		if start := ample * (enough + 1); start > 0 && start < float64(len(text)) && count(text[:int(start)]) >= enough+ample {
			return size + enough
		}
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
