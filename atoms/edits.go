package atoms

import (
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// tellingEdits finds the edits of a turn under way that what is left depends on: those that
// the assistant gave a reason for, and files that are only stubs so far.
func tellingEdits(s *state.State) []Atom {
	const lately, mostExplained, mostStubs, longest = 40, 2, 5, 700 // steps, edits, edits, bytes
	var atoms []Atom
	explained, stubs := 0, 0
	for i := len(s.Steps) - 1; i >= max(0, len(s.Steps)-lately) && isUnderWay(s); i-- {
		step := &s.Steps[i]
		call := &s.Passages[step.Call]
		if step.Action != state.Edit || step.Stale || len(step.Parts) < 2 || call.Facts.Outcome != state.Applied || !s.IsLive(call.Seq) {
			continue
		}
		written := state.Span{Passage: step.Call, Range: step.Parts[1]}
		switch {
		case explained < mostExplained && len(s.Steps)-i <= lately/2 && written.Len() <= longest && isExplained(s, step):
			explained++
		case stubs < mostStubs && !state.IsDocument(s.Text(state.Span{Passage: step.Call, Range: step.Parts[0]})) && isStub(s, step, written):
			stubs++
		default:
			continue
		}
		atoms = append(atoms, quote(Edit, layout.CurrentWork, written).pinned(PinIfRoom))
	}
	return atoms
}

// isExplained reports whether the words that lead into a step give a reason.
func isExplained(s *state.State, step *state.Step) bool {
	before := &s.Passages[max(0, step.Call-1)]
	return before.Speaker == state.Assistant && reasons.In(before.Text)
}

// isStub reports whether a step writes a file that holds nothing but a short comment.
func isStub(s *state.State, step *state.Step, written state.Span) bool {
	if !writesWhole(s, step) || written.Len() == 0 || written.Len() > usualCall {
		return false
	}
	for line := range strings.Lines(s.Text(written)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "# ") {
			return false
		}
	}
	return true
}
