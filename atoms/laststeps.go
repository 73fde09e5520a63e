package atoms

import (
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// latestSteps is the number of steps that tell where the work stopped.
const latestSteps = 3

// isUnderWay reports whether the last turn has not ended.
func isUnderWay(s *state.State) bool {
	return len(s.Turns) == 0 || s.Turns[len(s.Turns)-1].Reply == state.None
}

// isInHand reports whether a message is of the work at hand or, if that has just begun, of the turn before.
func isInHand(s *state.State, seq int) bool {
	return s.IsLive(seq) || hasJustBegun(s) && s.TurnAt(seq) == s.Live-1
}

// lastSteps finds the last calls of a turn that has not ended, with the gist of what each did.
func lastSteps(s *state.State) []Atom {
	const short = 240 // bytes
	if !isUnderWay(s) {
		return nil
	}
	since := 0
	if said := lastOf(s, state.Assistant); said != state.None {
		since = s.Passages[said].Seq
	}
	var atoms []Atom
	for i := len(s.Steps) - 1; i >= 0 && len(atoms) < latestSteps; i-- {
		step := &s.Steps[i]
		seq := s.Passages[step.Call].Seq
		if !s.IsLive(seq) || seq < since && (len(atoms) > 0 || step.Lasting) {
			break
		}
		if step.Absorbed || step.Action == state.Ask || step.Action == state.Propose {
			continue
		}
		a := callAtom(s, i, layout.LastSteps, usualCall).pinned(PinContext)
		if len(atoms) == 0 {
			a = callAtom(s, i, layout.LastSteps, longCall).pinned(PinState)
		}
		if seq < since {
			a.Section = layout.CurrentWork
		}
		switch facts := s.Facts(i); {
		case step.Lasting:
			a.Needs = receiptOf(s, i)
		case step.Action == state.Edit && facts.IsFailure() && len(atoms) > 0: // what it tried is in the retry, if there is one
			a.Needs = verdictOf(s, i, true)
		case step.Action == state.Edit && len(step.Parts) > 1:
			a.Spans = append(a.Spans, s.Clip(state.Span{Passage: step.Call, Range: step.Parts[1]}, short))
		case step.Action == state.Delegate && step.Result == state.None && len(step.Parts) > 1: // it may have to be asked again
			a.Spans = append(a.Spans, s.Clip(state.Span{Passage: step.Call, Range: step.Parts[1]}, 3*short))
		case step.IsCheck, step.Output.Len() <= short, facts.IsFailure():
			a.Needs = verdictOf(s, i, facts.IsFailure())
		}
		atoms = append(atoms, a)
	}
	return atoms
}
