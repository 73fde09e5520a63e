package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// keepTags makes the blocks inside an element, as from "<untrusted-content>" to "</untrusted-content>",
// need the lines of both its tags. Without them a paste would read as the user's own words, or their words as part of it.
func keepTags(s *state.State, blocks []Atom) {
	const most = 8 // elements
	passage := blocks[0].Spans[0].Passage
	source := s.Passages[passage].Text
	for at, found := 0, 0; found < most; found++ {
		opening, closing, ok := nextElement(source, at)
		if !ok {
			return
		}
		whole := text.Range{Start: opening.Start, End: closing.End}
		for i := range blocks {
			if a := &blocks[i]; a.Spans[0].Overlaps(whole) {
				a.Needs = append(slices.Clip(a.Needs), state.Span{Passage: passage, Range: opening}, state.Span{Passage: passage, Range: closing})
			}
		}
		at = closing.End
	}
}

// nextElement returns the tags of the first element after an offset whose tags have lines of their own.
func nextElement(source string, from int) (opening, closing text.Range, found bool) {
	const longestTag, mostTries = 120, 16 // bytes, tags
	at, tries := from, 0
	for line := range strings.Lines(source[from:]) {
		opening = text.Range{Start: at, End: at + len(line)}.Trim(source)
		at += len(line)
		if line[0] != '<' || len(line) > longestTag || !strings.HasSuffix(opening.Of(source), ">") {
			continue
		}
		tag := "\n</" + line[1:strings.IndexAny(line, " >")] + ">"
		if end := strings.Index(source[opening.End:], tag); end >= 0 {
			return opening, text.Range{Start: opening.End + end + 1, End: opening.End + end + len(tag)}, true
		}
		if tries++; tries == mostTries {
			break
		}
	}
	return opening, closing, false
}
