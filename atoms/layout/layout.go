// Package layout names the parts of a checkpoint, so that what chooses the text and what
// writes it need not know each other.
package layout

import "github.com/structural-compression/continuum/atoms/state"

// A Section is a part of a checkpoint.
type Section uint8

// The sections, in the order in which a checkpoint shows them: the state, the story, and
// then what is for reference.
const (
	NextStep    Section = iota // the latest request, and the assistant's latest words
	LastSteps                  // the calls since those words, with their outputs
	PendingJobs                // open to-dos, the plan, and commands that still run
	Rules                      // the user's standing rules, with what lifted them
	Workspace                  // the directory, the last commit, unsaved files and the latest checks
	OpenPlan                   // the parts of a long request that are still to do
	CurrentWork                // the work at hand, in order
	TurnBefore                 // the turn that leads up to it, which it often refers to
	History                    // each earlier request with its outcome, in order
	Actions                    // calls that changed something outside the files
	Files                      // other changed files, and what the work at hand has read and written
	Commands                   // commands that work here
	Names                      // bare names
	NumSections
)

// A Piece is a span placed in a section.
type Piece struct {
	state.Span
	Section Section
	// Pinned marks a support.
	Pinned bool
	// Note is a model's own remark on the span, or "".
	Note string
}

// Timeline returns the section in which message seq lies by its time alone.
func Timeline(s *state.State, seq int) Section {
	if s.IsLive(seq) {
		return CurrentWork
	}
	if s.Live > 0 && s.TurnAt(seq) == s.Live-1 {
		return TurnBefore
	}
	return History
}

// IsOver reports whether a section tells of turns before the work at hand.
func (section Section) IsOver() bool { return section == TurnBefore || section == History }

// Admits reports whether a passage may stand in a section. Next Step takes nothing that a
// tool or the host said and no request that is over, and only the user lays down rules.
func (section Section) Admits(s *state.State, passage int) bool {
	p := &s.Passages[passage]
	switch section {
	case NextStep:
		return admitsAsNext(s, p)
	case Rules:
		return p.Speaker == state.User || p.Facts.Typed
	case OpenPlan:
		return p.Speaker == state.User && s.IsLive(p.Seq)
	case LastSteps:
		return p.Speaker != state.User && s.IsLive(Time(s, passage))
	case CurrentWork, TurnBefore, History:
		return section == Timeline(s, Time(s, passage))
	default:
		return p.Speaker != state.User
	}
}

func admitsAsNext(s *state.State, p *state.Passage) bool {
	turn := s.TurnAt(p.Seq)
	switch p.Speaker {
	case state.User, state.Command:
		return s.IsLive(p.Seq) || turn == s.LatestRequest()
	case state.Assistant:
		return turn >= s.Live-1
	case state.Todo:
		return p.Facts.Progress != state.Done
	case state.Call, state.Summary:
		return len(s.Turns) == 0
	default:
		return false
	}
}

// Time returns the message by which a passage is placed: its own, or an output's call's.
func Time(s *state.State, passage int) int {
	p := &s.Passages[passage]
	if p.Step != state.None {
		return s.Passages[s.Steps[p.Step].Call].Seq
	}
	return p.Seq
}
