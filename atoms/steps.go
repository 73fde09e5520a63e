package atoms

import (
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// steps finds the calls, and the lines of their results that may matter. The later a step,
// the more of it is offered. What a later step repeats or overwrites is not.
func steps(s *state.State) []Atom {
	const recent, farthest = 12, 400 // steps
	var atoms []Atom
	type call struct{ tool, text string }
	seen, editedSince := map[call]bool{}, false
	for back := range min(len(s.Steps), farthest) {
		i := len(s.Steps) - 1 - back
		step := &s.Steps[i]
		p := &s.Passages[step.Call]
		isReplaced := seen[call{p.Tag, p.Text}] || step.IsCheck && !p.Facts.Latest || p.Facts.Outcome == state.NeverRan
		if step.Absorbed || step.Action == state.Ask || step.Action == state.Propose || isReplaced {
			continue
		}
		seen[call{p.Tag, p.Text}] = true
		own := stepAtoms(s, i, back < recent, editedSince && step.Action == state.Search)
		if back < recent && (s.IsLive(p.Seq) && isUnderWay(s) && step.Action != state.Run || isInHand(s, p.Seq) && step.Action == state.Edit) {
			inTier(own[:min(len(own), 6)], TierNow)
		}
		if len(own) > 1 && back < recent/2 && step.Action == state.Edit && isUnderWay(s) { // how far a run of like edits has got
			own[1] = own[1].pinned(PinIfRoom)
		}
		atoms, editedSince = append(atoms, own...), editedSince || p.Facts.Outcome == state.Applied
	}
	return atoms
}

// stepAtoms returns the atom of a step's call, and then those of its details. A call that only
// looks is worth nothing without what it showed, unless it names a file that was read.
func stepAtoms(s *state.State, index int, isRecent, isOutdated bool) []Atom {
	step, facts := &s.Steps[index], s.Facts(index)
	seq := s.Passages[step.Call].Seq
	call := callAtom(s, index, layout.Timeline(s, seq), usualCall)
	if facts.IsFailure() && step.Action != state.Read {
		call.Needs = append(verdictOf(s, index, true), retryOf(s, index)...)
	}
	var details []Atom
	switch {
	case step.Action == state.Edit:
		call.Dependent = facts.Outcome == state.Applied || !isRecent // the file's own entry says so
		if isInHand(s, seq) && facts.Outcome == state.Applied {
			call.Section, details = editDetails(s, index, isRecent)
		}
	case step.Action == state.Read:
		call.Dependent = step.Stale || facts.IsFailure() || !s.IsLive(seq)
		if isRecent && !call.Dependent {
			details = readLines(s, index)
		}
		if len(details) == 0 && !isBriefing(s, step) && s.IsLive(seq) {
			call.Section = layout.Files
		}
	case step.Action == state.Delegate, step.Typed.Len() > 0:
		call.Dependent = !isRecent
	case call.Kind == Look:
		call.Dependent = true
		if isOutdated || facts.IsFailure() || foundNothing(s, step) || !isUnderWay(s) && isSavedAfter(s, index) {
			break
		}
		if isRecent {
			details = outputLines(s, index, Listing, 600, 400)
		} else if s.IsLive(seq) {
			details = asScraps(step, outputLines(s, index, Listing, 200, 0))
		}
	case step.IsCheck && !isFailing(s, index): // its verdict says it all
	case (onlySaves(step) || onlyPrepares(step)) && !facts.IsFailure(): // the entries of commits and files say enough
		call.Dependent = true
	case isRecent:
		details = telling(printedLines(s, index, 4<<10), 8)
	default:
		details = asScraps(step, telling(printedLines(s, index, 1<<10), 2))
		if isProcedure(s, index) {
			call.Section, call.Tier, call.Needs = layout.Commands, TierCommands, procedureAround(s, index)
		}
	}
	return append([]Atom{call}, details...)
}

// asScraps marks the lines of a long output as spare, but for those that tell how it went.
func asScraps(step *state.Step, lines []Atom) []Atom {
	const short = 200 // bytes
	for i := range lines {
		f := &lines[i].Features
		lines[i].Spare = step.Output.Len() > short && !f.has(isFailure) && !f.has(isVerdict)
	}
	return lines
}

var emptyResults = text.NewVocabulary("no_matches no_files no_results")

// foundNothing reports whether the result of a search opens by saying so.
func foundNothing(s *state.State, step *state.Step) bool {
	return step.Result != state.None && emptyResults.Opens(s.Passages[step.Result].Text)
}

// retryOf returns the call that soon got a failed command through. Without it the failure
// looks open, and the way around it is lost.
func retryOf(s *state.State, failed int) []state.Span {
	const soon = 4 // steps
	for i := failed + 1; i < min(len(s.Steps), failed+1+soon); i++ {
		again := func(c shell.Command) bool {
			operands := c.Operands()
			return !c.OnlyLooks() && !c.HandlesText() && len(operands) > 0 && s.Steps[i].Script.Runs(c.Program(), operands[0])
		}
		if !s.Facts(i).IsFailure() && s.Steps[i].Result != state.None && slices.ContainsFunc(s.Steps[failed].Script.Commands, again) {
			return callAtom(s, i, layout.CurrentWork, usualCall).Spans
		}
	}
	return nil
}

// isSavedAfter reports whether a commit or a push soon follows a step, which then only
// prepared it.
func isSavedAfter(s *state.State, index int) bool {
	const soon = 6 // steps
	return slices.ContainsFunc(s.Steps[index+1:min(len(s.Steps), index+1+soon)], func(step state.Step) bool {
		return step.Script.Runs("git", "commit") || step.Script.Runs("git", "push")
	})
}

func isFailing(s *state.State, index int) bool {
	return slices.ContainsFunc(s.Checks, func(c state.Check) bool { return c.Step == index && c.Failing })
}

// onlySaves reports whether a step does nothing but stage, commit and push.
func onlySaves(step *state.Step) bool {
	return step.Script.All(func(c shell.Command) bool {
		git, _ := c.Git()
		return c.OnlyLooks() || git.Is("add") || git.Is("commit") || git.Is("push")
	})
}

// onlyPrepares reports whether a step does nothing but make folders and set modes.
func onlyPrepares(step *state.Step) bool {
	return step.Script.All(func(c shell.Command) bool { return c.Is("mkdir") || c.Is("chmod") })
}

// telling returns the first and the last few lines of an output, and a few between that
// report a failure or a tally.
func telling(lines []Atom, few int) []Atom {
	kept, between := lines[:0], 0
	for i, line := range lines {
		isAtEnd := i < few || i >= len(lines)-few
		tells := line.Features.has(isFailure) || line.Features.has(isVerdict)
		if isAtEnd || tells && between < few {
			kept = append(kept, line)
		}
		if !isAtEnd && tells {
			between++
		}
	}
	return kept
}

// strays finds the outputs that an earlier checkpoint showed without their calls.
func strays(s *state.State) []Atom {
	var atoms []Atom
	for passage := range s.Passages {
		if p := &s.Passages[passage]; p.Speaker == state.Output && p.Step == state.None {
			atoms = append(atoms, quote(Fact, layout.Workspace, s.Clip(s.Whole(passage), longCall)))
		}
	}
	return atoms
}
