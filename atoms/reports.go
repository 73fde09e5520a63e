package atoms

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

// reports finds prose from elsewhere: other agents' reports, the documents and commands
// that the user pointed the agent to, and a host's summary of what came before.
func reports(s *state.State) []Atom {
	const head, tail, most = 4 << 10, 2 << 10, 12 // bytes, texts of each sort
	const plenty = 200                            // blocks
	var atoms []Atom
	add := func(span state.Span, kind Kind) {
		section, part := layout.Timeline(s, layout.Time(s, span.Passage)), 1
		if section == layout.History && len(atoms) > plenty { // its opening and its verdict must do
			part = 8
		}
		blocks := proseOf(s, span, kind, section, head/part, tail/part)
		for i := range blocks[:min(len(blocks), 3)] { // as in "Perfect! Now I have all I need."
			blocks[i].Dependent = blocks[i].Dependent || len(blocks) > 3 && leadsOver(s.Text(blocks[i].Spans[0]), true, true)
		}
		atoms = append(atoms, blocks...)
	}
	if summary := lastOf(s, state.Summary); summary != state.None {
		atoms = prose(s, summary, Reply, layout.Timeline(s, s.Passages[summary].Seq))
	}
	orders := layout.PendingJobs
	for _, notice := range slices.Backward(s.Notices[max(0, len(s.Notices)-2*most):]) {
		first := len(atoms)
		switch {
		case notice.Kind == transcript.AgentSaid && setsWorkOff(s, notice.Passage):
			atoms = append(atoms, proseOf(s, notice.Span, Plan, orders, head, tail)...)
			pinEnds(atoms[first:], PinOpenLoop, 600, 0)
			orders = layout.CurrentWork // those before it have been replied to
		case notice.Kind != transcript.Instructions:
			add(notice.Span, Report)
		case isInvoked(s, notice.Passage):
			add(notice.Span, Plan)
		}
	}
	found := 0
	for i := len(s.Steps) - 1; i >= 0 && found < most; i-- {
		step := &s.Steps[i]
		switch {
		case step.Result == state.None:
			continue
		case step.Action == state.Delegate:
			add(state.Span{Passage: step.Result, Range: step.Output}, Report)
		case isBriefing(s, step):
			atoms = append(atoms, briefing(s, step)...)
		default:
			continue
		}
		found++
	}
	return atoms
}

// briefing returns the blocks of a document that a request points to. In the work at hand one with
// numbered steps is weighed as a plan in the request would be.
func briefing(s *state.State, step *state.Step) []Atom {
	const head, tail = 3 << 10, 1 << 10 // bytes
	if s.IsLive(s.Passages[step.Call].Seq) {
		if blocks := documentOf(s, step, Plan, proseReach, proseReach/2); hasSteps(s, blocks) {
			weighPlan(s, blocks)
			return blocks
		}
	}
	return documentOf(s, step, Report, head, tail)
}

// setsWorkOff reports whether a message that the host passed on is what the assistant works
// on, as one from a chat channel is: it opens the conversation, or is the last to follow a reply.
func setsWorkOff(s *state.State, passage int) bool {
	isPassedOn := func(n state.Notice) bool { return n.Kind == transcript.AgentSaid && n.Passage > passage }
	followsReply := passage > 0 && s.Passages[passage-1].Speaker == state.Assistant && !slices.ContainsFunc(s.Notices, isPassedOn)
	return s.IsLive(s.Passages[passage].Seq) && (passage == 0 || followsReply)
}

// isInvoked reports whether a host's text is the body of a command or a skill that the
// work at hand called up.
func isInvoked(s *state.State, passage int) bool {
	if passage == 0 || !s.IsLive(s.Passages[passage].Seq) {
		return false
	}
	before := &s.Passages[passage-1]
	if before.Step != state.None {
		return strings.EqualFold(s.Passages[s.Steps[before.Step].Call].Tag, "skill")
	}
	return (before.Speaker == state.User || before.Speaker == state.Command) && strings.HasPrefix(before.Text, "/")
}

// isBriefing reports whether a step reads a document that the request of its turn names. One that
// has been changed since counts only if it stands for the task at hand, as a list that is ticked off does.
func isBriefing(s *state.State, step *state.Step) bool {
	turn := s.TurnAt(s.Passages[step.Call].Seq)
	if step.Action != state.Read || turn == state.None || len(step.Paths) != 1 || !state.IsDocument(step.Paths[0]) {
		return false
	}
	request := s.Passages[s.Turns[turn].Request].Text
	isTheTask := turn >= s.Live && len(request) <= longRequest
	return (isTheTask || !step.Stale) && strings.Contains(request, path.Base(step.Paths[0]))
}
