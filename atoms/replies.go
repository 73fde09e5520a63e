package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// latestWords finds what the assistant said last, and the reply that the latest request
// responds to. Without a request they are the next step.
func latestWords(s *state.State) []Atom {
	var atoms []Atom
	said := lastOf(s, state.Assistant)
	if said != state.None && s.IsLive(s.Passages[said].Seq) {
		const stale = 24 // messages
		section := layout.NextStep
		if s.Last-s.Passages[said].Seq > stale && len(s.Turns) > 0 {
			section = layout.CurrentWork
		}
		atoms = prose(s, said, kindOf(s, said), section)
		pinEnds(atoms, PinState, 300, 200)
	}
	if s.LatestRequest() == state.None {
		return withNextStep(s, atoms)
	}
	return append(atoms, proposal(s)...)
}

// lastOf returns the last passage of a speaker that has some text, or None.
func lastOf(s *state.State, speaker state.Speaker) int {
	for i := range slices.Backward(s.Passages) {
		if s.Passages[i].Speaker == speaker && s.Passages[i].Text != "" {
			return i
		}
	}
	return state.None
}

// withNextStep gives a span without a request its next step: a command, the assistant's
// latest words, its last call, or failing those a host's summary.
func withNextStep(s *state.State, latest []Atom) []Atom {
	if len(s.Turns) > 0 {
		command := s.Whole(s.Turns[len(s.Turns)-1].Request)
		return append(latest, quote(Request, layout.NextStep, s.Clip(command, usualCall)).pinned(PinNextStep))
	}
	if len(latest) > 0 {
		latest[0].Pin = PinNextStep
		return latest
	}
	if call := lastOf(s, state.Call); call != state.None {
		return []Atom{callAtom(s, s.Passages[call].Step, layout.NextStep, usualCall).pinned(PinNextStep)}
	}
	if summary := lastOf(s, state.Summary); summary != state.None {
		latest = prose(s, summary, Report, layout.NextStep)
	}
	if len(latest) > 0 {
		latest[0] = latest[0].pinned(PinNextStep)
	}
	return latest
}

// proposal finds the reply before the work at hand. A request such as "yes" or "do 2 and 3"
// means nothing without it.
func proposal(s *state.State) []Atom {
	const short = 160 // bytes
	if s.Live == 0 || s.Turns[s.Live-1].Said == state.None {
		return nil
	}
	reply, request := s.Turns[s.Live-1].Said, s.Passages[s.Turns[s.Live].Request].Text
	atoms := prose(s, reply, kindOf(s, reply), layout.History)
	if len(request) > short {
		return atoms
	}
	refers := isGoAhead(request) || approvals.Opens(request)
	for i := range atoms {
		if pointsAt(request, s.Text(atoms[i].Spans[0])) {
			atoms[i], refers = atoms[i].pinned(PinOpenLoop), true
		}
	}
	if !refers || !isNextStep(s, s.Turns[s.Live].Request) {
		return atoms
	}
	for i := range atoms {
		atoms[i].Section = layout.NextStep
	}
	pinEnds(atoms, PinContext, 200, 500)
	pinEnds(atoms, PinState, 0, 1)
	return atoms
}

// pointsAt reports whether a response names, by its letter or number, the option that a
// block starts with, as "B, and skip 3" does.
func pointsAt(response, block string) bool {
	for label := range text.Words(strings.TrimPrefix(strings.TrimLeft(block, "|*-# "), "Option ")) {
		isLetter := len(label) == 1 && 'A' <= label[0] && label[0] <= 'F' && !strings.HasPrefix(block, "A ")
		isNumber := len(label) <= 2 && strings.Trim(label, "0123456789") == ""
		return (isLetter || isNumber) && slices.Contains(slices.Collect(text.Words(response)), label)
	}
	return false
}

// replies finds the assistant's prose. A claim of success in the work at hand is left out
// once a check has failed after it.
func replies(s *state.State) []Atom {
	failedIn := 0
	for _, check := range s.Checks {
		if check.Failing && check.Related == state.None {
			failedIn = max(failedIn, s.Passages[s.Steps[check.Step].Call].Seq)
		}
	}
	var atoms []Atom
	for passage := len(s.Passages) - 1; passage >= 0 && len(atoms) < mostBlocks; passage-- {
		p := &s.Passages[passage]
		if p.Speaker != state.Assistant || isAcknowledgement(s, passage) {
			continue
		}
		blocks := prose(s, passage, kindOf(s, passage), layout.Timeline(s, p.Seq))
		for i := range blocks {
			isDisproved := p.Seq < failedIn && s.IsLive(p.Seq) && claimsOfSuccess.In(s.Text(blocks[i].Spans[0]))
			blocks[i].Dependent = blocks[i].Dependent || isDisproved
		}
		atoms = append(atoms, blocks...)
	}
	return atoms
}

var claimsOfSuccess = text.NewVocabulary(`tests_pass tests_passed tests_passing all_pass all_passing all_green checks_pass checks_passed
	build_passes build_succeeds are_passing everything_passes 全绿 全綠`)

// isAcknowledgement reports whether a reply only takes note of a rule.
func isAcknowledgement(s *state.State, reply int) bool {
	turn := s.TurnAt(s.Passages[reply].Seq)
	return turn != state.None && s.Turns[turn].Said == reply && wasAcknowledged(s, s.Turns[turn].Request)
}
