package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// A reader builds one transcript.
type reader struct {
	Transcript
	name string

	// What was skipped.
	comments, damaged, blocks, unread tally
	skipped                           []skipped

	// oneToOne drops the injected text around a request instead of making a
	// message of it, and keeps empty messages, so that Seq is the record's number.
	oneToOne bool
	// scaffold reads fenced commands as calls, and the replies as their results.
	scaffold bool

	place *Place
	// callIDs maps each call ID, the host's or ours, to ours for its latest use.
	callIDs map[string]string
	// jobs maps the handle of each job in the background to the call that started it.
	jobs map[string]string
	// unanswered holds the open calls of the latest assistant message.
	unanswered []openCall

	// Buffers that one record after another reuses.
	validator jx.Decoder
	decoded   []Message
	texts     []string
}

type openCall struct{ hostID, id string }

func newReader(name string) *reader {
	r := &reader{name: name, callIDs: map[string]string{}, jobs: map[string]string{}}
	r.history.folds = map[int]fold{}
	return r
}

// readDocument recognises the format of text and reads it.
func (r *reader) readDocument(text value) error {
	r.source.document = text
	if err := r.splitRecords(); err != nil {
		return err
	}
	records := r.source.records
	if len(records) == 0 && r.source.list == "" {
		return &Error{Name: r.name, Err: fmt.Errorf("%w: the input is empty", ErrFormat)}
	}
	if len(records) == 1 && r.source.list == "" {
		if wrapped, err := r.readWrapper(records[0]); wrapped {
			return err
		}
	}
	for _, record := range records {
		if !record.isObject() {
			break
		}
		o := record.object()
		if o.get("role") != "" && o.get("message") == "" {
			break
		}
		if read := r.recogniseLog(o); read != nil {
			r.Messages = make([]Message, 0, len(records))
			read()
			return nil
		}
	}
	return r.readList("")
}

// recogniseLog returns the reader of the only log that o can be a record of, or nil.
func (r *reader) recogniseLog(o object) func() {
	switch kind := o.text("type"); {
	case o.get("data") != "" && o.get("seq") != "", kind == "session" && o.get("createdAt", "delegationDepth") != "":
		return r.readHarness
	case kind == "session" && o.get("timestamp") != "", kind == "message" && o.get("message").isObject():
		return r.readPi
	case o.get("payload").isObject() && (kind == "session_meta" || kind == "response_item"):
		return r.readCodex
	case (kind == "user" || kind == "assistant") && o.get("message").isObject(), o.get("leafUuid", "sessionId") != "" && kind != "":
		return r.readClaudeCode
	}
	return nil
}

// add numbers m, places it, ties it to its call and appends it.
func (r *reader) add(m Message) {
	if !r.oneToOne && m.Kind != Result && m.Kind != Summary && m.Text == "" && len(m.Calls)+len(m.Images) == 0 {
		return
	}
	switch m.Kind {
	case Assistant:
		r.unanswered = r.unanswered[:0]
		r.openCalls(m.Calls)
	case Result:
		m.CallID = r.answer(m.CallID)
		if m.Outcome != nil && m.Outcome.End == Running && r.jobs[m.Outcome.Job] == "" {
			r.jobs[m.Outcome.Job] = m.CallID
		}
	case System, Injected:
		if isJobNotice(m.Text) {
			r.tieNotice(&m)
		}
		if m.Place = contextPlace(m.Text); m.Place == nil && m.Kind == System && len(r.Messages) == 0 {
			m.Place = promptPlace(m.Text)
		}
	case Request, Summary:
	}
	if m.Place != nil {
		r.moveTo(*m.Place)
	}
	m.Seq, m.Place = len(r.Messages)+1, r.place
	r.Messages = append(r.Messages, m)
}

