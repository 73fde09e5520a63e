package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// latestSteps is the number of steps that tell where the work stopped.
const latestSteps = 3

// isUnderWay reports whether the last turn has not ended.
func isUnderWay(s *state.State) bool {
	return len(s.Turns) == 0 || s.Turns[len(s.Turns)-1].Reply == state.None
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
		if !s.IsLive(seq) || seq < since && len(atoms) > 0 {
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
		case step.Action == state.Edit && facts.IsFailure() && len(atoms) > 0: // what came after it tells more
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
		if back < recent && s.IsLive(p.Seq) && step.Action != state.Run && (isUnderWay(s) || step.Action == state.Edit) {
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
		if !step.Stale && s.IsLive(seq) && facts.Outcome == state.Applied {
			details = writtenLines(s, index, isRecent)
			if len(s.Steps)-index > 2*latestSteps || !isUnderWay(s) { // it is for reference, and would break up the account of the work
				call.Section = layout.Files
			}
			for i := range details {
				details[i].Section = call.Section
			}
		}
	case step.Action == state.Read:
		call.Dependent = step.Stale || facts.IsFailure() || !s.IsLive(seq)
		if !isRecent && !isBriefing(s, step) && s.IsLive(seq) {
			call.Section = layout.Files
		} else if isRecent && !call.Dependent {
			details = readLines(s, index)
		}
	case step.Action == state.Delegate, step.Typed.Len() > 0:
		call.Dependent = !isRecent
	case call.Kind == Look:
		call.Dependent = true
		if isOutdated || facts.IsFailure() || foundNothing(s, step) || !isUnderWay(s) && isSavedAfter(s, index) {
			break
		}
		if isRecent {
			details = outputLines(s, index, Listing, 600, 0)
		} else if s.IsLive(seq) {
			details = outputLines(s, index, Listing, 200, 0)
		}
	case step.IsCheck && !isFailing(s, index): // its verdict says it all
	case onlySaves(step) && !facts.IsFailure(): // the commit's own entry says so
		call.Dependent = true
	case isRecent:
		details = telling(printedLines(s, index, 4<<10), 8)
	default:
		details = telling(printedLines(s, index, 1<<10), 2)
		if isProcedure(s, index) {
			call.Section, call.Tier = layout.Commands, TierCommands
		}
	}
	return append([]Atom{call}, details...)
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

// inquiries are the words of a command that only asks something, or tries a line of code.
var inquiries = text.NewVocabulary("view list ls show log logs diff status info search version versions help import checkout switch head grep")

// isProcedure reports whether a step of an earlier turn is a short command that did some work,
// such as a step of a release, which may be asked for again.
func isProcedure(s *state.State, index int) bool {
	step := &s.Steps[index]
	call := &s.Passages[step.Call]
	isPlain := step.Action == state.Run && len(step.Paths) == 0 && len(call.Text) <= usualCall && !text.ContainsAny(call.Text, "\n", "--help")
	return isPlain && !s.IsLive(call.Seq) && !inquiries.In(call.Text) && (call.Facts.Outcome == state.Returned || call.Facts.Outcome == state.Exited && call.Facts.Exit == 0)
}

func isFailing(s *state.State, index int) bool {
	return slices.ContainsFunc(s.Checks, func(c state.Check) bool { return c.Step == index && c.Failing })
}

// onlySaves reports whether a step does nothing but stage, commit and push.
func onlySaves(step *state.Step) bool {
	return len(step.Script.Commands) > 0 && !slices.ContainsFunc(step.Script.Commands, func(c shell.Command) bool {
		git, _ := c.Git()
		return !c.OnlyLooks() && !git.Is("add") && !git.Is("commit") && !git.Is("push")
	})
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

// writtenLines returns what an edit wrote: the prose of a document, and of code the lines that
// declare something, and a small recent change whole.
func writtenLines(s *state.State, index int, isRecent bool) []Atom {
	const mostParts, reach = 4, 12 << 10 // bytes
	step := &s.Steps[index]
	var atoms []Atom
	for k := 1; k < min(len(step.Parts), mostParts); k++ {
		part := state.Span{Passage: step.Call, Range: step.Parts[k]}
		if strings.HasPrefix(s.Text(part), "*** ") { // the next file of a patch
			break
		}
		if len(step.Paths) == 1 && state.IsDocument(step.Paths[0]) {
			size := 1 << 10
			if isRecent {
				size = reach / 2
			}
			atoms = append(atoms, proseOf(s, part, Edit, layout.CurrentWork, size, 0)...)
			continue
		}
		declared := declarations(s, linesOf(s, part, Edit, layout.CurrentWork, reach, 0))
		if (part.Len() <= 2*longCall && len(declared) == 1 || isRecent && len(declared) == 0) && saysSomething(s.Text(part)) {
			atoms = append(atoms, quote(Edit, layout.CurrentWork, s.Clip(part, longCall*(1+len(declared)))))
		}
		atoms = append(atoms, declared...)
	}
	return atoms
}

// readLines returns what a recent read showed: the prose of a document, in code the declarations
// that the work speaks of, or else its first lines.
func readLines(s *state.State, index int) []Atom {
	const reach = 6 << 10 // bytes
	step := &s.Steps[index]
	if len(step.Paths) == 1 && state.IsDocument(step.Paths[0]) {
		return outputLines(s, index, Listing, reach/3, 0)
	}
	lines := outputLines(s, index, Listing, reach, 0)
	if len(step.Paths) == 1 && text.IsFile(step.Paths[0]) {
		return declarations(s, slices.DeleteFunc(lines, func(a Atom) bool { return !isSpokenOf(s, s.Text(a.Spans[0])) }))
	}
	return lines[:min(len(lines), 2)]
}

// isSpokenOf reports whether the first name in a line of code is in the latest prose or searches.
func isSpokenOf(s *state.State, line string) bool {
	const lately = 40 // passages
	for _, name := range text.Names(line) {
		return declares(line) && slices.ContainsFunc(s.Passages[max(0, s.Steps[len(s.Steps)-1].Call-lately):], func(p state.Passage) bool {
			isOwn := p.Speaker == state.User || p.Speaker == state.Assistant || p.Speaker == state.Call && s.Steps[p.Step].Action == state.Search
			return isOwn && strings.Contains(p.Text, name)
		})
	}
	return false
}

// declarations returns the first few of the lines that declare something. Each stands alone.
func declarations(s *state.State, lines []Atom) []Atom {
	const most = 8
	lines = slices.DeleteFunc(lines, func(a Atom) bool { return !declares(s.Text(a.Spans[0])) })
	for i := range lines {
		lines[i].Dependent, lines[i].Needs, lines[i].Features[isHeading] = false, nil, 1
	}
	return lines[:min(len(lines), most)]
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

// declares reports whether a line of code opens a function or a type.
func declares(line string) bool {
	words := strings.Fields(strings.TrimLeft(text.Head(line, 80), "+0123456789→:\t "))
	at := slices.IndexFunc(words, func(word string) bool {
		return !slices.Contains([]string{"pub", "pub(crate)", "export", "default", "async", "public", "private", "static"}, word)
	})
	return at >= 0 && at+1 < len(words) && slices.Contains([]string{"func", "def", "fn", "fun", "function", "class", "interface", "struct", "enum", "trait"}, words[at])
}
