package checkpoint

import (
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/text"
)

// Quote returns ranges of a passage as one text that is safe to show, with a mark at each
// cut. The ranges are sorted by their start, and may overlap.
func (w *Writer) Quote(passage int, ranges []text.Range) string {
	p := &w.state.Passages[passage]
	whole, hidden := text.Whole(p.Text), w.hidden(passage)
	const slack = 32 // bytes for the marks and the rest of a sentence
	var b strings.Builder
	if len(ranges) > 0 {
		b.Grow(ranges[0].Len() + slack*len(ranges))
	}
	at := whole.Start // everything before it is dealt with
	for _, r := range ranges {
		if r.End <= at || r.Len() == 0 {
			continue
		}
		r = widen(p.Text, r, p.Speaker)
		if gap := p.Text[at:max(at, r.Start)]; !isTrivial(gap) {
			markCut(&b, gap, r.Of(p.Text))
			at = r.Start
		}
		writeHiding(&b, p.Text, text.Range{Start: at, End: r.End}, hidden)
		at = r.End
	}
	if tail := p.Text[at:max(at, whole.End)]; isTrivial(tail) {
		b.WriteString(tail)
	} else {
		markCut(&b, "", "")
	}
	return defuseTags(shorten(b.String(), p.Speaker, w.state.Root))
}

// wholeSentence is the size in bytes up to which no sentence of prose is cut.
const wholeSentence = 240

// isProse reports whether a speaker's text is made of sentences.
func isProse(speaker state.Speaker) bool { return speaker == state.User || speaker == state.Assistant }

// widen extends a range to the negations just before it, and in prose to whole sentences.
func widen(source string, r text.Range, speaker state.Speaker) text.Range {
	for before := (text.Range{}); r != before; {
		before = r
		r.Start = text.WithNegation(source, r.Start)
		if !isProse(speaker) {
			break
		}
		if sentence, splits := text.SentenceAround(source, r.Start, wholeSentence); splits {
			r.Start = sentence.Start
		}
		if sentence, splits := text.SentenceAround(source, r.End, wholeSentence); splits {
			r.End = sentence.End
		}
	}
	return r
}

// writeHiding writes a range of source, with a mark for each credential that it touches.
func writeHiding(b *strings.Builder, source string, r text.Range, hidden [][2]int) {
	for _, secret := range hidden {
		if secret[0] < r.End && r.Start < secret[1] {
			b.WriteString(source[r.Start:max(r.Start, secret[0])])
			b.WriteString(secrets.Mark)
			r.Start = min(r.End, secret[1])
		}
	}
	b.WriteString(r.Of(source))
}

const trivialCharacters = "-|:=*_, \n\t"

// isTrivial reports whether gap is better shown than cut: white space, a rule, or a
// table's divider.
func isTrivial(gap string) bool {
	const longest = 24
	return len(gap) <= longest && strings.TrimFunc(gap, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(trivialCharacters, r)
	}) == ""
}

// markCut writes the mark for gap, unless an earlier checkpoint left one there, and then
// what parts it from the next piece.
func markCut(b *strings.Builder, gap, next string) {
	opening := b.Len() == 0
	nextIsMarked := strings.HasPrefix(next, text.Cut) && !strings.HasPrefix(next, text.Cut+"/")
	if !strings.HasSuffix(b.String(), text.Cut) && !nextIsMarked {
		if !opening {
			b.WriteByte(' ')
		}
		b.WriteString(text.Cut)
	}
	switch {
	case next == "" || b.Len() == 0:
	case !opening && strings.Contains(gap, "\n"):
		b.WriteByte('\n')
	default:
		b.WriteByte(' ')
	}
}

// shortensPaths reports whether a speaker's paths are cut to start at the root. A user's
// words stay as they are, and so do facts.
func shortensPaths(speaker state.Speaker) bool { return speaker != state.User && !speaker.IsFact() }

// shorten cuts the root from the start of the paths in a quote.
func shorten(quote string, speaker state.Speaker, root string) string {
	if root == "" || !shortensPaths(speaker) || !strings.Contains(quote, root) {
		return quote
	}
	var b strings.Builder
	copied := 0
	for at := 0; ; at += len(root) {
		i := strings.Index(quote[at:], root+"/")
		if i < 0 {
			break
		}
		at += i
		if at == 0 || strings.IndexByte(" \t\n\"'`(=[", quote[at-1]) >= 0 {
			b.WriteString(quote[copied:at] + text.Cut)
			copied = at + len(root)
		}
	}
	return b.String() + quote[copied:]
}