// extend adds the next piece of a response that the host logs in pieces.
func (r *reader) extend(piece Message) {
	last := r.last()
	if piece.Kind != Assistant || last == nil || last.Kind != Assistant || last.Text != "" && piece.Text != "" {
		r.add(piece)
		return
	}
	r.openCalls(piece.Calls)
	last.ID = cmp.Or(piece.ID, last.ID)
	last.Text += piece.Text
	last.Calls = append(last.Calls, piece.Calls...)
	last.Images = append(last.Images, piece.Images...)
}

func (r *reader) last() *Message {
	if len(r.Messages) == 0 {
		return nil
	}
	return &r.Messages[len(r.Messages)-1]
}

// openCalls gives each call an ID of its own and awaits its result.
func (r *reader) openCalls(calls []Call) {
	for i := range calls {
		hostID, id := calls[i].ID, calls[i].ID
		for n := len(r.callIDs) + 1; id == "" || r.callIDs[id] != ""; n++ {
			id = "call_" + strconv.Itoa(n)
		}
		r.callIDs[id] = id
		if hostID != "" {
			r.callIDs[hostID] = id
		}
		calls[i].ID = id
		r.unanswered = append(r.unanswered, openCall{hostID, id})
	}
}

// answer returns our ID of the call that a result with the host's ID answers.
// A result without an ID answers the first open call.
func (r *reader) answer(hostID string) string {
	const window = 256 // bounds the search among very many parallel calls
	near := r.unanswered[:min(len(r.unanswered), window)]
	if i := slices.IndexFunc(near, func(c openCall) bool { return hostID == "" || c.hostID == hostID }); i >= 0 {
		id := near[i].id
		copy(near[1:], near[:i])
		r.unanswered = r.unanswered[1:]
		return id
	}
	if id, ok := r.callIDs[hostID]; ok {
		return id
	}
	return hostID
}

// addFold adds the summary of a compaction that the log records.
func (r *reader) addFold(summary Message, apply fold) {
	summary.Kind = Summary
	r.add(summary)
	r.history.folds[len(r.Messages)] = apply
}

func (r *reader) warn(text string) { r.Warnings = append(r.Warnings, text) }

// finish reports what was skipped and returns the transcript.
func (r *reader) finish() *Transcript {
	if t := r.comments; t.count > 0 {
		r.warn(r.errorAt(t.first, fmt.Errorf("skipped a comment line%s", t.more())).Error())
	}
	if t := r.damaged; t.count > 0 {
		what := "a damaged line"
		if r.onlyLastLineIsTorn() {
			what = "a torn last line"
		}
		r.warn(fmt.Sprintf("%v; skipped %s%s", r.syntaxError(t.first), what, t.more()))
	}
	if t := r.blocks; t.count > 0 {
		r.warn(r.errorAt(t.first, fmt.Errorf("skipped content of type %.40q%s", t.first.get("type").text(), t.more())).Error())
	}
	if t := r.unread; t.count > 0 {
		r.warn(r.errorAt(t.first, fmt.Errorf("skipped a message with an unknown role or content%s", t.more())).Error())
	}
	for _, s := range r.skipped {
		r.warn(r.errorAt(s.first, fmt.Errorf("skipped %s%s", s.what, s.more())).Error())
	}
	transcript := r.Transcript
	return &transcript
}

func (t tally) more() string {
	if t.count == 1 {
		return ""
	}
	return fmt.Sprintf(" and %d more", t.count-1)
}

func (r *reader) onlyLastLineIsTorn() bool {
	document, line := r.source.document, r.damaged.first
	return strings.Trim(string(document[document.offsetOf(line)+len(line):]), whiteSpace) == ""
}

type skipped struct {
	what string
	tally
}

// skip notes a part of the input that was not read.
func (r *reader) skip(what string, part value) {
	i := slices.IndexFunc(r.skipped, func(s skipped) bool { return s.what == what })
	if i < 0 {
		i = len(r.skipped)
		r.skipped = append(r.skipped, skipped{what: what})
	}
	r.skipped[i].add(part)
}
