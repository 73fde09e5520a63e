package atoms

import (
	"slices"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
)

// story offers each earlier request together with how it ended. A request that stands
// without its outcome looks open.
func story(s *state.State) []Atom {
	const most = 400 // turns
	var atoms []Atom
	for turn := s.Live - 1; turn >= 0; turn-- {
		if len(atoms) < most || turn == 0 {
			atoms = append(atoms, Atom{Kind: Story, Section: layout.History, Tier: TierStory, Needs: storyOf(s, turn)})
		}
	}
	return atoms
}

// storyOf returns the opening of a turn's request, and that of the assistant's last words in it.
func storyOf(s *state.State, turn int) []state.Span {
	const reach = 2 << 10 // bytes
	t := s.Turns[turn]
	openingOf := func(passage, least, most int) []state.Span {
		atoms := proseOf(s, s.Whole(passage), Prose, layout.History, reach, 0)
		spans := []state.Span{{Passage: passage}}
		if len(atoms) > 0 {
			spans = spans[:0]
		}
		for _, a := range atoms[:opening(atoms, least, most)] {
			spans = append(spans, a.Spans[0])
		}
		return spans
	}
	spans := openingOf(t.Request, 100, 240)
	if t.Said == state.None || isAcknowledgement(s, t.Said) {
		return spans
	}
	return slices.Concat(spans, openingOf(t.Said, 50, 240))
}
