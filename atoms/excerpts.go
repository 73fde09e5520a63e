package atoms

import (
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// excerpts finds the short pieces of code that a turn under way has read since its last edit.
// They were picked out because the next edit is about them.
func excerpts(s *state.State) []Atom {
	const lately, longest, inAll = 12, 2500, 4000 // steps, bytes, bytes
	var atoms []Atom
	room := inAll
	for i := len(s.Steps) - 1; i >= max(0, len(s.Steps)-lately) && isUnderWay(s); i-- {
		step := &s.Steps[i]
		if step.Action == state.Edit || !s.IsLive(s.Passages[step.Call].Seq) {
			break
		}
		size := step.Output.Len()
		if step.Action == state.Read && step.Result != state.None && !step.Stale && !s.Facts(i).IsFailure() && size > 0 && size <= min(room, longest) {
			atoms, room = append(atoms, quote(Listing, layout.Files, state.Span{Passage: step.Result, Range: step.Output}).pinned(PinIfRoom)), room-size
		}
	}
	return atoms
}
