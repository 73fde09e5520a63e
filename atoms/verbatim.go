package atoms

import (
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// How many bytes of one text the verbatim block takes at first, and at most.
const verbatimStart, verbatimMost = 1000, 8000

// verbatim offers whole texts, in the order in which the verbatim block takes them: the
// requests, newest first, then the rest of the long ones, and then the latest messages.
func verbatim(s *state.State) []Atom {
	const mostMessages, mostBytes = 1500, 512 << 10 // more than any verbatim block holds
	size := 0
	var starts, rests, messages []Atom
	for _, turn := range slices.Backward(s.Turns[max(0, len(s.Turns)-mostBlocks):]) {
		whole := s.Whole(turn.Request)
		starts = append(starts, wholeText(s, whole, verbatimStart))
		if whole.Len() > verbatimStart {
			rests = append(rests, wholeText(s, whole, verbatimMost))
		}
	}
	for passage := len(s.Passages) - 1; passage >= 0 && len(messages) < mostMessages && size < mostBytes; passage-- {
		before := len(messages)
		switch p := &s.Passages[passage]; {
		case p.Speaker == state.Assistant, p.Speaker == state.Plan:
			messages = append(messages, wholeText(s, s.Whole(passage), verbatimMost))
		case p.Speaker == state.Call && !s.Steps[p.Step].Absorbed && s.Steps[p.Step].Action != state.Ask:
			step := &s.Steps[p.Step]
			a := wholeText(s, s.Whole(passage), 2*verbatimStart)
			if step.Result != state.None && step.Output.Len() > 0 && p.Facts.Outcome != state.Applied {
				a.Spans = append(a.Spans, wholeText(s, state.Span{Passage: step.Result, Range: step.Output}, 2*verbatimStart).Spans...)
			}
			messages = append(messages, a)
		}
		for _, a := range messages[before:] {
			for _, span := range a.Spans {
				size += span.Len()
			}
		}
	}
	return slices.Concat(starts, rests, messages)
}

// wholeText returns an atom for a span, with its middle cut out if it exceeds most bytes.
func wholeText(s *state.State, span state.Span, most int) Atom {
	a := Atom{Kind: Verbatim, Section: layout.Timeline(s, layout.Time(s, span.Passage))}
	for _, end := range text.Ends(s.Passages[span.Passage].Text, span.Range, most*2/3, most/3) {
		a.Spans = append(a.Spans, state.Span{Passage: span.Passage, Range: end})
	}
	return a
}
