package checkpoint

import (
	"errors"
	"fmt"
	"strings"
)

// ErrFailed is wrapped by the error of a certificate with a failed check.
var ErrFailed = errors.New("verification failed")

// A Certificate holds the outcome of the checks on a checkpoint's text.
type Certificate struct {
	// SpanUnchanged reports that the source has the digest in the header.
	SpanUnchanged bool `json:"spanUnchanged"`
	// Sealed reports that the text is as it was written, with nothing but a host's frame
	// around it.
	Sealed bool `json:"sealed"`
	// QuotesVerbatim reports that each quote is the text that it cites, under the right
	// speaker, but for marked cuts that split no word and drop no "not".
	QuotesVerbatim bool `json:"quotesVerbatim"`
	// FactsRecomputed reports that each fact, name and count follows from the source. It is
	// false, and no failure, for a checkpoint whose facts were worked out by other rules.
	FactsRecomputed bool `json:"factsRecomputed"`
	// InPlace reports that each entry stands in a section that admits it, in the order of
	// the conversation, and each output under its own call. It needs the facts.
	InPlace bool `json:"inPlace"`
	// SupportsPreserved reports that the supports are in the text, and
	// CarriedAnchorsPreserved that those from an earlier checkpoint are.
	SupportsPreserved       bool `json:"supportsPreserved"`
	CarriedAnchorsPreserved bool `json:"carriedAnchorsPreserved"`
	// NextStepAnchored reports that Next Step quotes the latest request, or the assistant if
	// there is none, and nothing that a tool or the host said.
	NextStepAnchored bool `json:"nextStepAnchored"`
	// WithinBudget and Shrinks concern the bytes between the markers, those included.
	WithinBudget bool `json:"withinBudget"`
	Shrinks      bool `json:"shrinks"`
	// UserMessagesVerbatim reports that every request is there whole, those of earlier
	// generations included. It is reported, not checked.
	UserMessagesVerbatim bool `json:"userMessagesVerbatim"`

	// Unchecked says what could not be checked, and why.
	Unchecked string `json:"unchecked,omitempty"`
	// NotTheUsers lists the citations of entries that a checkpoint of version 1 gives as the
	// user's words although they are not, or not all: its release took tool output, a host's
	// text or a withdrawn message for a request. The words are in the file, so this is no failure.
	NotTheUsers []int `json:"notTheUsers,omitempty"`
	// Problems describes the checks that failed. It quotes no text.
	Problems []string `json:"problems,omitempty"`
}

// Err returns nil if every check passed.
func (c Certificate) Err() error {
	if len(c.Problems) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrFailed, strings.Join(c.Problems, "; "))
}

const mostProblems = 10

// require sets a check's field, and records the problem if the check failed.
func (c *Certificate) require(field *bool, holds bool, problem string) {
	*field = holds
	if !holds && len(c.Problems) < mostProblems {
		c.Problems = append(c.Problems, problem)
	}
}

// fail records that an entry fails a check.
func (c *Certificate) fail(check *bool, e *Entry, what string) {
	c.require(check, false, fmt.Sprintf("%s, [%d] %s: %s", Title(e.Section), e.Seq, Label(e.Speaker), what))
}
