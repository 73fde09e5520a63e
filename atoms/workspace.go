package atoms

import (
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// workspace finds the directory, the branch and the commits. The last commit is part of
// the state, and the others of the story.
func workspace(s *state.State) []Atom {
	var atoms []Atom
	for _, passage := range s.Place {
		atoms = append(atoms, quote(Fact, layout.Workspace, s.Whole(passage)).pinned(PinState))
	}
	for i, passage := range slices.Backward(s.Commits) {
		a := quote(Fact, layout.Timeline(s, s.Passages[passage].Seq), s.Whole(passage))
		if i == len(s.Commits)-1 {
			a.Section, a.Pin = layout.Workspace, PinOpenLoop
		}
		atoms = append(atoms, a)
	}
	return atoms
}

// changedFiles finds each file that was changed. Those that no commit holds, and the latest
// of the work at hand, are part of the state.
func changedFiles(s *state.State) []Atom {
	const mostPinned = 15
	var atoms []Atom
	pins := 0
	for _, passage := range slices.Backward(s.Files[max(0, len(s.Files)-mostBlocks):]) {
		p := &s.Passages[passage]
		a := quote(File, layout.Files, s.Whole(passage))
		a.Features[repeats] = logCount(p.Facts.Edits)
		a.Features.flag(isFailure, p.Facts.Attempt != state.Returned)
		isGone := p.Facts.Fate == state.Deleted || state.IsScratch(p.Text)
		a.Features.flag(isCode, isGone)
		isUnsaved := p.Facts.Saved == state.Uncommitted || p.Facts.Saved == state.Staged || p.Facts.Saved == state.Stashed
		isSaved := p.Facts.Saved == state.Committed || p.Facts.Saved == state.Pushed
		if s.IsLive(p.Seq) && !state.IsScratch(p.Text) && (!isSaved || pins < mostPinned/3) || isUnsaved {
			a.Section = layout.Workspace
		}
		switch {
		case state.IsScratch(p.Text):
		case a.Section == layout.Workspace && !isSaved:
			a.Tier = TierUnsaved
		default:
			a.Tier = TierFiles
		}
		a.Features.flag(isHeading, p.Facts.Fate == state.Created)
		switch {
		case a.Section != layout.Workspace || pins == mostPinned:
		case pins < mostPinned/3:
			a.Pin, pins = PinContext, pins+1
		default:
			a.Pin, pins = PinIfRoom, pins+1
		}
		atoms = append(atoms, a)
	}
	return atoms
}
