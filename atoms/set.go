package atoms

import (
	"math"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/tokens"
	"github.com/structural-compression/continuum/transcript"
)

// A Set is everything that a checkpoint of one span can be made of.
type Set struct {
	// Passages holds the quotable texts in the order of the conversation, and
	// then the computed facts.
	Passages []Passage
	Atoms    []Atom
	Terms    []Term
	Links    []Link
	// Last is the number of the span's last message.
	Last int
	// Root is the folder that relative paths start from, or "".
	Root string

	x *extraction
}

// Options adjust [Extract]. The zero value is valid.
type Options struct {
	// Earlier is the checkpoint that the messages follow, or nil.
	Earlier *Earlier
	Tools   Tools
	// Weights defaults to [DefaultWeights].
	Weights *Weights
}

// extraction is the state that the extractors share.
type extraction struct {
	Set
	w Weights

	// Passages and steps before these indices come from an earlier checkpoint.
	firstPassage, firstStep int
	earlier                 carriedState

	steps   []step
	turns   []turn
	changes []change
	place   place
	totals  totals

	termOf map[string]int
	// callOf maps a result's passage to the last passage of its call.
	callOf []int32
	// taken marks the passages that an extractor has dealt with.
	taken []bool
	// quoted holds the blocks of prose that have an atom, to skip repeats.
	quoted map[string]bool
	// failures maps the message of a failed result to the atom that shows it.
	failures map[int]int
	// lastFailure is the message of the newest failure with no later pass.
	lastFailure int
	rules       int
}

// Extract finds the atoms of messages. The result depends only on the arguments.
func Extract(messages []transcript.Message, opts Options) *Set {
	x := &extraction{w: DefaultWeights(), quoted: map[string]bool{}, failures: map[int]int{}}
	x.x = x
	if opts.Weights != nil {
		x.w = *opts.Weights
	}
	x.readEarlier(opts.Earlier)
	x.readMessages(messages, opts.Tools.table())
	x.findChanges()
	x.findTurns()
	x.findPlace()
	x.rebaseCarried()
	x.indexTerms()

	x.Atoms = make([]Atom, 0, min(len(x.Passages), mostAtoms))
	x.taken = make([]bool, len(x.Passages))
	// The order is one of precedence: the first to take a passage keeps it.
	x.releaseAnchors()
	x.extractRequests()
	x.extractAnswers()
	x.extractUserActions()
	x.extractTodos()
	x.extractPlan()
	x.extractBriefings()
	x.extractChecks()
	x.extractWorkInFlight()
	x.extractRecentSteps()
	x.extractFiles()
	x.extractWorkspace()
	x.extractReplies()
	x.extractCarried()
	x.extractFindings()
	x.extractNames()
	x.applyOverlap()
	return &x.Set
}

// Text returns the text of a span.
func (s *Set) Text(span Span) string { return s.Passages[span.Passage].Text[span.Start:span.End] }

// Whole returns the span of a passage, without the white space at its ends.
func (s *Set) Whole(passage int) Span {
	text := s.Passages[passage].Text
	start, end := trim(text, 0, len(text))
	return Span{passage, start, end}
}

// Seq returns the number of the message that an atom cites.
func (s *Set) Seq(a *Atom) int {
	if a.IsName() {
		return s.Terms[a.Terms[0]].Seq
	}
	return s.Passages[a.Spans[0].Passage].Seq
}

// Show returns the text of an atom, with a line for each span.
func (s *Set) Show(a *Atom) string {
	if a.IsName() {
		return s.Terms[a.Terms[0]].Text
	}
	texts := make([]string, len(a.Spans))
	for i, span := range a.Spans {
		texts[i] = s.Text(span)
	}
	return strings.Join(texts, "\n")
}

// AtomLoad returns the load of atom i, from 0 to 1.
func (s *Set) AtomLoad(i int) float64 {
	// A fixed scale, near the largest load there is, keeps the balance between
	// atoms and terms the same in every conversation.
	const fullLoad = 5 * blockTokens
	return min(1, s.Atoms[i].Load/fullLoad)
}

// Stiffness returns the weight of the spring for a link. It grows with the size of
// the dependent atom, as its load does.
func (s *Set) Stiffness(link Link) float64 {
	return s.x.w.Springs[link.Family] * s.Atoms[link.B].Size / blockTokens
}

