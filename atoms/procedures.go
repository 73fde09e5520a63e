package atoms

import (
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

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

// procedureAround returns the steps that form one short procedure with a step. Half of a release is no use.
func procedureAround(s *state.State, index int) []state.Span {
	const longest = 6 // steps
	belongs := func(i int) bool { return isProcedure(s, i) && !s.Steps[i].IsCheck && !onlySaves(&s.Steps[i]) }
	first, last := index, index
	for first > 0 && index-first < longest && belongs(first-1) {
		first--
	}
	for last+1 < len(s.Steps) && last-index < longest && belongs(last+1) {
		last++
	}
	var spans []state.Span
	for i := first; i <= last && last-first < longest; i++ {
		spans = append(spans, callSpans(s, i, usualCall)...)
	}
	return spans
}
