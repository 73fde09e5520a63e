package atoms

import (
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// An Extractor finds one sort of candidate. It must not change the state.
type Extractor func(s *state.State) []Atom

// An Atom is one candidate for a checkpoint.
type Atom struct {
	Kind Kind
	// Section is where it is shown. A passage is shown in one section, which the first
	// atom on it decides; only a request, or a long reply, may be parted.
	Section layout.Section
	// Spans are what it shows. They may be empty if it only stands for its Needs.
	Spans []state.Span
	// Needs are spans without which it would mislead, such as the lead-in of a list. They
	// are shown whenever it is, together with what they need in turn.
	Needs []state.Span
	// Dependent reports that it is shown only where another atom needs it.
	Dependent bool
	// Spare reports that a reader has little use for it, so that it counts as dearer than it is, and has no tier.
	Spare bool
	Tier  Tier
	Pin   Pin
	// Load, if positive, replaces the load that the weights give it. A load is the expected
	// number of facts in the atom that a successor will need; 0.1 is high.
	Load float64
	// Note is a model's own remark on it, which a checkpoint may show as unverified.
	Note     string
	Features Features
}

// A Kind is a sort of text, with a base load of its own.
type Kind uint8

// The kinds.
const (
	Custom   Kind = iota // from a caller's extractor
	Request              // the user's words
	Answer               // the user's words, through a tool
	Reply                // prose that ended a turn
	Prose                // prose in mid-turn
	Todo                 // a to-do
	Plan                 // a plan, or the instructions of a command
	Run                  // a command
	Edit                 // a change to a file
	Look                 // a read or a search
	Act                  // another call
	Output               // what a command or a tool said
	Listing              // what a read or a search showed
	Report               // another agent's words, or a host's summary
	File                 // a changed file
	Fact                 // the directory, the branch, or a commit
	Story                // a request's opening with that of its outcome
	Verbatim             // a whole text, for the verbatim block
	numKinds
)

var kindNames = [numKinds]string{
	"custom", "request", "answer", "reply", "prose", "todo", "plan", "run", "edit", "look", "act",
	"output", "listing", "report", "file", "fact", "story", "verbatim",
}

// String returns the name of k.
func (k Kind) String() string { return kindNames[k] }

// A Tier is a class of atoms with a share of the budget of its own.
type Tier uint8

// The tiers. The open one takes whatever the others leave.
const (
	TierOpen Tier = iota
	TierNow
	TierStory
	TierFiles
	TierCommands
	TierAhead
	TierWritten
	TierUnsaved
	NumTiers
)

// String returns the name of t.
func (t Tier) String() string {
	return [NumTiers]string{"open", "now", "story", "files", "commands", "ahead", "written", "unsaved"}[t]
}

// A Pin asks for an atom to be a support, which is kept whatever its load. When supports
// exceed their share of the budget, those with the lowest pin give way first.
type Pin uint8

// The pins, from none to the one that never gives way.
const (
	Unpinned    Pin = iota
	PinIfRoom       // what is kept if there is room, such as a rule inside a paste
	PinContext      // what makes the latest words understood
	PinAction       // something that must not be done twice
	PinOpenLoop     // an open to-do, a failure with no later pass, or a running command
	PinRule         // a standing rule
	PinState        // the directory, the latest words, and the rest of the latest request
	PinNextStep     // the start of the next step
)

// quote returns an atom that shows spans.
func quote(kind Kind, section layout.Section, spans ...state.Span) Atom {
	return Atom{Kind: kind, Section: section, Spans: spans}
}

// pinned returns a with a pin.
func (a Atom) pinned(pin Pin) Atom {
	a.Pin = max(a.Pin, pin)
	a.Dependent, a.Spare = a.Dependent && pin == Unpinned, a.Spare && pin == Unpinned
	return a
}
