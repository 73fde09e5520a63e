package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
)

// longRequest is the size in bytes above which a request may hold a paste.
const longRequest = 1200

// A statement is a block of the user's own words. It is a rule if it is pinned.
type statement struct {
	*Atom
	// turn counts the user's messages, and isLong reports that this one may hold a paste.
	turn   int
	isLong bool
	// isGuess reports that it only may be a rule.
	isGuess bool
}

func (st *statement) isRule() bool { return st.Pin != Unpinned }

// rules finds what the user laid down about how to work. Each is a support whatever its
// age, and needs the later words that lifted it.
func rules(s *state.State) []Atom {
	all := statements(s)
	doubtRemarks(s, all)
	pinProvisos(s, all)
	pinPossibleRules(s, all)
	isLift := make([]bool, len(all))
	var atoms []Atom
	for i, lifts := range findLifts(s, all) {
		st := &all[i]
		if !st.isRule() && !isLift[i] {
			continue
		}
		st.Dependent = !st.isRule()
		hasRunOut := slices.ContainsFunc(lifts, func(lift int) bool { return runsOut(s.Text(st.Spans[0]), s.Text(all[lift].Spans[0])) })
		hasRunOut = hasRunOut || st.isRule() && heldBackWork(s, st.Spans[0])
		for _, lift := range lifts {
			st.Needs, isLift[lift] = append(slices.Clip(st.Needs), all[lift].Spans[0]), true
			if (hasRunOut || st.isGuess) && !all[lift].isRule() && all[lift].Section == layout.Rules {
				all[lift].Section = layout.CurrentWork
			}
		}
		if hasRunOut { // it is part of the story now
			st.Pin, st.Section = Unpinned, layout.CurrentWork
		}
		atoms = append(atoms, *st.Atom)
	}
	// The oldest and the newest come first, so that those between give way.
	slices.Reverse(atoms[len(atoms)/4:])
	return atoms
}

var provisos = text.NewVocabulary("if unless otherwise except 如果 除非 否则 否則")

// pinProvisos makes a sentence that qualifies the rule before it part of that rule.
func pinProvisos(s *state.State, all []statement) {
	for i := 1; i < len(all); i++ {
		rule, st := &all[i-1], &all[i]
		isNext := rule.isRule() && !st.isRule() && !st.isLong && rule.Spans[0].Passage == st.Spans[0].Passage
		if isNext && provisos.Opens(s.Text(st.Spans[0])) {
			st.Section, st.isGuess = rule.Section, rule.isGuess
			st.Pin, st.Needs = rule.Pin, append(slices.Clip(st.Needs), rule.Spans[0])
		}
	}
}

// doubtRemarks moves to the story what is worded as a rule, but was only a thought or has been carried out.
func doubtRemarks(s *state.State, all []statement) {
	for i := range all {
		st := &all[i]
		p := &s.Passages[st.Spans[0].Passage]
		if !st.isRule() || st.Section != layout.Rules || st.Kind != Request || len(p.Ruled) > 0 || p.Speaker != state.User {
			continue
		}
		content := s.Text(st.Spans[0])
		found := signsOf(content)
		if found.has(signFirm) || forever.In(content) || wasAcknowledged(s, st.Spans[0].Passage) {
			continue
		}
		isThought := found.has(signHedge) && !found.has(signOrder|signSoftOrder|signDislike) && !fitsFrame(content) && !hasRuleLabel(content, noDoubt)
		if isThought || st.Spans[0] == s.Whole(st.Spans[0].Passage) && specifies(content) && ledToEdit(s, st.Spans[0].Passage) {
			st.Pin, st.Section, st.isGuess = min(st.Pin, PinAction), layout.Timeline(s, p.Seq), true
		}
	}
}

// ledToEdit reports whether the assistant changed a file before the user spoke again.
func ledToEdit(s *state.State, request int) bool {
	for _, p := range s.Passages[request+1:] {
		if p.Speaker == state.User || p.Facts.Outcome == state.Applied {
			return p.Speaker != state.User
		}
	}
	return false
}

