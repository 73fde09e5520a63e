package atoms

import (
	"strconv"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// excerpts finds the short pieces of code that a turn under way has read since it last changed or ran anything.
// They were picked out because the next edit is about them.
func excerpts(s *state.State) []Atom {
	const lately, longest, inAll = 12, 3500, 4500 // steps, bytes, bytes
	var atoms []Atom
	room := inAll
	for i := len(s.Steps) - 1; i >= max(0, len(s.Steps)-lately) && isUnderWay(s); i-- {
		step := &s.Steps[i]
		if step.Action == state.Edit || step.Action == state.Run && !step.Script.OnlyLooks() || !s.IsLive(s.Passages[step.Call].Seq) {
			break
		}
		if step.Action != state.Read || step.Result == state.None || step.Stale || s.Facts(i).IsFailure() {
			continue
		}
		read := state.Span{Passage: step.Result, Range: step.Output}
		if read.Len() <= min(room, longest) && startsInsideFile(s.Text(read)) {
			a := quote(Listing, layout.CurrentWork, read)
			a.Tier = TierAhead
			atoms, room = append(atoms, a), room-read.Len()
		}
	}
	return atoms
}

// startsInsideFile reports whether a listing's lines are numbered, and not from the top.
func startsInsideFile(listing string) bool {
	for word := range text.Words(text.Head(listing, 16)) {
		line, err := strconv.Atoi(word)
		return err == nil && line > 1
	}
	return false
}
