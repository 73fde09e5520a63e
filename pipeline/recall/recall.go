// Package recall gives back the exact text that a checkpoint cites or left out: by
// citation number, by literal search, or as the passages that best answer a question.
// Credentials are hidden unless [Options] says otherwise.
package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/structural-compression/continuum/transcript"
)

// The size of a page, and of the answer to a question, unless a [Query] sets another.
const (
	DefaultMaxChars      = 12000
	DefaultQuestionChars = 4000
)

// Query says what to recall. It needs Text or a Question, a range, or both.
type Query struct {
	// Text is found literally, ignoring letter case. The answer is then the
	// passages around it; without it, whole messages.
	Text string `json:"query"`
	// Question is in any words. The answer is the passages that bear on it most, the
	// best first, on one page.
	Question string `json:"question"`
	// From and To are the first and last Seq. Zero leaves that end open.
	From int `json:"fromSeq"`
	To   int `json:"toSeq"`
	// Offset is the number of characters of the answer to pass over.
	Offset int `json:"offset"`
	// MaxChars caps the page, in characters. Zero means the default.
	MaxChars int `json:"maxChars"`
}

// Page is part of an answer. The pages of a query, joined, are the whole answer.
// Messages come oldest first, so pages stay valid while a log grows.
type Page struct {
	Text string
	// Next is the Offset of the next page, or 0 on the last.
	Next int
	// Empty reports that nothing matched, as Text says.
	Empty bool
}

// Validate reports a query that no conversation could answer.
func (q Query) Validate() error {
	switch {
	case min(q.From, q.To, q.Offset, q.MaxChars) < 0:
		return errors.New("message numbers, the offset and the cap cannot be negative")
	case q.Text == "" && q.Question == "" && q.From == 0 && q.To == 0:
		return errors.New("give text to search for, a question, or a range of messages; they count from 1")
	case q.Text != "" && q.Question != "":
		return errors.New("give either literal text or a question")
	case q.Question != "" && q.Offset > 0:
		return errors.New("the answer to a question has one page; raise the cap to see more")
	case q.To != 0 && q.To < q.From:
		return fmt.Errorf("the range ends at %d, before its start at %d", q.To, q.From)
	}
	return nil
}

// covered returns the messages in q's range.
func (q Query) covered(messages []transcript.Message) []transcript.Message {
	if q.From == 0 && q.To == 0 {
		return messages
	}
	return slices.DeleteFunc(slices.Clone(messages), func(m transcript.Message) bool {
		return m.Seq < q.From || q.To != 0 && m.Seq > q.To
	})
}

// Find answers one query, with credentials hidden. See [Archive.Find].
func Find(messages []transcript.Message, q Query) (Page, error) {
	return NewArchive(messages, Options{}).Find(context.Background(), q)
}

// Find returns one page of the answer to q. A search that finds nothing gives a
// page that says so; a range that holds no message is an error.
func (a *Archive) Find(ctx context.Context, q Query) (Page, error) {
	if err := q.Validate(); err != nil {
		return Page{}, err
	}
	messages := q.covered(a.messages)
	if len(messages) == 0 && len(a.messages) > 0 {
		return Page{}, fmt.Errorf("no message is in that range; they run from %d to %d", a.messages[0].Seq, a.messages[len(a.messages)-1].Seq)
	}
	if q.Question != "" {
		return a.answer(ctx, messages, q)
	}
	page := pager{skip: q.Offset, room: cmp.Or(q.MaxChars, DefaultMaxChars)}
	search := newSearch(a, q)
	answered := false
	for i := 0; i < len(messages) && !page.overflowed; i++ {
		if m := &messages[i]; q.Text == "" {
			page.write(a.heading(m, ""), a.body(m).text, "\n\n")
			answered = true
		} else if search.writeMatches(&page, m) {
			answered = true
		}
	}
	switch {
	case !answered:
		return noMatch(messages), nil
	case page.text.Len() == 0:
		return Page{}, fmt.Errorf("offset %d is past the answer, which has %d characters", q.Offset, q.Offset-page.skip)
	case page.overflowed:
		return Page{Text: page.text.String(), Next: q.Offset + utf8.RuneCountInString(page.text.String())}, nil
	}
	return Page{Text: page.text.String()}, nil
}

func noMatch(searched []transcript.Message) Page {
	return Page{Text: fmt.Sprintf("No match in %d messages.\n", len(searched)), Empty: true}
}
