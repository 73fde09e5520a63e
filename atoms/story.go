package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// story offers each earlier request together with how it ended. A request that stands
// without its outcome looks open.
func story(s *state.State) []Atom {
	const most = 400 // turns
	var atoms []Atom
	for turn := s.Live - 1; turn >= 0; turn-- {
		if (len(atoms) < most || turn == 0) && !isSmallTalk(s, turn) {
			atoms = append(atoms, Atom{Kind: Story, Section: layout.History, Tier: TierStory, Needs: storyOf(s, turn)})
		}
	}
	if len(atoms) > 0 { // what it all began with
		atoms[len(atoms)-1].Pin = PinContext
	}
	return atoms
}

// isSmallTalk reports whether a turn is a word or two, with no work and next to no answer.
func isSmallTalk(s *state.State, turn int) bool {
	const request, reply = 12, 400 // bytes
	t := s.Turns[turn]
	return t.Calls == 0 && len(s.Passages[t.Request].Text) <= request && (t.Said == state.None || len(s.Passages[t.Said].Text) <= reply)
}

// storyOf returns the opening of a turn's request, and that of the assistant's last words in it.
func storyOf(s *state.State, turn int) []state.Span {
	t := s.Turns[turn]
	spans := slices.Concat(openingOf(s, t.Request, 120), closingQuestion(s, t.Request), askedBefore(s, turn))
	goesOn := turn+1 < len(s.Turns) && s.Passages[s.Turns[turn+1].Request].Facts.MidTurn && t.Reply == state.None
	if t.Said == state.None || goesOn || isAcknowledgement(s, t.Said) {
		return spans
	}
	return append(spans, openingOf(s, t.Said, 70)...)
}

// outlineOf returns the least that must be told of a turn if anything is. Of all but the turn
// before the work at hand that is the start of its request, whose entry says where it was replied to.
func outlineOf(s *state.State, turn int) []state.Span {
	request := s.Turns[turn].Request
	if turn == s.Live-1 || s.Passages[request].Facts.RepliedIn == 0 {
		return storyOf(s, turn)
	}
	return slices.Concat(openingOf(s, request, 1), closingQuestion(s, request), askedBefore(s, turn))
}

// openingOf returns the first blocks of a passage, of at least some bytes.
func openingOf(s *state.State, passage, least int) []state.Span {
	const reach, most = 1 << 10, 320 // bytes
	atoms := proseOf(s, s.Whole(passage), Prose, layout.History, reach, 0)
	if len(atoms) == 0 {
		return []state.Span{{Passage: passage}}
	}
	var spans []state.Span
	for _, a := range atoms[:opening(atoms, least, most)] {
		spans = append(spans, a.Spans[0])
	}
	return spans
}

// closingQuestion returns the last paragraph of a request, if that is short and asks something. What
// comes before it is often only the evidence.
func closingQuestion(s *state.State, request int) []state.Span {
	const longest = 320 // bytes
	span := s.Whole(request)
	content := s.Text(span)
	at := strings.LastIndex(content, "\n\n")
	if at < 0 || len(content)-at > longest || !text.Asks(content) {
		return nil
	}
	span.Start += at
	span.Range = span.Trim(s.Passages[request].Text)
	return []state.Span{span}
}

var agreements = text.NewVocabulary("yes yep yeah no nope sure agreed 是的 可以 同意 はい")

// askedBefore returns what a request such as "yes" or "B" responds to: the option that it
// names, or else the last question of the reply before.
func askedBefore(s *state.State, turn int) []state.Span {
	const short = 160 // bytes
	request := s.Passages[s.Turns[turn].Request].Text
	if turn == 0 || s.Turns[turn-1].Said == state.None || !isGoAhead(request) && (len(request) > short || !agreements.Opens(request)) {
		return nil
	}
	var asked []state.Span
	for _, a := range proseOf(s, s.Whole(s.Turns[turn-1].Said), Prose, layout.History, 0, 2<<10) {
		content := s.Text(a.Spans[0])
		if pointsAt(request, content) {
			return a.Spans
		}
		if strings.HasSuffix(strings.TrimRight(content, "*"), "?") || strings.HasSuffix(content, "？") {
			asked = a.Spans
		}
	}
	return asked
}
