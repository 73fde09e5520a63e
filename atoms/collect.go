package atoms

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
)

// builtIn lists the extractors in their order of precedence.
var builtIn = []Extractor{
	rules, requests, answers, latestWords, replies, todos, plan, planning, workspace, runningJobs, lastSteps, actions,
	checks, changedFiles, habits, tellingEdits, citedRecords, steps, excerpts, reports, strays, story, verbatim,
}

// A Set is everything that a checkpoint of one span can be made of. It is read-only.
type Set struct {
	*state.State
	Atoms []Atom
	// Requires lists, for each atom, all the atoms that are shown with it.
	Requires [][]int
	// Links returns those between the atoms that say much the same, and Names the bare names. Each
	// is worked out when it is first called, so that a caller can do other work meanwhile.
	Links func() []Link
	Names func() []Name
}

// Options adjust [Collect]. The zero value is valid.
type Options struct {
	// First are extractors that take precedence over the built-in ones, and Last those
	// that only add to them.
	First, Last []Extractor
	// Released is what is said to be finished or withdrawn.
	Released []Release
}

// A Release takes back a span. What overlaps it is shown only where something else needs it, and
// then with the words by which it was withdrawn, if there are any.
type Release struct {
	state.Span
	By []state.Span
}

// Collect returns the candidates of a state. An atom that an earlier one contains is
// dropped, and passes its pin on. The error is for an extractor's atom that is out of range.
func Collect(s *state.State, opts Options) (*Set, error) {
	extractors := slices.Concat(opts.First, builtIn, opts.Last)
	found := make([][]Atom, len(extractors))
	parallel.Each(len(extractors), func(i int) { found[i] = extractors[i](s) })
	for k, atoms := range found {
		isBuiltIn := len(opts.First) <= k && k < len(opts.First)+len(builtIn)
		for i := 0; i < len(atoms) && !isBuiltIn; i++ {
			if err := check(s, &atoms[i]); err != nil {
				return nil, err
			}
		}
	}
	c := newCollector(s, found)
	for _, atoms := range found {
		for i := range atoms {
			c.add(atoms[i])
		}
	}
	c.release(opts.Released)
	set := &Set{State: s, Requires: closures(c.resolve()), Atoms: c.atoms}
	words := describe(set)
	set.Links = sync.OnceValue(func() []Link { return findLinks(set, words) })
	set.Names = sync.OnceValue(func() []Name { return findNames(s) })
	return set, nil
}

func check(s *state.State, a *Atom) error {
	if a.Kind >= Verbatim || a.Section >= layout.Names || a.Tier >= NumTiers || a.Pin >= PinNextStep || len(a.Spans)+len(a.Needs) == 0 {
		return errors.New("atoms: an atom has no spans, or a kind, section, tier or pin that is not for extractors")
	}
	if math.IsNaN(a.Load) || math.IsInf(a.Load, 0) {
		return fmt.Errorf("atoms: an atom has the load %v", a.Load)
	}
	for _, spans := range [][]state.Span{a.Spans, a.Needs} {
		for _, span := range spans {
			if span.Passage < 0 || span.Passage >= len(s.Passages) {
				return fmt.Errorf("atoms: an atom cites passage %d, of %d", span.Passage, len(s.Passages))
			}
			source := s.Passages[span.Passage].Text
			if span.Start < 0 || span.Start > span.End || span.End > len(source) {
				return fmt.Errorf("atoms: an atom takes bytes %d to %d of passage %d, which has %d", span.Start, span.End, span.Passage, len(source))
			}
			if text.InsideWord(source, span.Start) || text.InsideWord(source, span.End) {
				return fmt.Errorf("atoms: an atom cuts passage %d inside a word, at byte %d or %d", span.Passage, span.Start, span.End)
			}
		}
	}
	return nil
}

// A collector settles which atom shows what, and where.
type collector struct {
	*state.State
	atoms []Atom
	// claims lists, for each passage, the spans that atoms show.
	claims [][]claim
	// homes has the section of each passage, or NumSections. A step's is at its call.
	homes []layout.Section
}

