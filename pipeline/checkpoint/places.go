package checkpoint

import (
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// lastIn returns the entry before e in its section, or nil.
func lastIn(e *Entry, before []Entry) *Entry {
	if last := len(before) - 1; last >= 0 && before[last].Section == e.Section {
		return &before[last]
	}
	return nil
}

// isUnderItsCall reports whether the entry of a passage, if that is an output, follows the call that
// it answers. Only other outputs may stand between them, since a command that is polled has several.
func isUnderItsCall(s *state.State, passage int, e *Entry, before []Entry) bool {
	p, previous := &s.Passages[passage], lastIn(e, before)
	switch {
	case e.Speaker != state.Output || p.Facts.Typed:
		return true
	case p.Step == state.None:
		return previous == nil || previous.Speaker != state.Call
	}
	for previous != nil && previous.Speaker == state.Output {
		before = before[:len(before)-1]
		previous = lastIn(e, before)
	}
	call := &s.Passages[s.Steps[p.Step].Call]
	if previous == nil || previous.Seq != call.Seq || previous.Speaker != call.Speaker {
		return false
	}
	return hasFacts(call, previous, nil) && newPattern(previous.Text, cutRules{}).matches(call.Text)
}

// isInPlaceByMessages checks what every release has kept to: only the user lays down rules, an output
// stands under no call but its own, and the requests of a section are in order.
func (k *entryChecker) isInPlaceByMessages(e *Entry, before []Entry) bool {
	if e.Section == layout.Rules {
		return e.Speaker == state.User || e.Facts.Typed
	}
	if call := k.doc.callAbove(e, before); e.Speaker == state.Output && call != nil {
		return e.Facts.Typed || !k.answersAnother(e, call)
	}
	for _, earlier := range slices.Backward(before) {
		if e.Speaker != state.User || !e.Section.IsOver() || earlier.Section != e.Section {
			break
		}
		if earlier.Speaker == state.User {
			return earlier.Seq <= e.Seq
		}
	}
	return true
}

// answersAnother reports whether an output belongs to a call of the same tool in another message. That of
// another tool may come from a poll.
func (k *entryChecker) answersAnother(output, call *Entry) bool {
	caller, result := k.Source.message(call.Seq), k.Source.message(output.Seq)
	if caller == nil || result == nil || slices.ContainsFunc(caller.Calls, func(c transcript.Call) bool { return c.ID == result.CallID }) {
		return false
	}
	return slices.ContainsFunc(k.cited[output.Seq], func(passage int) bool {
		p := &k.State.Passages[passage]
		if p.Step == state.None {
			return false
		}
		own := &k.State.Passages[k.State.Steps[p.Step].Call]
		return own.Tag == call.Tag && own.Seq != call.Seq
	})
}

// inMessage reports whether the cited message itself has a quote, however the state of
// its day divided it.
func inMessage(source *Source, e *Entry, quote pattern) bool {
	m := source.message(e.Seq)
	if m == nil {
		return false
	}
	switch e.Speaker {
	case state.Call, state.Todo, state.Plan:
		return slices.ContainsFunc(m.Calls, func(call transcript.Call) bool {
			isQuoted := slices.ContainsFunc(call.Args, func(arg transcript.Arg) bool { return quote.matches(text.Plain(arg.Value)) })
			return isQuoted || len(call.Args) == 0 && e.Text == ""
		})
	case state.Output:
		return m.Kind == transcript.Result && quote.matches(text.Plain(m.Text))
	case state.Host:
		return (m.Kind == transcript.Injected || m.Kind == transcript.System) && quote.matches(text.Plain(m.Text))
	default:
		return false
	}
}
