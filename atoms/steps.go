package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// latestSteps is the number of steps that tell where the work stopped.
const latestSteps = 3

// steps finds the calls, and the lines of their results that may matter. The later a step,
// the more of it is offered. What a later step repeats or overwrites is not.
func steps(s *state.State) []Atom {
	const recent, farthest = 12, 400 // steps
	var atoms []Atom
	type call struct{ tool, text string }
	seen, changedLater := map[call]bool{}, map[string]bool{}
	for back := 0; back < min(len(s.Steps), farthest); back++ {
		i := len(s.Steps) - 1 - back
		step := &s.Steps[i]
		p := &s.Passages[step.Call]
		isStale := slices.ContainsFunc(step.Paths, func(path string) bool { return changedLater[path] })
		if step.Action != state.Read {
			for _, path := range step.Paths {
				changedLater[path] = true
			}
		}
		isReplaced := seen[call{p.Tag, p.Text}] || step.IsCheck && !p.Facts.Latest
		if step.Absorbed || step.Action == state.Ask || step.Action == state.Propose || isReplaced && back > 0 {
			continue
		}
		seen[call{p.Tag, p.Text}] = true
		own := stepAtoms(s, i, back < recent, isStale)
		if len(own) > 0 && back < latestSteps && s.IsLive(p.Seq) {
			own[0].Section, own[0].Pin = layout.CurrentWork, PinContext
			own[0].Dependent = false
			if back == 0 {
				own[0].Pin = PinState
			}
		}
		atoms = append(atoms, own...)
	}
	return atoms
}

// stepAtoms returns the atom of a step's call, and then those of its details.
func stepAtoms(s *state.State, index int, isRecent, isStale bool) []Atom {
	step := &s.Steps[index]
	seq := s.Passages[step.Call].Seq
	call := callAtom(s, index, layout.Timeline(s, seq), usualCall)
	var details []Atom
	switch {
	case step.Action == state.Edit:
		call.Dependent = s.Facts(index).Outcome == state.Applied // the file's own entry says so
		if !isStale && s.IsLive(seq) {
			details = writtenLines(s, index, isRecent)
		}
	case step.Action == state.Read && isStale:
		call.Dependent = true
	case step.Action == state.Read && !s.IsLive(seq):
		call.Section = layout.Files
	case step.Action == state.Read, step.Action == state.Delegate, step.Typed.Len() > 0:
	case call.Kind == Look && isRecent:
		details = outputLines(s, index, Listing, 600, 0)
	case call.Kind == Look && s.IsLive(seq):
		details = outputLines(s, index, Listing, 200, 0)
	case call.Kind == Look:
	case isRecent:
		details = telling(outputLines(s, index, Output, 4<<10, 4<<10), 8)
	default:
		details = telling(outputLines(s, index, Output, 1<<10, 1<<10), 2)
	}
	return append([]Atom{call}, details...)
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

// writtenLines returns the first lines that an edit wrote. Of a document it offers more.
func writtenLines(s *state.State, index int, isRecent bool) []Atom {
	const mostParts = 4
	step := &s.Steps[index]
	reach := 160 // bytes
	if isRecent {
		reach = 400
	}
	var atoms []Atom
	for k := 1; k < min(len(step.Parts), mostParts); k++ {
		part := state.Span{Passage: step.Call, Range: step.Parts[k]}
		switch {
		case strings.HasPrefix(s.Text(part), "*** "): // the next file of a patch
			return atoms
		case len(step.Paths) == 1 && isDocument(step.Paths[0]):
			atoms = append(atoms, proseOf(s, part, Edit, layout.CurrentWork, 8*reach, 0)...)
		default:
			atoms = append(atoms, linesOf(s, part, Edit, layout.CurrentWork, reach, 0)...)
		}
	}
	return atoms
}

func isDocument(path string) bool {
	return strings.HasSuffix(path, ".md") || strings.HasSuffix(path, ".txt")
}
