package atoms

import (
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// checks finds the latest run of each test, build or lint command, with its verdict. A
// failure that nothing has put right is a support, and is never shown without a later run
// of its tool. The last few passes are part of the state too, and the others are
// commands that work here.
func checks(s *state.State) []Atom {
	const mostFailures, mostPasses = 3, 2
	var atoms []Atom
	failures, passes := 0, 0
	for _, check := range s.Checks {
		a := callAtom(s, check.Step, layout.Workspace, usualCall)
		a.Features[isVerdict] = 1
		a.Needs = verdictOf(s, check.Step, check.Failing)
		seq := s.Passages[s.Steps[check.Step].Call].Seq
		switch {
		case !check.Failing && s.Facts(check.Step).Switched:
			a.Section, a.Needs = layout.Commands, nil
		case check.Failing && !check.Overtaken && failures < mostFailures && s.TurnAt(seq) < s.Live-1: // the work has moved on
			a.Section, a.Pin = layout.History, PinIfRoom
			failures++
		case check.Failing && check.Overtaken, check.Failing && failures == mostFailures:
			a.Section = layout.Timeline(s, seq)
		case check.Failing:
			a.Pin = PinOpenLoop
			failures++
		case check.Overtaken || passes == mostPasses:
			a.Section, a.Needs = layout.Commands, nil
			if !check.Overtaken {
				a.Tier = TierCommands
			}
		default:
			a.Pin = PinContext
			passes++
		}
		if check.Related != state.None {
			a.Needs = append(a.Needs, callSpans(s, check.Related, usualCall)[0])
			a.Needs = append(a.Needs, verdictOf(s, check.Related, false)...)
		}
		atoms = append(atoms, a)
	}
	return atoms
}

// habits finds the commands that were run again and again without failing: how the work
// is done here.
func habits(s *state.State) []Atom {
	const most = 24
	var atoms []Atom
	for i := len(s.Steps) - 1; i >= 0 && len(atoms) < most; i-- {
		step, facts := &s.Steps[i], s.Facts(i)
		isRoutine := step.IsCheck || step.Script.OnlyLooks() || step.Script.Runs("git") || len(step.Script.Commands) == 0
		if facts.Times < 2 || facts.IsFailure() || isRoutine || len(s.Steps)-i <= latestSteps || len(s.Passages[step.Call].Text) > longCall {
			continue
		}
		a := callAtom(s, i, layout.Commands, longCall)
		a.Tier = TierCommands
		atoms = append(atoms, a)
	}
	return atoms
}
