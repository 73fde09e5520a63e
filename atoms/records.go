package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// citedRecords finds what the last calls of a turn under way refer to: for each id among their
// arguments, the start of the JSON object that a recent result has under it.
func citedRecords(s *state.State) []Atom {
	const lately, shortest, longest, shown = 12, 4, 40, 320 // steps, and bytes of an id and of a record
	if !isUnderWay(s) {
		return nil
	}
	var atoms []Atom
	recent := s.Steps[max(0, len(s.Steps)-lately):]
	for i := max(0, len(recent)-latestSteps); i < len(recent); i++ {
		for _, part := range recent[i].Parts {
			id := part.Of(s.Passages[recent[i].Call].Text)
			id = id[strings.IndexByte(id, '=')+1:]
			if len(id) < shortest || len(id) > longest || !strings.ContainsAny(id, "0123456789") {
				continue
			}
			if record, found := recordOf(s, recent[:i], id); found {
				atoms = append(atoms, quote(Output, layout.CurrentWork, s.Clip(record, shown)).pinned(PinContext))
			}
		}
	}
	return atoms
}

// recordOf returns the latest result of some steps that opens an object with an id, from there on.
func recordOf(s *state.State, steps []state.Step, id string) (state.Span, bool) {
	const longestKey = 24 // bytes
	for _, step := range slices.Backward(steps) {
		if step.Result == state.None {
			continue
		}
		before, _, found := strings.Cut(step.Output.Of(s.Passages[step.Result].Text), `"`+id+`"`)
		if start := strings.LastIndexByte(before, '{'); found && start >= 0 && len(before)-start <= longestKey {
			return state.Span{Passage: step.Result, Range: text.Range{Start: step.Output.Start + start, End: step.Output.End}}, true
		}
	}
	return state.Span{}, false
}
