package checkpoint

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/text"
)

// A pattern is a quote, split at its marks.
type pattern struct {
	pieces []piece
	cuts   cutRules
}

// cutRules say which cuts a pattern rejects. The zero value allows those of format version 1.
type cutRules struct {
	// words and sentences must be whole, and negations must stay with what follows them.
	words, sentences, negations bool
	// framed lets a quote start after a host's tag or a fence, and end before one, with no mark.
	framed bool
}

// A piece is the text between two marks.
type piece struct {
	text          string
	before, after gap
}

// A gap is what a mark beside a piece stands for.
type gap uint8

const (
	noGap     gap = iota // the piece starts or ends the source
	cutGap               // any text
	folderGap            // the start of a path
	secretGap            // a credential
)

func newPattern(quote string, cuts cutRules) pattern {
	p := pattern{cuts: cuts}
	for part := range strings.SplitSeq(normalised(quote), text.Cut) {
		mark := cutGap
		if strings.HasPrefix(part, "/") {
			mark = folderGap
		}
		for content := range strings.SplitSeq(part, secrets.Mark) {
			next := piece{text: strings.TrimSpace(content)}
			if last := len(p.pieces) - 1; last >= 0 {
				p.pieces[last].after, next.before = mark, mark
			}
			p.pieces, mark = append(p.pieces, next), secretGap
		}
	}
	return p
}

// normalised removes what may differ between a quote and its source: the backslash in a
// defused tag, and blanks at the ends of lines, which editors remove.
func normalised(content string) string {
	if strings.Contains(content, `<\`) {
		content = strings.ReplaceAll(strings.ReplaceAll(content, `<\`, "<"), `<\`, "<")
	}
	return trimLines(content)
}

func trimLines(content string) string {
	if !text.ContainsAny(content, " \n", "\t\n") {
		return content
	}
	lines := strings.Split(content, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}

// isWhole reports whether the quote has no cut.
func (p pattern) isWhole() bool {
	return !slices.ContainsFunc(p.pieces, func(piece piece) bool { return piece.after == cutGap || piece.after == folderGap })
}

// matches reports whether the quote is source, but for its marks.
func (p pattern) matches(source string) bool {
	const probe = 8 // bytes; most sources differ at once
	source = strings.TrimSpace(source)
	if opening := text.Head(p.pieces[0].text, probe); !p.cuts.framed && !strings.ContainsAny(opening, "<\n") && !strings.HasPrefix(source, opening) {
		return false
	}
	source = normalised(source)
	at := 0
	for i, piece := range p.pieces {
		start := p.find(i, source, at)
		if start == text.None {
			return false
		}
		at = start + len(piece.text)
	}
	return true
}

// find returns the first fair place of piece i in source, after a piece that ends at an offset, or None.
func (p pattern) find(i int, source string, from int) int {
	piece := p.pieces[i]
	first, last := from, len(source)-len(piece.text)
	if piece.after == noGap && !p.cuts.framed {
		first = max(first, last)
	}
	if piece.before == noGap && !p.cuts.framed {
		last = min(last, 0)
	}
	for first <= last {
		at := strings.Index(source[first:last+len(piece.text)], piece.text)
		if at < 0 {
			break
		}
		first += at
		isAfterSecret := i > 0 && piece.before == secretGap && p.pieces[i-1].text != ""
		if p.isFair(piece, source, first) && (!isAfterSecret || mayBeSecret(source, text.Range{Start: from, End: first})) {
			return first
		}
		first++
	}
	return text.None
}

// isFair reports whether the cuts around a piece at an offset leave its meaning alone.
func (p pattern) isFair(piece piece, source string, start int) bool {
	if piece.text == "" {
		return true
	}
	end := start + len(piece.text)
	if p.cuts.framed && (piece.before == noGap && !endsFrame(source[:start]) || piece.after == noGap && !opensFrame(source[end:])) {
		return false
	}
	splitsFirst := piece.before != noGap && piece.before != secretGap && text.InsideWord(source, start)
	splitsLast := piece.after != noGap && piece.after != secretGap && text.InsideWord(source, end)
	if !p.cuts.words { // version 1 did cut inside words, but never at both ends of one
		const longestWord = 40 // bytes
		isOneWord := len(piece.text) <= longestWord && !strings.ContainsAny(piece.text, " \n")
		return !splitsFirst || !splitsLast || !isOneWord
	}
	if splitsFirst || splitsLast {
		return false
	}
	if p.cuts.negations && piece.before == cutGap && text.WithNegation(source, start) != start {
		return false
	}
	return !p.splitsSentence(piece.before, source, start) && !p.splitsSentence(piece.after, source, end)
}

// endsFrame reports whether the text before a quote is nothing, or ends with a tag or a fence.
func endsFrame(before string) bool {
	before = strings.TrimSpace(before)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return line == "" || strings.HasPrefix(line, "```") || strings.HasSuffix(line, ">") && strings.Contains(line, "<")
}

// opensFrame reports whether the text after a quote is nothing, or starts with a tag or a fence.
func opensFrame(after string) bool {
	after = strings.TrimSpace(after)
	return after == "" || text.HasAnyPrefix(after, "<", "```")
}

func (p pattern) splitsSentence(mark gap, source string, at int) bool {
	const slack = 40 // bytes; the source here lacks the blanks at the ends of its lines
	if !p.cuts.sentences || mark != cutGap {
		return false
	}
	_, splits := text.SentenceAround(source, at, wholeSentence-slack)
	return splits
}

// mayBeSecret reports whether a mark may hide a range as a credential. What was learnt from other
// messages cannot be found again, so only a prefix such as "un" and a negation have to prove it.
func mayBeSecret(source string, hidden text.Range) bool {
	const shortest = 4 // bytes
	content := strings.TrimSpace(hidden.Of(source))
	isSuspect := content != "" && len(content) < shortest
	for word := range strings.FieldsSeq(content) {
		isSuspect = isSuspect || text.Negations.Has(text.KeyOf(word))
	}
	return !isSuspect || slices.ContainsFunc(secrets.Find(source), func(secret [2]int) bool {
		return hidden.Overlaps(text.Range{Start: secret[0], End: secret[1]})
	})
}

// liesIn reports whether another quote has all the pieces of this one.
func (p pattern) liesIn(quote string) bool {
	quote = normalised(quote)
	for _, piece := range p.pieces {
		if !strings.Contains(quote, strings.Trim(piece.text, trivialCharacters)) {
			return false
		}
	}
	return true
}
