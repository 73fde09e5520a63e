package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// checkEntries checks the quotes, and where the rules are today's, the facts and places too.
func checkEntries(c *Certificate, doc *Document, evidence Evidence) {
	s := evidence.State
	cited := map[int][]int{}
	for _, e := range doc.Entries {
		cited[e.Seq] = nil
	}
	for i := range slices.Backward(s.Passages) {
		if passages, ok := cited[s.Passages[i].Seq]; ok {
			cited[s.Passages[i].Seq] = append(passages, i)
		}
	}
	c.QuotesVerbatim = true
	c.FactsRecomputed, c.InPlace = doc.Rules == state.Rules, doc.Rules == state.Rules
	whole := map[int]bool{}
	for i := range doc.Entries {
		e := &doc.Entries[i]
		fail := func(field *bool, what string) {
			c.require(field, false, fmt.Sprintf("%s, [%d] %s: %s", Title(e.Section), e.Seq, Label(e.Speaker), what))
		}
		quote := newPattern(e.Text, doc.Version > 1)
		sources := quotedFrom(s, cited[e.Seq], e, quote)
		if e.Speaker == state.User && len(sources) > 0 && isWholeRequest(&s.Passages[sources[0]], e) {
			whole[e.Seq] = true
		}
		if doc.Rules != state.Rules {
			if len(sources) == 0 && !e.Speaker.IsFact() && !inMessage(evidence.Source, e, quote) {
				fail(&c.QuotesVerbatim, "the message has no such words from that speaker")
			}
			continue
		}
		agreeing := slices.DeleteFunc(slices.Clone(sources), func(passage int) bool { return !hasFacts(&s.Passages[passage], e, doc.Entries[:i]) })
		switch {
		case len(sources) == 0 && !e.Speaker.IsFact():
			fail(&c.QuotesVerbatim, "the message has no such words from that speaker")
		case len(agreeing) == 0:
			fail(&c.FactsRecomputed, "does not follow from the source")
		case !slices.ContainsFunc(agreeing, func(passage int) bool { return isInPlace(s, passage, e, doc.Entries[:i]) }):
			fail(&c.InPlace, "is out of its place")
		}
	}
	c.UserMessagesVerbatim = len(whole) == s.Totals().Requests
	if doc.Rules != state.Rules {
		c.Unchecked = "its facts, and the order of its entries: an earlier release worked them out, by other rules"
		return
	}
	if doc.LeftOut != leftOut(s, doc.Entries) {
		c.require(&c.FactsRecomputed, false, "the counts of what is not shown do not match the entries")
	}
	if !mentions(s, doc.Names) {
		c.require(&c.FactsRecomputed, false, "a listed name is not in the messages that it cites")
	}
}

// quotedFrom returns those of the passages that an entry may quote. A fact has no cuts.
func quotedFrom(s *state.State, passages []int, e *Entry, quote pattern) []int {
	var sources []int
	for _, passage := range passages {
		p := &s.Passages[passage]
		isWhole := !p.Speaker.IsFact() || quote.isWhole() || strings.Contains(p.Text, text.Cut)
		if p.Speaker == e.Speaker && isWhole && sameField(e.Tag, p.Tag) && quote.matches(p.Text) {
			sources = append(sources, passage)
		}
	}
	return sources
}

// sameField reports whether a text in an entry's head is the given one, credentials aside.
func sameField(shown, source string) bool {
	return shown == source || shown != "" && newPattern(shown, false).matches(forHead(source))
}

func isWholeRequest(p *state.Passage, e *Entry) bool {
	cuts := strings.Count(e.Text, text.Cut)
	return cuts == 0 || !p.Carried && cuts == strings.Count(p.Text, text.Cut) && len(e.Text) >= len(strings.TrimSpace(p.Text))
}

// hasFacts reports whether an entry, after those before it, states a passage's facts.
func hasFacts(p *state.Passage, e *Entry, before []Entry) bool {
	want, got := factsWorthSaying(before, e.Section, p.Facts), e.Facts
	if !sameField(got.Dir, want.Dir) || !sameField(got.From, want.From) || !sameField(got.Job, want.Job) {
		return false
	}
	want.Dir, want.From, want.Job = got.Dir, got.From, got.Job
	return writeFacts(p.Speaker, want) == writeFacts(e.Speaker, got)
}

// isInPlace reports whether the entry of a passage may follow those before it.
func isInPlace(s *state.State, passage int, e *Entry, before []Entry) bool {
	if !e.Section.Admits(s, passage) {
		return false
	}
	p := &s.Passages[passage]
	var previous *Entry
	if last := len(before) - 1; last >= 0 && before[last].Section == e.Section {
		previous = &before[last]
	}
	if e.Speaker == state.Output && !p.Facts.Typed {
		if p.Step == state.None {
			return previous == nil || previous.Speaker != state.Call
		}
		call := &s.Passages[s.Steps[p.Step].Call]
		return previous != nil && previous.Seq == call.Seq && previous.Speaker == call.Speaker &&
			hasFacts(call, previous, nil) && newPattern(previous.Text, true).matches(call.Text)
	}
	for _, earlier := range slices.Backward(before) {
		if earlier.Section != e.Section || !isSpoken(e.Speaker) {
			break
		}
		if isSpoken(earlier.Speaker) {
			inTime := e.Section == layout.CurrentWork || e.Section == layout.History || earlier.Speaker == e.Speaker
			return earlier.Seq <= e.Seq || !inTime
		}
	}
	return true
}

// isSpoken reports whether a speaker's entries stand in the order of their citations.
func isSpoken(speaker state.Speaker) bool {
	return speaker == state.User || speaker == state.Command || speaker == state.Assistant || speaker == state.Call
}

// inMessage reports whether the cited message itself has a quote, however the state of
// its day divided it.
func inMessage(source *Source, e *Entry, quote pattern) bool {
	at, found := slices.BinarySearchFunc(source.Messages, e.Seq, func(m transcript.Message, seq int) int { return m.Seq - seq })
	if !found {
		return false
	}
	m := &source.Messages[at]
	switch e.Speaker {
	case state.Call, state.Todo, state.Plan:
		return slices.ContainsFunc(m.Calls, func(call transcript.Call) bool {
			return len(call.Args) == 0 && e.Text == "" || slices.ContainsFunc(call.Args, func(arg transcript.Arg) bool { return quote.matches(text.Plain(arg.Value)) })
		})
	case state.Output:
		return m.Kind == transcript.Result && quote.matches(text.Plain(m.Text))
	case state.Host:
		return (m.Kind == transcript.Injected || m.Kind == transcript.System) && quote.matches(text.Plain(m.Text))
	default:
		return false
	}
}

// mentions reports whether each name of a list is in a passage that the list cites.
func mentions(s *state.State, list NameList) bool {
	missing := slices.Clone(list.Names)
	for i := len(s.Passages) - 1; i >= 0 && len(missing) > 0; i-- {
		if p := &s.Passages[i]; list.From <= p.Seq && p.Seq <= list.To {
			missing = slices.DeleteFunc(missing, func(name string) bool { return strings.Contains(p.Text, name) })
		}
	}
	return len(missing) == 0
}
