package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// longRequest is the size in bytes above which a request may hold a paste.
const longRequest = 1200

// A statement is a block of the user's own words.
type statement struct {
	Atom
	// turn counts the user's messages, and isLong reports that this one may hold a paste.
	turn   int
	isLong bool
	// stems are the keys of its content words.
	stems []text.Key
}

// rules finds what the user laid down about how to work. Each is a support whatever its
// age, and needs the later words that lifted it.
func rules(s *state.State) []Atom {
	var all []statement
	turn := 0
	for passage := range s.Passages {
		if span, ok := userWords(s, passage); ok {
			turn++
			all = appendStatements(all, s, span, turn)
		}
	}
	var atoms []Atom
	for i, lifts := range findLifts(s, all) {
		if all[i].Pin == Unpinned && lifts == nil {
			continue
		}
		for _, lift := range lifts {
			all[i].Needs = append(slices.Clip(all[i].Needs), all[lift].Spans[0])
		}
		if len(lifts) > 0 && forTheMoment.In(s.Text(all[i].Spans[0])) { // it has run out, and is part of the story
			all[i].Pin, all[i].Section = Unpinned, layout.CurrentWork
			for _, lift := range lifts {
				if all[lift].Pin == Unpinned && all[lift].Section == layout.Rules {
					all[lift].Section = layout.CurrentWork
				}
			}
		}
		atoms = append(atoms, all[i].Atom)
	}
	// The oldest and the newest come first, so that those between give way.
	slices.Reverse(atoms[len(atoms)/4:])
	return atoms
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
	const mostInLong = 3
	p := &s.Passages[span.Passage]
	section := layout.Rules
	if isNextStep(s, span.Passage) {
		section = layout.NextStep
	}
	if len(p.Text) > longestNextStep {
		section = layout.Rules
	}
	isLong, acknowledged, found := span.Len() > longRequest, wasAcknowledged(s, span.Passage), 0
	atoms := append(proseOf(s, span, Request, section, proseReach, proseReach), rulesInMiddle(s, span, section)...)
	for i := 0; i < len(atoms); i++ {
		a := atoms[i]
		block := a.Spans[0]
		content := s.Text(block)
		isPaste := a.Features.has(isCode) || isLong && text.LooksPasted(content)
		d := doubtAbout(block, span)
		switch {
		case slices.ContainsFunc(p.Ruled, block.Overlaps), acknowledged:
			a = a.pinned(PinRule)
		case isPaste:
			continue
		case isLong && found == mostInLong, !laysDownRule(content, d):
		case d == likelyPaste && !s.IsLive(p.Seq) && !forever.Opens(content): // it went with its task
		case d == likelyPaste:
			a, found = a.pinned(PinIfRoom), found+1
		default:
			a, found = a.pinned(PinRule), found+1
		}
		if a.Pin != Unpinned {
			a.Features[isRule] = 1
			for _, item := range ledBy(atoms, i) {
				a.Spans = append(slices.Clip(a.Spans), item.Spans[0])
				i++
			}
		}
		all = append(all, statement{Atom: a, turn: turn, isLong: isLong})
	}
	return all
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

// ledBy returns the blocks that directly follow block i and that it introduces.
func ledBy(atoms []Atom, i int) []Atom {
	const most = 12
	end := i + 1
	for end < min(len(atoms), i+1+most) && len(atoms[end].Needs) > 0 && atoms[end].Needs[0].Start >= atoms[i].Spans[0].Start {
		end++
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
		if len(line) < longRequest && orders.Opens(line) {
			atoms = appendBlocks(atoms, span.Passage, text.Blocks(source, text.Range{Start: at, End: at + len(line)}), Request, section)
		}
		at += len(line)
	}
	return atoms
}

// wasAcknowledged reports whether the assistant only took note of a short request. That
// tells an instruction from a task, however it is worded.
func wasAcknowledged(s *state.State, passage int) bool {
	const longestRequest, longestReply = 400, 240 // bytes
	p := &s.Passages[passage]
	if p.Speaker != state.User || len(p.Text) > longestRequest {
		return false
	}
	turn := s.Turns[s.TurnAt(p.Seq)]
	if turn.Calls > 0 || turn.Said == state.None || strings.HasSuffix(strings.TrimSpace(p.Text), "?") {
		return false
	}
	reply := s.Passages[turn.Said].Text
	return len(reply) <= longestReply && state.Acknowledgements.In(text.Head(reply, 24))
}
