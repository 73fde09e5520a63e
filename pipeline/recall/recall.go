// Package recall gives back the exact text that a checkpoint cites or left out,
// by literal search or by citation number, one page at a time.
package recall

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/structural-compression/continuum/transcript"
)

// DefaultMaxChars is the size of a page unless a [Query] sets another.
const DefaultMaxChars = 12000

// Query says what to recall. It needs Text, a range, or both.
type Query struct {
	// Text is found literally, ignoring letter case. The answer is then the
	// passages around it; without it, whole messages.
	Text string `json:"query"`
	// From and To are the first and last Seq. Zero leaves that end open.
	From int `json:"fromSeq"`
	To   int `json:"toSeq"`
	// Offset is the number of characters of the answer to pass over.
	Offset int `json:"offset"`
	// MaxChars caps the page, in characters. Zero means DefaultMaxChars.
	MaxChars int `json:"maxChars"`
}

// Page is part of an answer. The pages of a query, joined, are the whole answer.
// Messages come oldest first, so pages stay valid while a log grows.
type Page struct {
	Text string
	// Next is the Offset of the next page, or 0 on the last.
	Next int
}

// Validate reports a query that no conversation could answer.
func (q Query) Validate() error {
	switch {
	case min(q.From, q.To, q.Offset, q.MaxChars) < 0:
		return errors.New("message numbers, the offset and the cap cannot be negative")
	case q.Text == "" && q.From == 0 && q.To == 0:
		return errors.New("give text to search for, or a range of messages; they count from 1")
	case q.To != 0 && q.To < q.From:
		return fmt.Errorf("the range ends at %d, before its start at %d", q.To, q.From)
	}
	return nil
}

func (q Query) covers(seq int) bool { return q.From <= seq && (q.To == 0 || seq <= q.To) }

// Find returns one page of the answer to q. A search that finds nothing gives a
// page that says so; a range that holds no message is an error.
func Find(messages []transcript.Message, q Query) (Page, error) {
	if err := q.Validate(); err != nil {
		return Page{}, err
	}
	page := pager{skip: q.Offset, room: cmp.Or(q.MaxChars, DefaultMaxChars)}
	search := newSearch(q)
	tools := map[string]string{} // by call ID
	searched, answered := 0, false
	for i := 0; i < len(messages) && !page.overflowed; i++ {
		m := &messages[i]
		for _, call := range m.Calls {
			tools[call.ID] = call.Name
		}
		if !q.covers(m.Seq) {
			continue
		}
		searched++
		if q.Text == "" {
			page.write(heading(m, tools, ""), body(m), "\n\n")
			answered = true
		} else if search.writeMatches(&page, m, tools) {
			answered = true
		}
	}
	switch {
	case searched == 0 && len(messages) > 0:
		return Page{}, fmt.Errorf("no message is in that range; they run from %d to %d", messages[0].Seq, messages[len(messages)-1].Seq)
	case !answered:
		return Page{Text: fmt.Sprintf("No match in %d messages.\n", searched)}, nil
	case page.text.Len() == 0:
		return Page{}, fmt.Errorf("offset %d is past the answer, which has %d characters", q.Offset, q.Offset-page.skip)
	case page.overflowed:
		return Page{page.text.String(), q.Offset + utf8.RuneCountInString(page.text.String())}, nil
	}
	return Page{Text: page.text.String()}, nil
}

// heading returns the line that cites m and names its speaker.
func heading(m *transcript.Message, tools map[string]string, note string) string {
	speaker := m.Kind.String()
	switch m.Kind {
	case transcript.Request:
		speaker = "user"
	case transcript.Injected:
		speaker = "host"
	case transcript.Result:
		speaker = "tool output"
		if name := tools[m.CallID]; name != "" {
			speaker += " of " + name
		}
		if m.Failed {
			speaker += ", failed"
		}
	default:
	}
	if len(m.Images) > 0 {
		speaker += fmt.Sprintf(", with %d image(s)", len(m.Images))
	}
	return fmt.Sprintf("[#%d %s%s]\n", m.Seq, speaker, note)
}

// body returns the text of m, then each call with its arguments.
func body(m *transcript.Message) string {
	if len(m.Calls) == 0 {
		return m.Text
	}
	lines := []string{m.Text}
	for _, call := range m.Calls {
		lines = append(lines, "call "+call.Name)
		for _, arg := range call.Args {
			lines = append(lines, arg.Key+": "+arg.Value)
		}
	}
	if m.Text == "" {
		lines = lines[1:]
	}
	return strings.Join(lines, "\n")
}

// A pager keeps one window of the characters written to it.
type pager struct {
	skip, room int
	text       strings.Builder
	overflowed bool
}

func (p *pager) write(parts ...string) {
	for _, part := range parts {
		part = part[take(part, &p.skip):]
		end := take(part, &p.room)
		p.text.WriteString(part[:end])
		p.overflowed = p.overflowed || end < len(part)
	}
}

// take returns the length in bytes of up to *count characters of text, and
// lowers *count by as many.
func take(text string, count *int) int {
	for i := range text {
		if *count == 0 {
			return i
		}
		*count--
	}
	return len(text)
}
