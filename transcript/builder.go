package transcript

import "cmp"

// A Builder collects the messages that a [Format] reads.
type Builder struct {
	in       *Input
	messages []Message
	history  history
	place    *Place
	pairing
	warnings

	// record is the part of the input that is being decoded.
	record value
	// dialect decodes the blocks that only this format has, or is nil. It reports
	// false for the others.
	dialect func(c *content, block value, o object) bool
	// oneToOne drops the injected text around a request instead of making a
	// message of it, and keeps empty messages, so that Seq is the record's number.
	oneToOne bool
	// scaffold reads fenced commands as calls, and the replies as their results.
	scaffold bool
	// begun reports that a request, a summary or a response has been added.
	begun bool
	// responses counts the messages of the model.
	responses int

	// Buffers for one record after another: its messages, and its content if that is a string.
	decoded []Message
	text    [1]string
}

func newBuilder(in *Input) *Builder {
	return &Builder{
		in:      in,
		history: history{folds: map[int]fold{}},
		pairing: pairing{calls: map[string]*Call{}, jobs: map[string]string{}},
	}
}

// Add appends a message, unless it is empty and neither a [Result] nor a [Summary].
// It sets Seq, and Place if that is nil. A call without an ID is given one, and a
// Result without a CallID answers the first open call of the latest response.
func (b *Builder) Add(m Message) {
	if !b.oneToOne && m.Kind != Result && m.Kind != Summary && m.isEmpty() {
		return
	}
	switch m.Kind {
	case Assistant:
		if !b.begun {
			b.acceptOpening()
		}
		b.responses++
		b.unanswered = b.unanswered[:0]
		b.open(m.Calls)
	case Result:
		b.answer(&m)
	case System, Injected:
		if isJobNotice(m.Text) {
			b.tieNotice(&m)
		}
		m.Place = cmp.Or(m.Place, contextPlace(m.Text))
		if m.Place == nil && m.Kind == System && len(b.messages) == 0 {
			m.Place = promptPlace(m.Text)
		}
	case Request, Summary:
	}
	if m.Place != nil {
		b.moveTo(*m.Place)
	}
	b.begun = b.begun || m.Kind != System && m.Kind != Injected
	m.Seq, m.Place = len(b.messages)+1, b.place
	b.messages = append(b.messages, m)
}

func (m *Message) isEmpty() bool { return m.Text == "" && len(m.Calls)+len(m.Images) == 0 }

// addAll adds the messages of the record that the host calls id.
func (b *Builder) addAll(id string, messages []Message) {
	for _, m := range messages {
		m.ID = id
		b.Add(m)
	}
}

// extend adds the next piece of a response that the host logs in pieces.
func (b *Builder) extend(piece Message) {
	last := b.last()
	if piece.Kind != Assistant || last == nil || last.Kind != Assistant || last.Text != "" && piece.Text != "" {
		b.Add(piece)
		return
	}
	b.open(piece.Calls)
	last.ID = cmp.Or(piece.ID, last.ID)
	last.Text += piece.Text
	last.Interim = last.Interim || piece.Interim
	last.Calls = append(last.Calls, piece.Calls...)
	last.Images = append(last.Images, piece.Images...)
}

func (b *Builder) last() *Message {
	if len(b.messages) == 0 {
		return nil
	}
	return &b.messages[len(b.messages)-1]
}

// addFold adds the summary of a compaction that the log records.
func (b *Builder) addFold(summary Message, apply fold) {
	summary.Kind = Summary
	b.Add(summary)
	b.history.folds[len(b.messages)] = apply
}

// addCompaction adds a summary that stands for all before it but the system prompt.
func (b *Builder) addCompaction(summary Message) { b.addFold(summary, foldBefore(len(b.messages)+1)) }

// rewind keeps only the first n messages.
func (b *Builder) rewind(n int) {
	for _, m := range b.messages[n:] {
		delete(b.history.folds, m.Seq)
	}
	b.messages = b.messages[:n]
	b.unanswered = nil
}

// emit adds to the messages of the record that is being decoded.
func (b *Builder) emit(messages ...Message) { b.decoded = append(b.decoded, messages...) }

// take returns what was emitted, which is valid until the next call of emit.
func (b *Builder) take() []Message {
	messages := b.decoded
	b.decoded = b.decoded[:0]
	return messages
}

// finish returns the transcript.
func (b *Builder) finish(format string) *Transcript {
	decodeArgs(b.messages)
	return &Transcript{Format: format, Messages: b.messages, Warnings: b.allWarnings(), source: b.in.source, history: b.history}
}
