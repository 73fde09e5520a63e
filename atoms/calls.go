package atoms

import (
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// How many bytes of a call are shown.
const usualCall, longCall = 200, 400

// callAtom returns the atom that says what a step did.
func callAtom(s *state.State, index int, section layout.Section, size int) Atom {
	facts := s.Facts(index)
	a := quote(callKind(&s.Steps[index]), section, callSpans(s, index, size)...)
	a.Features[repeats] = logCount(facts.Times)
	a.Features.flag(isFailure, facts.IsFailure())
	return a
}

func callKind(step *state.Step) Kind {
	switch {
	case step.Action == state.Edit:
		return Edit
	case step.Action == state.Read, step.Action == state.Search, step.Script.OnlyLooks():
		return Look
	case step.Action == state.Run:
		return Run
	}
	return Act
}

// callSpans returns the start of a call's first part, or of each argument of a tool that
// is not known.
func callSpans(s *state.State, index, size int) []state.Span {
	const mostArguments = 10
	step := &s.Steps[index]
	if len(step.Parts) == 0 {
		return []state.Span{{Passage: step.Call}}
	}
	parts := step.Parts[:1]
	if step.Action == state.Act || step.Action == state.Other || step.Action == state.Search {
		parts = step.Parts[:min(len(step.Parts), mostArguments)]
	}
	spans := make([]state.Span, len(parts))
	for i, part := range parts {
		span := state.Span{Passage: step.Call, Range: part}
		if step.Action == state.Run && (step.Dir == s.Root || step.Dir == "") {
			span = withoutMoveToRoot(s, span)
		}
		spans[i] = s.Clip(span, size)
	}
	return spans
}

// withoutMoveToRoot cuts a leading "cd ROOT &&", which the checkpoint's root implies.
func withoutMoveToRoot(s *state.State, command state.Span) state.Span {
	if rest, ok := strings.CutPrefix(s.Text(command), "cd "+s.Root+" && "); ok && s.Root != "" {
		command.Start = command.End - len(rest)
	}
	return command
}

// callBehind returns the start of the call that a passage is the output of, or a further
// part of. An answer that repeats its question does without.
func callBehind(s *state.State, passage int) (state.Span, bool) {
	p := &s.Passages[passage]
	if p.Step == state.None || p.Speaker == state.Plan {
		return state.Span{}, false
	}
	step := &s.Steps[p.Step]
	repeatsQuestion := step.Action == state.Ask && p.Facts.Typed && p.Text[step.Typed.Start] == '"'
	if p.Facts.Typed && (repeatsQuestion || s.Passages[step.Call].Text == "") {
		return state.Span{}, false
	}
	return callSpans(s, p.Step, usualCall/2)[0], true
}