// pinPossibleRules keeps the first few short messages that may be rules although nothing says so. They
// stay in the story, where one that is no rule misleads nobody.
func pinPossibleRules(s *state.State, all []statement) {
	const most = 6
	for i, found := 0, 0; i < len(all) && found < most; i++ {
		st := &all[i]
		span := st.Spans[0]
		isOlderMessage := st.Kind == Request && st.Section == layout.Rules && span == s.Whole(span.Passage)
		if !st.isRule() && isOlderMessage && mayBeRule(s.Text(span)) {
			st.Pin, st.Section, st.isGuess = PinAction, layout.Timeline(s, s.Passages[span.Passage].Seq), true
			found++
		}
	}
}

// statements returns all that the user said, in order.
func statements(s *state.State) []statement {
	var passages, turns []int
	turn, seq := 0, 0
	for passage := range s.Passages {
		if p := &s.Passages[passage]; p.Speaker == state.User || p.Facts.Typed {
			if p.Seq != seq { // a carried rule stands apart from the rest of its message
				turn, seq = turn+1, p.Seq
			}
			passages, turns = append(passages, passage), append(turns, turn)
		}
	}
	found := make([][]statement, len(passages))
	parallel.For(len(passages), func(i int) { found[i] = statementsIn(s, passages[i], turns[i]) })
	return slices.Concat(found...)
}

func statementsIn(s *state.State, passage, turn int) (all []statement) {
	if span, isOwn := userWords(s, passage); isOwn {
		return appendStatements(nil, s, span, turn)
	}
	typed := s.Steps[s.Passages[passage].Step].Typed
	for _, answer := range pairs(s, state.Span{Passage: passage, Range: typed}, layout.Rules) {
		if agrees(s.Text(answer.Spans[0])) {
			all = append(all, statement{Atom: &answer, turn: turn})
		}
	}
	return all
}

// userWords returns the words that the user typed in a passage: a request, or the reason
// for declining a call. The answer to a question is mostly the assistant's wording.
func userWords(s *state.State, passage int) (state.Span, bool) {
	p := &s.Passages[passage]
	if p.Facts.Typed && (s.Steps[p.Step].Action != state.Ask || len(p.Ruled) > 0) {
		return state.Span{Passage: passage, Range: s.Steps[p.Step].Typed}, true
	}
	return s.Whole(passage), p.Speaker == state.User
}

// appendStatements appends the blocks of one of the user's messages, and pins its rules.
func appendStatements(all []statement, s *state.State, span state.Span, turn int) []statement {
	const mostInLong, mostJoined = 6, 12
	p := &s.Passages[span.Passage]
	section := layout.Rules
	if isNextStep(s, span.Passage) && len(p.Text) <= longestNextStep {
		section = layout.NextStep
	}
	isLong, acknowledged := span.Len() > longRequest, wasAcknowledged(s, span.Passage)
	atoms := append(proseOf(s, span, Request, section, proseReach, proseReach), rulesInMiddle(s, span, section)...)
	var found [PinNextStep]int
	for i := 0; i < len(atoms); i++ {
		a := &atoms[i]
		var pin Pin
		switch block := a.Spans[0]; {
		case acknowledged || slices.ContainsFunc(p.Ruled, block.Overlaps):
			pin = PinRule
		case a.Features.has(isCode) || isLong && text.LooksPasted(s.Text(block)) || labelsElement(p.Text, block.Range):
			continue
		default:
			pin = pinByWording(s, block, doubtAbout(block, span))
			if found[pin]++; isLong && found[pin] > mostInLong {
				pin = Unpinned
			}
		}
		if pin == Unpinned {
			all = append(all, statement{Atom: a, turn: turn, isLong: isLong})
			continue
		}
		// A rule is one atom with the list that it introduces. The rest of a long list may give way.
		items := ledBy(s, atoms, i)
		joined := min(len(items), mostJoined)
		for _, item := range items[:joined] {
			a.Spans, a.Needs = append(slices.Clip(a.Spans), item.Spans[0]), append(slices.Clip(a.Needs), item.Needs...)
		}
		if i > 0 && demonstratives.Closes(strings.TrimRight(s.Text(a.Spans[0]), ".?! ")) {
			a.Spans = append(slices.Clip(a.Spans), atoms[i-1].Spans[0])
		}
		for _, rule := range append([]Atom{*a}, items[joined:]...) {
			rule.Features[isRule] = 1
			all = append(all, statement{Atom: new(rule.pinned(pin)), turn: turn, isLong: isLong})
		}
		i += len(items)
	}
	return all
}

