package atoms

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/tokens"
)

// extractNames adds an atom for each of the most loaded names, so that a name can
// be kept for a few tokens when no sentence that mentions it is.
func (x *extraction) extractNames() {
	const most = 2500
	type name struct {
		term int
		load float64
	}
	var names []name
	for t := range x.Terms {
		if term := &x.Terms[t]; term.Kind != WordTerm && !term.listed && !term.Changed && x.TermLoad(t) > 0 && !isClutter(term) {
			names = append(names, name{t, x.TermLoad(t)})
		}
	}
	slices.SortFunc(names, func(a, b name) int { return cmp.Or(cmp.Compare(b.load, a.load), a.term-b.term) })
	names = names[:min(len(names), most)]
	x.Atoms = slices.Grow(x.Atoms, len(names))
	for _, n := range names {
		term := &x.Terms[n.term]
		a := Atom{Terms: append([]int{n.term}, term.suffixes...), Size: tokens.Estimate(term.Text), Section: Concepts, Tier: TierOpen}
		if term.Kind == PathTerm {
			a.Section = FilesAndCode
		}
		x.Atoms = append(x.Atoms, a)
	}
}

// isClutter reports whether term is the tail of a URL or of a pattern, or a file that
// only a tool mentioned and that belongs to a dependency, a cache or a build.
func isClutter(term *Term) bool {
	if term.Kind != PathTerm {
		return false
	}
	fragment := strings.HasPrefix(term.Text, "//") || strings.Contains(term.Text, "...") || strings.IndexAny(term.Text, "/._") == 0 && strings.Count(term.Text[1:], "/") == 0 && !strings.Contains(term.Text, "__")
	return fragment || !term.spoken && containsAny(term.Text, "node_modules/", "site-packages/", "__pycache__", "cache/", "dist/", "tmp/")
}
