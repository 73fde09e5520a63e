package checkpoint

import (
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/atoms"
)

// quote returns ranges of a passage as one text, with a mark at each cut. The spans
// are sorted by their start, and may overlap.
func quote(set *atoms.Set, spans []atoms.Span) string {
	p := &set.Passages[spans[0].Passage]
	whole := set.Whole(spans[0].Passage)
	var b strings.Builder
	at := whole.Start // everything before it is dealt with
	for _, span := range spans {
		if span.End <= at {
			continue
		}
		if gap := p.Text[at:max(at, span.Start)]; !isTrivial(gap) {
			markCut(&b, gap, p.Text[span.Start:span.End])
			at = span.Start
		}
		b.WriteString(p.Text[at:span.End])
		at = span.End
	}
	if tail := p.Text[at:max(at, whole.End)]; isTrivial(tail) {
		b.WriteString(tail)
	} else {
		markCut(&b, "", "")
	}
	return shorten(b.String(), p, set.Root)
}

// isTrivial reports whether gap is better shown than cut: white space, a rule, or
// a table's divider.
func isTrivial(gap string) bool {
	const longest = 80
	return len(gap) <= longest && strings.TrimFunc(gap, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("-|:=*_", r)
	}) == ""
}

// markCut writes the mark for gap, unless an earlier checkpoint left one there, and
// then what parts it from the next piece.
func markCut(b *strings.Builder, gap, next string) {
	opening := b.Len() == 0
	if !strings.HasSuffix(b.String(), atoms.Cut) && (!strings.HasPrefix(next, atoms.Cut) || strings.HasPrefix(next, atoms.Cut+"/")) {
		if !opening {
			b.WriteByte(' ')
		}
		b.WriteString(atoms.Cut)
	}
	switch {
	case next == "" || b.Len() == 0:
	case !opening && strings.Contains(gap, "\n"):
		b.WriteByte('\n')
	default:
		b.WriteByte(' ')
	}
}

// shorten cuts the root from the start of the paths in text. A user's words stay
// as they are, and so do facts.
func shorten(text string, p *atoms.Passage, root string) string {
	if root == "" || p.Speaker == atoms.User || p.Speaker.IsFact() {
		return text
	}
	var b strings.Builder
	copied := 0
	for at := 0; ; {
		i := strings.Index(text[at:], root+"/")
		if i < 0 {
			break
		}
		if at += i; at == 0 || strings.IndexByte(" \t\n\"'`(=[", text[at-1]) >= 0 {
			b.WriteString(text[copied:at] + atoms.Cut)
			copied = at + len(root)
		}
		at += len(root)
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

// matches reports whether quoted is source with some ranges replaced by the cut
// mark. White space does not count next to a mark, nor at the end of a line, where
// editors remove it.
func matches(quoted, source string) bool {
	return matchesExactly(quoted, source) || matchesExactly(trimLines(quoted), trimLines(source))
}

func trimLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}

func matchesExactly(quoted, source string) bool {
	pieces := strings.Split(quoted, atoms.Cut)
	last := len(pieces) - 1
	source = strings.TrimSpace(source)
	if last == 0 {
		return strings.TrimSpace(quoted) == source
	}
	source, starts := strings.CutPrefix(source, strings.TrimSpace(pieces[0]))
	source, ends := strings.CutSuffix(source, strings.TrimSpace(pieces[last]))
	if !starts || !ends {
		return false
	}
	for _, piece := range pieces[1:last] {
		var found bool
		if _, source, found = strings.Cut(source, strings.TrimSpace(piece)); !found {
			return false
		}
	}
	return true
}
