package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// declarations returns the first few of the lines that declare something, and of many only those that
// are marked as public. Each stands alone.
func declarations(s *state.State, lines []Atom) []Atom {
	const most = 8
	lines = slices.DeleteFunc(lines, func(a Atom) bool { return !declares(s.Text(a.Spans[0])) })
	isPrivate := func(a Atom) bool { return !text.HasAnyPrefix(s.Text(a.Spans[0]), "pub ", "export ", "public ") }
	if slices.ContainsFunc(lines, func(a Atom) bool { return !isPrivate(a) }) && len(lines) > most/2 {
		lines = slices.DeleteFunc(lines, isPrivate)
	}
	for i := range lines {
		lines[i].Dependent, lines[i].Needs, lines[i].Features[isHeading] = false, nil, 1
	}
	return lines[:min(len(lines), most)]
}

// declares reports whether a line of code opens a function or a type.
func declares(line string) bool {
	words := strings.Fields(strings.TrimLeft(text.Head(line, 80), "+0123456789→:\t "))
	at := slices.IndexFunc(words, func(word string) bool {
		return !slices.Contains([]string{"pub", "pub(crate)", "export", "default", "async", "public", "private", "static"}, word)
	})
	return at >= 0 && at+1 < len(words) && slices.Contains([]string{"func", "def", "fn", "fun", "function", "class", "interface", "struct", "enum", "trait"}, words[at])
}