// demonstratives close a rule that is about what was said just before it.
var demonstratives = text.NewVocabulary("this that these those")

// labelsElement reports whether a block starts on a line in square brackets that stands above a tag. So a program
// says how to read what it has put there.
func labelsElement(source string, block text.Range) bool {
	const reach = 400 // bytes
	from := max(0, block.Start-reach)
	start := from + strings.LastIndexByte(source[from:block.Start], '\n') + 1
	if !strings.HasPrefix(source[start:], "[") {
		return false
	}
	line, rest, _ := strings.Cut(text.Head(source[start:], 2*reach), "\n")
	return strings.HasSuffix(line, "]") && strings.HasPrefix(rest, "<")
}

// pinByWording returns the pin that a block of the user's has earned by its words.
func pinByWording(s *state.State, block state.Span, d doubt) Pin {
	content := s.Text(block)
	switch {
	case !laysDownRule(content, d):
		return Unpinned
	case d != likelyPaste:
		return PinRule
	case s.IsLive(s.Passages[block.Passage].Seq) || forever.Opens(content):
		return PinIfRoom
	}
	return Unpinned // it went with its task
}

// doubtAbout judges a block by its place: people put their own words before and after a paste.
func doubtAbout(block, message state.Span) doubt {
	switch {
	case message.Len() <= longRequest:
		return noDoubt
	case block.Start-message.Start > longRequest/3 && message.End-block.End > longRequest/3:
		return likelyPaste
	}
	return mayBePaste
}

// ledBy returns the blocks that directly follow block i and that it introduces: a list, a table or
// code, or after a colon the rest of the paragraph.
func ledBy(s *state.State, atoms []Atom, i int) []Atom {
	const most = 40
	lead := atoms[i].Spans[0]
	source := s.Passages[lead.Passage].Text
	isOpen := atoms[i].Dependent || strings.Contains(s.Text(lead), ":\n")
	end := i + 1
	for ; end < min(len(atoms), i+1+most); end++ {
		a, before := &atoms[end], atoms[end-1].Spans[0]
		isLed := len(a.Needs) > 0 && lead.Start <= a.Needs[0].Start && a.Needs[0].Start < a.Spans[0].Start
		if !isLed || a.Spans[0].Start < before.End {
			break
		}
		isListed := a.Features.has(isItem) || a.Features.has(isRow) || a.Features.has(isCode) || a.Dependent
		isApart := strings.Count(source[before.End:a.Spans[0].Start], "\n") > 1
		continues := !isApart && (isOpen || a.Needs[0] == before) || end == i+1 && atoms[i].Dependent
		if !isListed && !continues {
			break
		}
	}
	return atoms[i+1 : end]
}

// rulesInMiddle returns the lines that read as rules in the part of a huge message that is
// not split into blocks.
func rulesInMiddle(s *state.State, span state.Span, section layout.Section) []Atom {
	source := s.Passages[span.Passage].Text
	ends := text.Ends(source, span.Range, proseReach, proseReach)
	if len(ends) < 2 {
		return nil
	}
	var atoms []Atom
	at := ends[0].End
	for line := range strings.Lines(source[at:ends[1].Start]) {
		if len(line) < longRequest && orders.Opens(line) && !text.HasAnyPrefix(line, "#", "//", "    ") {
			atoms = appendBlocks(atoms, span.Passage, text.Blocks(source, text.Range{Start: at, End: at + len(line)}), Request, section)
		}
		at += len(line)
	}
	return atoms
}
