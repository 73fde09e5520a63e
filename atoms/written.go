package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// editDetails returns what is left of the text that an edit wrote, and the section in which the edit stands.
// All but the last few are for reference, since they would break up the account of the work. There
// only the outline of a new file is sure of room.
func editDetails(s *state.State, index int, isRecent bool) (layout.Section, []Atom) {
	const longestOutline = 4 // lines
	step := &s.Steps[index]
	isLive := s.IsLive(s.Passages[step.Call].Seq)
	section := layout.CurrentWork
	if len(s.Steps)-index > 2*latestSteps || !isUnderWay(s) || !isLive {
		section = layout.Files
	}
	details := slices.DeleteFunc(writtenLines(s, index, isRecent), func(a Atom) bool { return !step.StillHolds(s.Text(a.Spans[0])) })
	for i := range details {
		a := &details[i]
		a.Section = section
		if i < longestOutline && isOutline(s, step, a) {
			a.Tier = TierWritten
		} else {
			a.Spare = section == layout.Files && (isLive || !isRecent)
		}
	}
	if isLastChange(s, index) {
		whole := quote(Edit, section, state.Span{Passage: step.Call, Range: step.Parts[1]})
		whole.Tier = TierAhead
		details = append(details, whole)
	}
	return section, details
}

// isLastChange reports whether a step is the last edit, is short, and little has happened since. Only the
// whole of it shows how far the work has got.
func isLastChange(s *state.State, index int) bool {
	const longest = 1200 // bytes
	step, since := &s.Steps[index], s.Steps[index+1:]
	isShort := len(step.Parts) == 2 && 0 < step.Parts[1].Len() && step.Parts[1].Len() <= longest
	return isShort && len(since) <= latestSteps && !slices.ContainsFunc(since, func(later state.Step) bool { return later.Action == state.Edit })
}

// isOutline reports whether a line declares something, outside a test, in a file that a step writes whole.
func isOutline(s *state.State, step *state.Step, line *Atom) bool {
	content, path := s.Text(line.Spans[0]), step.Parts[0].Of(s.Passages[step.Call].Text)
	return writesWhole(s, step) && line.Features.has(isHeading) && declares(content) && !strings.Contains(strings.ToLower(path+content), "test")
}

func writesWhole(s *state.State, step *state.Step) bool {
	return strings.EqualFold(s.Passages[step.Call].Tag, "write")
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