// Order returns a key that sorts passages as they happened, except that each
// result comes directly after its own call.
func (s *Set) Order(passage int) int {
	if callOf := s.x.callOf; passage < len(callOf) && callOf[passage] != none {
		return 2*int(callOf[passage]) + 1
	}
	return 2 * passage
}

// opening returns the span of the start of a passage, up to size tokens.
func (x *extraction) opening(passage int, size float64) Span { return x.clip(x.Whole(passage), size) }

// clip shortens span to size tokens.
func (x *extraction) clip(span Span, size float64) Span {
	span.Start, span.End = trim(x.Passages[span.Passage].Text, span.Start, span.Start+len(prefix(x.Text(span), size)))
	return span
}

// draft returns an atom that shows spans, and the cues of its prose. It has yet
// to be added.
func (x *extraction) draft(section Section, tier Tier, spans ...Span) (Atom, cue) {
	a := Atom{Spans: spans, Section: section, Tier: tier}
	var cues cue
	for _, span := range spans {
		text, p := x.Text(span), &x.Passages[span.Passage]
		a.Size += tokens.Estimate(text)
		a.Terms = x.AppendNames(a.Terms, span)
		if p.Speaker != Call && p.Speaker != Output && !p.Speaker.IsFact() {
			weight := x.mentionWeight(p)
			cues |= readCues(text, func(word string) {
				if t := x.intern(word, WordTerm, p); t != none && x.Terms[t].Kind == WordTerm {
					x.Terms[t].mention(span.Passage, weight)
					a.Terms = append(a.Terms, t)
				}
			})
		}
	}
	slices.Sort(a.Terms)
	a.Terms = slices.Compact(a.Terms)
	return a, cues
}

// smallestSize, in tokens, keeps an empty call or a one-word answer from having no load.
const smallestSize = 4

// add appends a, loaded with its size times importance, and returns its index.
func (x *extraction) add(a Atom, importance float64) int {
	a.Load = importance * max(a.Size, smallestSize)
	for _, span := range a.Spans {
		if span.Passage < len(x.taken) {
			x.taken[span.Passage] = true
		}
	}
	x.Atoms = append(x.Atoms, a)
	return len(x.Atoms) - 1
}

// addQuote drafts and adds an atom in one go.
func (x *extraction) addQuote(section Section, tier Tier, pin Pin, importance float64, spans ...Span) int {
	a, _ := x.draft(section, tier, spans...)
	a.Pin = pin
	return x.add(a, importance)
}

// addFact adds a computed fact, and an atom that shows it.
func (x *extraction) addFact(fact Passage, section Section, tier Tier, pin Pin, importance float64) {
	x.Passages = append(x.Passages, fact)
	x.addQuote(section, tier, pin, importance, x.Whole(len(x.Passages)-1))
}

func (x *extraction) link(family Family, a, b int) {
	if a != none && b != none && a != b {
		x.Links = append(x.Links, Link{family, a, b})
	}
}

// recency is the share of its importance that something in message seq has left.
func (x *extraction) recency(seq int) float64 {
	const scale = 10 // messages
	return math.Pow(1+float64(x.Last-seq)/scale, -x.w.AgeDecay) * x.turnRecency(seq)
}

// turnRecency is the part of recency that is due to the user's turns since.
func (x *extraction) turnRecency(seq int) float64 {
	turnsSince := len(x.turns) - 1 - x.turnAt(seq)
	return math.Pow(float64(1+turnsSince), -x.w.TurnDecay)
}

// applyOverlap raises the load of atoms that share rare terms with the next step, the
// last call or open work.
func (x *extraction) applyOverlap() {
	inQuery := make([]bool, len(x.Terms))
	for i := range x.Atoms {
		a := &x.Atoms[i]
		for _, t := range a.Terms {
			x.Terms[t].Atoms++
			inQuery[t] = inQuery[t] || a.Section == NextStep || (a.Tier == TierNow || a.Tier == TierOpenWork) && a.Pin != Unpinned
		}
	}
	for i := range x.Atoms {
		a := &x.Atoms[i]
		shared := 0.0
		for _, t := range a.Terms {
			if inQuery[t] {
				shared += 1 / math.Sqrt(float64(x.Terms[t].Atoms))
			}
		}
		a.Overlap = shared / (shared + math.Sqrt(float64(len(a.Terms)+1))/2)
		a.Load *= 1 + x.w.Overlap*a.Overlap
	}
}
