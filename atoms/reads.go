package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// readLines returns what a recent read showed: the prose of a document, in code the declarations
// that the work speaks of, or else its first lines.
func readLines(s *state.State, index int) []Atom {
	const reach = 6 << 10 // bytes
	step := &s.Steps[index]
	if len(step.Paths) == 1 && state.IsDocument(step.Paths[0]) && step.Result != state.None {
		return documentOf(s, step, Listing, reach/3, 0)
	}
	lines := outputLines(s, index, Listing, reach, 0)
	if len(step.Paths) == 1 && text.IsFile(step.Paths[0]) {
		return declarations(s, slices.DeleteFunc(lines, func(a Atom) bool { return !isSpokenOf(s, s.Text(a.Spans[0])) }))
	}
	return lines[:min(len(lines), 2)]
}

// isSpokenOf reports whether the first name in a line of code is in the latest prose or searches.
func isSpokenOf(s *state.State, line string) bool {
	const lately = 40 // passages
	for _, name := range text.Names(line) {
		return declares(line) && slices.ContainsFunc(s.Passages[max(0, s.Steps[len(s.Steps)-1].Call-lately):], func(p state.Passage) bool {
			isOwn := p.Speaker == state.User || p.Speaker == state.Assistant || p.Speaker == state.Call && s.Steps[p.Step].Action == state.Search
			return isOwn && strings.Contains(p.Text, name)
		})
	}
	return false
}
