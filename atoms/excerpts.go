package atoms

import (
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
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
		isPreview := strings.HasPrefix(s.Text(read), "<persisted-output>") // of a file too long to show
		if read.Len() > 0 && read.Len() <= min(room, longest) && !isPreview {
			atoms, room = append(atoms, quote(Listing, layout.Files, read).pinned(PinIfRoom)), room-read.Len()
		}
	}
	return atoms
}
