package atoms

import (
	"iter"
	"slices"
)

// Requests yields the passage of each request, newest first.
func (s *Set) Requests() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, t := range slices.Backward(s.x.turns) {
			if !yield(t.request) {
				return
			}
		}
	}
}

// Exchanges yields, newest first, the assistant's messages and the calls with
// their results, each as the spans that must be shown together.
func (s *Set) Exchanges() iter.Seq[[]Span] {
	x := s.x
	return func(yield func([]Span) bool) {
		next := len(x.steps) - 1
		for i := range slices.Backward(x.taken) {
			var spans []Span
			if x.Passages[i].Speaker == Assistant {
				spans = []Span{x.Whole(i)}
			}
			if next >= 0 && x.steps[next].first == i {
				spans = x.stepSpans(&x.steps[next])
				next--
			}
			if len(spans) > 0 && !yield(spans) {
				return
			}
		}
	}
}

// Ends returns span whole, or its start and its end if it exceeds size tokens.
func (s *Set) Ends(span Span, size float64) []Span {
	if fits(s.Text(span), size) {
		return []Span{span}
	}
	text := s.Passages[span.Passage].Text[:span.End]
	first, last := s.x.clip(span, size*3/4), span
	last.Start, last.End = trim(text, max(first.End, tailStart(text, int(size*3/4))), span.End)
	return []Span{first, last}
}

// stepSpans returns what a step said and got. It is empty for to-dos and plans,
// whose final state is shown instead, and for polls, whose output is their command's.
func (x *extraction) stepSpans(st *step) []Span {
	if st.action == Track || st.action == Propose || st.action == Poll && st.result == none {
		return nil
	}
	spans := []Span{x.Whole(st.mainArg())}
	if text := st.arg(newTextKeys); st.action == Edit && text != none && text != st.mainArg() {
		spans = append(spans, x.Whole(text))
	}
	if body := x.body(st); body.Start < body.End && (st.action != Edit || st.state != finished) {
		spans = append(spans, body)
	}
	return spans
}
