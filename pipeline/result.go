package pipeline

import (
	"errors"

	"github.com/structural-compression/continuum/atoms/llm"
	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// A Result is a published checkpoint.
type Result struct {
	// Text is the checkpoint, without a final line break.
	Text string `json:"text"`
	// Images are the retained images, newest first.
	Images []transcript.Image `json:"-"`
	Audit  Audit              `json:"audit"`
}

// An Audit records how a checkpoint was made. It holds no conversation text, and a model's
// only in [Extraction.FailedQuotes].
type Audit struct {
	// Mode is the mode that made the checkpoint, after any step down.
	Mode               string  `json:"mode"`
	Structure          string  `json:"structure"`
	Selector           string  `json:"selector"`
	SelectionThreshold float64 `json:"selectionThreshold"`
	MinKeep            int     `json:"minKeep"`

	// Messages, Requests and ToolCalls count what the transcript holds, whole.
	Messages  int `json:"messages"`
	Requests  int `json:"requests"`
	ToolCalls int `json:"toolCalls"`
	// SpanTokens is the size of the span without system prompts, at four characters a token.
	SpanTokens int `json:"spanTokens"`
	// Tokens is the size of the checkpoint, and Budget the size that it was allowed.
	Tokens int `json:"tokens"`
	Budget int `json:"budget"`

	// Candidates and Kept count the items that were offered and taken, supports included.
	Candidates int `json:"candidates"`
	Kept       int `json:"kept"`
	// Supports counts the kept supports, and DemotedSupports those that exceeded
	// their share of the budget and competed like any other item.
	Supports        int `json:"supports"`
	DemotedSupports int `json:"demotedSupports"`
	Images          int `json:"images"`

	// Solve is nil if the checkpoint is plain verbatim text.
	Solve *kkt.Stats `json:"solve,omitempty"`
	// Extraction is nil unless a model was asked.
	Extraction *Extraction `json:"extraction,omitempty"`
	// StepsDown names each step down the ladder.
	StepsDown   []StepDown  `json:"stepsDown"`
	Warnings    []string    `json:"warnings,omitempty"`
	Certificate Certificate `json:"certificate"`
}

// Extraction describes the model call.
type Extraction struct {
	// Claims counts the model's items, and Verified those whose quote was found.
	Claims   int `json:"claims"`
	Verified int `json:"verified"`
	// Demoted counts the quotes that were found under a speaker who cannot say such a thing,
	// and Released the passages that the model called finished or withdrawn.
	Demoted  int `json:"demoted"`
	Released int `json:"released"`
	// FailedQuotes are the starts of the quotes that the conversation does not have.
	FailedQuotes []string  `json:"failedQuotes,omitempty"`
	Usage        llm.Usage `json:"usage"`
}

// A StepDown is one step down the ladder.
type StepDown struct {
	// To is "local atoms" or "plain verbatim text".
	To     string `json:"to"`
	Reason string `json:"reason"`
}

// The rungs of the ladder below the first.
const (
	RungLocal = "local atoms"
	RungPlain = "plain verbatim text"
)

// TextChecks are the checks on the published bytes.
type TextChecks = checkpoint.Certificate

// StructureChecks are the checks on the solve, the selection and the condensation.
type StructureChecks = certify.Certificate

// A Certificate holds the checks that a checkpoint passed. In JSON its parts form
// one object. Plain verbatim text has no StructureChecks.
type Certificate struct {
	TextChecks
	*StructureChecks
}

// ErrNoMessages reports a transcript that is nil or empty.
var ErrNoMessages = errors.New("the conversation has no messages")

// A Refusal is the error for a span that gets no checkpoint. A host should leave
// the conversation as it is, or use its own summariser.
type Refusal struct {
	Reason RefusalReason
	Detail string
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Detail }

// A RefusalReason says why there is no checkpoint.
type RefusalReason string

// The reasons for a refusal.
const (
	Off            RefusalReason = "compaction is off"
	NothingToDo    RefusalReason = "nothing to do"
	NoNextStep     RefusalReason = "no next step"
	BudgetTooSmall RefusalReason = "budget too small"
	CannotShrink   RefusalReason = "cannot shrink"
	Uncertified    RefusalReason = "no certificate"
)