type claim struct {
	text.Range
	atom int
}

func newCollector(s *state.State, found [][]Atom) *collector {
	c := &collector{
		State:  s,
		claims: make([][]claim, len(s.Passages)),
		homes:  slices.Repeat([]layout.Section{layout.NumSections}, len(s.Passages)),
	}
	count := 0
	for _, atoms := range found {
		count += len(atoms)
		for i := range atoms {
			if a := &atoms[i]; a.Pin == PinNextStep { // its place is settled before any other
				c.home(a.Spans[0].Passage, a.Kind, layout.NextStep)
			}
		}
	}
	c.atoms = make([]Atom, 0, count+count/8)
	return c
}

// add appends an atom unless another shows all of it, and returns the one that shows it, if any.
func (c *collector) add(a Atom) int {
	if slices.ContainsFunc(a.Spans, c.isUnplaceable) {
		return state.None
	}
	if owner := c.owner(&a); owner != state.None {
		held := &c.atoms[owner]
		*held = held.pinned(a.Pin)
		held.Load, held.Tier = max(held.Load, a.Load), max(held.Tier, a.Tier)
		held.Spare = held.Spare && a.Load <= 0
		if a.Pin == PinNextStep { // a long request may open with a rule
			held.Section = layout.NextStep
		}
		return owner
	}
	if len(a.Spans) > 0 {
		a.Section = c.home(a.Spans[0].Passage, a.Kind, a.Section)
	}
	if a.Kind == Verbatim { // it brings what its parts need
		a.Needs = a.Spans
	} else {
		for _, span := range a.Spans {
			c.claims[span.Passage] = append(c.claims[span.Passage], claim{span.Range, len(c.atoms)})
		}
	}
	c.atoms = append(c.atoms, a)
	return len(c.atoms) - 1
}

// isUnplaceable reports whether a span is of an output whose call is the next step. It could
// stand neither there, nor anywhere else without its call.
func (c *collector) isUnplaceable(span state.Span) bool {
	p := &c.Passages[span.Passage]
	return p.Speaker == state.Output && p.Step != state.None && c.homes[c.Steps[p.Step].Call] == layout.NextStep
}

// owner returns the earlier atom that shows all the spans of a, or None.
func (c *collector) owner(a *Atom) int {
	owner := state.None
	if a.Kind == Verbatim {
		return owner
	}
	for _, span := range a.Spans {
		at := slices.IndexFunc(c.claims[span.Passage], func(held claim) bool { return held.Contains(span.Range) })
		if at == state.None || owner != state.None && owner != c.claims[span.Passage][at].atom {
			return state.None
		}
		owner = c.claims[span.Passage][at].atom
	}
	return owner
}

// home returns the section in which a passage is shown, which is the wanted one if no
// atom has asked before and the section admits it.
func (c *collector) home(passage int, kind Kind, wanted layout.Section) layout.Section {
	if !wanted.Admits(c.State, passage) {
		wanted = layout.Timeline(c.State, layout.Time(c.State, passage))
	}
	// A rule stands apart from its request, and the gist of a long text in Next Step from its rest.
	isRest := c.homes[passage] == layout.NextStep && (kind == Reply || kind == Request && len(c.Passages[passage].Text) > longestNextStep)
	if wanted == layout.Rules || isRest {
		return wanted
	}
	if step := c.Passages[passage].Step; step != state.None {
		passage = c.Steps[step].Call
	}
	if c.homes[passage] == layout.NumSections {
		c.homes[passage] = wanted
	}
	return c.homes[passage]
}

// overlapping appends the atoms that show part of a span.
func (c *collector) overlapping(atoms []int, span state.Span) []int {
	for _, held := range c.claims[span.Passage] {
		if held.Overlaps(span.Range) || held.Range == span.Range {
			atoms = append(atoms, held.atom)
		}
	}
	return atoms
}

func (c *collector) release(releases []Release) {
	for _, r := range releases {
		for _, i := range c.overlapping(nil, r.Span) {
			if a := &c.atoms[i]; a.Section != layout.NextStep || c.Passages[r.Passage].Speaker == state.Todo {
				a.Pin, a.Dependent, a.Needs = Unpinned, true, slices.Concat(a.Needs, r.By)
			}
		}
	}
}

