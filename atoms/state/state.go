package state

import (
	"slices"
	"sort"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// None is the index of something that does not exist.
const None = text.None

// A State is what happened in a span of messages. Nothing in it may be changed.
type State struct {
	// Last is the number of the span's last message.
	Last int
	// Passages holds the texts in the order of the conversation, and then the to-dos and
	// the computed facts. The other fields refer to them by index.
	Passages []Passage

	Turns []Turn
	// Live is the first turn of the work at hand: the last one, or the first of a run that
	// leads up to it without a reply. It is 0 if there are no turns.
	Live int

	Steps   []Step
	Notices []Notice
	// Checks holds the latest run of each test, build or lint command, newest first.
	Checks []Check
	Todos  []TodoItem
	// Files and Commits are passages, oldest first; the files that only git reported come before
	// the others. Place has those of the root, the directory and the branch, as far as they are known.
	Files, Commits, Place []int
	// Root is the folder that relative paths start from, or "".
	Root string
	// Lost counts what an earlier checkpoint left out.
	Lost Counts

	// unrun names the checks that the work at hand asks for, and that have not run since its last edit.
	unrun []string
}

// A Passage is an item with its place in the conversation.
type Passage struct {
	Item
	// Step is the step that it belongs to, or None.
	Step int
	// Order sorts passages as they happened, but with each output directly after its call.
	Order int
	// Carried reports that it comes from an earlier checkpoint, and Ruled has the parts
	// that stood there as rules.
	Carried bool
	Ruled   []text.Range
}

// A Span is a range of one passage's text.
type Span struct {
	Passage int
	text.Range
}

// A Turn is a request, or a slash command, and the work that followed it.
type Turn struct {
	// Request is a passage. Reply is the one with which the assistant ended the turn, and
	// Said its last words, whether or not they did; each may be None.
	Request, Reply, Said int
	Calls                int
}

// A Step is a tool call with its result.
type Step struct {
	Action Action
	// Call and Result are passages. Result is None if there is none, and is a poll's if
	// the call went on in the background.
	Call, Result int
	// Parts are the ranges of the call's text that say what it does: its arguments, or a
	// path and the lines that are new.
	Parts []text.Range
	// Output is the tool's own text within the result, and Typed the user's.
	Output, Typed text.Range
	// Script is the command of a Run, and Dir the folder that it starts in.
	Script shell.Script
	Dir    string
	// Paths are the files that it reads or changes, relative to the root if below it.
	Paths []string
	// Stale reports that a later step changed what it read or wrote.
	Stale bool
	// IsCheck reports that it tests, builds or lints.
	IsCheck bool
	// Lasting reports that it changes something outside the files, or tried to.
	Lasting bool
	// Absorbed reports that it has no effect, or that its effect is told elsewhere: a poll's in
	// the step that it polled, and a to-do tool's in Todos.
	Absorbed bool

	// replaced has the texts that later edits of its file replaced, where "" is all of it.
	replaced []string
}

// A Notice is a message from the host that is more than boilerplate.
type Notice struct {
	Kind transcript.NoticeKind
	Span
}

// A Check is the latest run of a test, build or lint command.
type Check struct {
	Step int
	// Failing reports a failure, by its status or by its output.
	Failing bool
	// Related is the step of a later run of the same tool, or None. Overtaken reports
	// that this one passed, and is broad enough that it probably ran the check too.
	Related   int
	Overtaken bool
}

// A TodoItem is a to-do in its latest state.
type TodoItem struct {
	// Title is a passage; Details is one or None.
	Title, Details int
	// Touched is the message that last set its progress.
	Touched int
}

// Text returns the text of a span.
func (s *State) Text(span Span) string { return span.Of(s.Passages[span.Passage].Text) }

// Whole returns the span of a passage, without the white space at its ends.
func (s *State) Whole(passage int) Span { return Span{passage, text.Whole(s.Passages[passage].Text)} }

// Clip returns the start of a span, of at most size bytes; see [text.Range.Clip].
func (s *State) Clip(span Span, size int) Span {
	return Span{span.Passage, span.Clip(s.Passages[span.Passage].Text, size)}
}

// Facts returns what is known about a step.
func (s *State) Facts(step int) Facts { return s.Passages[s.Steps[step].Call].Facts }

// TurnAt returns the turn that message seq belongs to, or None before the first.
func (s *State) TurnAt(seq int) int {
	return sort.Search(len(s.Turns), func(i int) bool { return s.Passages[s.Turns[i].Request].Seq > seq }) - 1
}

// IsLive reports whether message seq belongs to the work at hand.
func (s *State) IsLive(seq int) bool {
	return len(s.Turns) == 0 || seq >= s.Passages[s.Turns[s.Live].Request].Seq
}

// LatestRequest returns the last turn that a person opened with words, or None.
func (s *State) LatestRequest() int {
	for i, turn := range slices.Backward(s.Turns) {
		if s.Passages[turn.Request].Speaker == User {
			return i
		}
	}
	return None
}

// Totals counts what there is to show, an earlier checkpoint's losses included.
func (s *State) Totals() Counts {
	totals := s.Lost
	totals.Files += len(s.Files)
	for _, turn := range s.Turns {
		if s.Passages[turn.Request].Speaker == User {
			totals.Requests++
		}
	}
	for _, todo := range s.Todos {
		if s.Passages[todo.Title].Facts.Progress != Done {
			totals.OpenTodos++
		}
	}
	for i := range s.Steps {
		if s.Steps[i].Lasting {
			totals.Actions++
		}
	}
	return totals
}

// add appends a passage, and returns its index.
func (s *State) add(item Item, step int) int {
	order := 2 * len(s.Passages)
	if step != None && item.Speaker != Call && item.Speaker != Plan {
		order = s.Passages[s.Steps[step].Call].Order + 1
	}
	s.Passages = append(s.Passages, Passage{Item: item, Step: step, Order: order})
	return len(s.Passages) - 1
}

// output returns the tool's own text in a step's result.
func (s *State) output(step *Step) string {
	if step.Result == None {
		return ""
	}
	return step.Output.Of(s.Passages[step.Result].Text)
}
