package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// todos finds the to-dos that are open, and those that the work at hand has finished.
func todos(s *state.State) []Atom {
	const longestTitle, detailsReach = 400, 1 << 10 // bytes
	var atoms []Atom
	for _, todo := range s.Todos {
		p := &s.Passages[todo.Title]
		title := s.Clip(s.Whole(todo.Title), longestTitle)
		a := quote(Todo, layout.PendingJobs, title)
		switch {
		case p.Facts.Progress == state.Done && !s.IsLive(todo.Touched):
			continue
		case p.Facts.Progress == state.Done:
			a.Section, a.Pin, a.Features[isFinished] = layout.Workspace, PinContext, 1
		case p.Facts.Progress == state.Started && s.IsLive(todo.Touched):
			a.Section, a.Pin = layout.NextStep, PinOpenLoop
		default:
			a.Pin = PinOpenLoop
		}
		atoms = append(atoms, a)
		// Details little longer than the title only repeat it.
		if todo.Details != state.None && 2*len(s.Passages[todo.Details].Text) > 3*len(p.Text) {
			for _, detail := range proseOf(s, s.Whole(todo.Details), Todo, a.Section, detailsReach, 0) {
				detail.Needs = append(slices.Clip(detail.Needs), title)
				detail.Spare, detail.Features[isFinished] = p.Facts.Progress == state.Done, a.Features[isFinished]
				atoms = append(atoms, detail)
			}
		}
	}
	return atoms
}

// plan finds the latest plan that the assistant put forward. Earlier ones are told by
// their outcomes.
func plan(s *state.State) []Atom {
	latest := lastOf(s, state.Plan)
	if latest == state.None {
		return nil
	}
	p := &s.Passages[latest]
	atoms := prose(s, latest, Plan, layout.Timeline(s, p.Seq))
	if s.IsLive(p.Seq) && p.Facts.Outcome != state.Declined {
		pinEnds(atoms, PinContext, 200, 0)
		weighPlan(s, atoms)
	}
	return atoms
}

// planning finds a mode of planning that was entered and not left, with the host's orders for it.
func planning(s *state.State) []Atom {
	for i := range slices.Backward(s.Steps) {
		step := &s.Steps[i]
		if step.Action != state.Propose {
			continue
		}
		if !strings.HasPrefix(strings.ToLower(s.Passages[step.Call].Tag), "enter") || s.Facts(i).Outcome != state.Returned {
			return nil
		}
		a := callAtom(s, i, layout.PendingJobs, usualCall).pinned(PinRule)
		for k, line := range outputLines(s, i, Listing, 2<<10, 0) {
			if k == 0 || laysDownRule(s.Text(line.Spans[0]), mayBePaste) {
				a.Needs = append(a.Needs, line.Spans[0])
			}
		}
		return []Atom{a}
	}
	return nil
}

// runningJobs finds the latest commands and agents that were not seen to end.
func runningJobs(s *state.State) []Atom {
	const most, lately = 6, 60 // jobs, messages
	var atoms []Atom
	for i := len(s.Steps) - 1; i >= 0 && len(atoms) < most; i-- {
		if s.Facts(i).Outcome != state.Background {
			continue
		}
		if seq := s.Passages[s.Steps[i].Call].Seq; s.IsLive(seq) || s.Last-seq <= lately {
			atoms = append(atoms, callAtom(s, i, layout.PendingJobs, usualCall).pinned(PinOpenLoop))
		}
	}
	return atoms
}