// resolve returns the atoms that each atom needs directly. Where no atom shows a needed
// span, it adds one.
func (c *collector) resolve() [][]int {
	direct := make([][]int, 0, cap(c.atoms))
	stories := map[int][]int{} // the atoms that open each turn
	//nolint:intrange // the loop adds atoms, which have needs of their own
	for i := 0; i < len(c.atoms); i++ {
		a := c.atoms[i]
		var needed []int
		for _, span := range a.Needs {
			needed = c.need(needed, span, &a)
		}
		if len(a.Spans) == 0 {
			direct = append(direct, needed)
			continue
		}
		passage := a.Spans[0].Passage
		if call, ok := callBehind(c.State, passage); ok && a.Section != layout.Rules {
			needed = c.need(needed, call, &a)
		}
		// In the story, an item without its request would read as part of the one before.
		if turn := c.TurnAt(layout.Time(c.State, passage)); a.Section.IsOver() && turn != state.None {
			if _, known := stories[turn]; !known {
				for _, span := range outlineOf(c.State, turn) {
					stories[turn] = c.need(stories[turn], span, &Atom{Section: layout.History})
				}
			}
			needed = append(needed, stories[turn]...)
		}
		direct = append(direct, needed)
	}
	return direct
}

// need appends the atoms that show a span which a needs.
func (c *collector) need(needed []int, span state.Span, a *Atom) []int {
	before := len(needed)
	needed = c.overlapping(needed, span)
	if len(needed) > before || c.isUnplaceable(span) || a.Kind == Verbatim && slices.Contains(a.Spans, span) {
		return needed
	}
	context := quote(kindOf(c.State, span.Passage), a.Section, span)
	context.Dependent = true
	if a.Section == layout.Rules {
		context.Section = layout.CurrentWork
	}
	return append(needed, c.add(context))
}

// closures returns, for each node of a graph, all the others that it reaches.
func closures(direct [][]int) [][]int {
	all := make([][]int, len(direct))
	reachedFrom := slices.Repeat([]int{state.None}, len(direct))
	store := make([]int, 0, 4*len(direct))
	for i := range direct {
		start := len(store)
		reachedFrom[i] = i
		for next, from := start, i; ; next++ {
			for _, to := range direct[from] {
				if reachedFrom[to] != i {
					reachedFrom[to], store = i, append(store, to)
				}
			}
			if next == len(store) {
				break
			}
			from = store[next]
		}
		all[i] = store[start:len(store):len(store)]
	}
	return all
}

// kindOf returns the kind that a passage has by its speaker.
func kindOf(s *state.State, passage int) Kind {
	p := &s.Passages[passage]
	switch p.Speaker {
	case state.User, state.Command:
		return Request
	case state.Assistant:
		if p.Facts.ReplyTo > 0 {
			return Reply
		}
		return Prose
	case state.Call:
		return callKind(&s.Steps[p.Step])
	case state.Output:
		return Output
	case state.Todo:
		return Todo
	case state.Plan:
		return Plan
	case state.File:
		return File
	case state.Host, state.Summary:
		return Report
	default:
		return Fact
	}
}

// Seq returns the number of the message that an atom cites.
func (s *Set) Seq(atom int) int { return s.Passages[s.PassageOf(atom)].Seq }

// PassageOf returns the first passage that an atom shows.
func (s *Set) PassageOf(atom int) int {
	if a := &s.Atoms[atom]; len(a.Spans) == 0 {
		return a.Needs[0].Passage
	}
	return s.Atoms[atom].Spans[0].Passage
}

// Holder returns a test of whether a span holds all the text of an atom.
func (s *Set) Holder(atom int) func(state.Span) bool {
	return func(span state.Span) bool {
		return !slices.ContainsFunc(s.Atoms[atom].Spans, func(own state.Span) bool { return own.Passage != span.Passage || !span.Contains(own.Range) })
	}
}
