package checkpoint

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// An entryChecker goes through the entries of a document in their order.
type entryChecker struct {
	*Certificate
	Evidence
	doc *Document
	// cited lists the passages of each message that an entry cites.
	cited map[int][]int
	// previous is the passage of the entry before, or None.
	previous int
	// whole marks the requests that are shown whole.
	whole map[int]bool
}

// checkEntries checks the quotes, and where the rules are today's, the facts and places too.
func checkEntries(c *Certificate, doc *Document, evidence Evidence) {
	s := evidence.State
	k := entryChecker{Certificate: c, Evidence: evidence, doc: doc, cited: map[int][]int{}, previous: state.None, whole: map[int]bool{}}
	for _, e := range doc.Entries {
		k.cited[e.Seq] = nil
	}
	for i := range s.Passages {
		if passages, ok := k.cited[s.Passages[i].Seq]; ok {
			k.cited[s.Passages[i].Seq] = append(passages, i)
		}
	}
	c.QuotesVerbatim = true
	c.FactsRecomputed, c.InPlace = doc.hasTodaysRules(), doc.hasTodaysRules()
	for i := range doc.Entries {
		k.check(&doc.Entries[i], doc.Entries[:i])
	}
	c.UserMessagesVerbatim = len(k.whole) == s.Totals().Requests
	if !doc.hasTodaysRules() {
		c.Unchecked = "its facts were not recomputed, since another release worked them out by other rules"
		return
	}
	if doc.LeftOut != leftOut(s, doc.Entries) {
		c.require(&c.FactsRecomputed, false, "the counts of what is not shown do not match the entries")
	}
	if doc.Unfinished != (unfinished{}) && doc.Unfinished != s.Unfinished() {
		c.require(&c.FactsRecomputed, false, "what is said to be open does not follow from the source")
	}
	if !mentions(s, doc.Names) {
		c.require(&c.FactsRecomputed, false, "a listed name is not in the messages that it cites")
	}
}

func (d *Document) hasTodaysRules() bool { return d.Rules == state.Rules }

// check checks an entry that follows those before it.
func (k *entryChecker) check(e *Entry, before []Entry) {
	s, isRecent := k.State, k.doc.Version > 1
	quote := newPattern(e.Text, cutRules{words: isRecent, sentences: isRecent && isProse(e.Speaker), negations: k.doc.hasTodaysRules()})
	sources := quotedFrom(s, k.cited[e.Seq], e, quote)
	if e.Speaker == state.User && slices.ContainsFunc(sources, func(passage int) bool { return isWholeRequest(&s.Passages[passage], e) }) {
		k.whole[e.Seq] = true
	}
	if len(before) == 0 || before[len(before)-1].Section != e.Section {
		k.previous = state.None
	}
	isQuoted := len(sources) > 0 || e.Speaker.IsFact()
	switch {
	case !isQuoted && (k.doc.hasTodaysRules() || !inMessage(k.Source, e, quote)):
		k.fail(&k.QuotesVerbatim, e, "the message has no such words from that speaker")
	case k.doc.hasTodaysRules():
		k.checkFactsAndPlace(e, before, sources)
	case !k.isInPlaceByMessages(e, before):
		k.fail(&k.InPlace, e, "is out of its place")
	}
}

// checkFactsAndPlace looks among the passages that an entry may quote for the first that has its facts and its place.
func (k *entryChecker) checkFactsAndPlace(e *Entry, before []Entry, sources []int) {
	s, previous := k.State, k.previous
	k.previous = state.None
	sources = slices.DeleteFunc(sources, func(passage int) bool { return !hasFacts(&s.Passages[passage], e, before) })
	if len(sources) == 0 {
		k.fail(&k.FactsRecomputed, e, "does not follow from the source")
		return
	}
	sources = slices.DeleteFunc(sources, func(passage int) bool {
		isLater := previous == state.None || compareIn(e.Section, s, previous, passage) < 0
		return !isLater || !e.Section.Admits(s, passage) || !isUnderItsCall(s, passage, e, before)
	})
	if len(sources) == 0 {
		k.fail(&k.InPlace, e, "is out of its place")
		return
	}
	k.previous = slices.MinFunc(sources, func(a, b int) int { return compareIn(e.Section, s, a, b) })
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
	return shown == source || shown != "" && newPattern(shown, cutRules{}).matches(forHead(source))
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
	if e.Section.IsOver() && got.RepliedIn == 0 { // the reply may say it
		want.RepliedIn = 0
	}
	want.Dir, want.From, want.Job = got.Dir, got.From, got.Job
	return writeFacts(p.Speaker, want) == writeFacts(e.Speaker, got)
}

// mentions reports whether each name of a list is in a passage that the list cites. Plain words
// are no names, or any sentence could be spelt with them.
func mentions(s *state.State, list NameList) bool {
	if slices.ContainsFunc(list.Names, isPlainWord) {
		return false
	}
	missing := slices.Clone(list.Names)
	for i := len(s.Passages) - 1; i >= 0 && len(missing) > 0; i-- {
		if p := &s.Passages[i]; list.From <= p.Seq && p.Seq <= list.To {
			missing = slices.DeleteFunc(missing, func(name string) bool { return strings.Contains(p.Text, name) })
		}
	}
	return len(missing) == 0
}

func isPlainWord(name string) bool {
	return !strings.ContainsAny(name, "._0123456789") && name[1:] == strings.ToLower(name[1:])
}
