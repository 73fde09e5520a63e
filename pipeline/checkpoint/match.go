package checkpoint

import (
	"strings"

	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/internal/text"
)

// A pattern is a quote, split at its marks.
type pattern struct {
	pieces []piece
	// strict demands of each cut that it split no word, and part nothing from its negation.
	strict bool
}

// A piece is the text between two marks. A cut lies before or after it where a flag says
// so, and otherwise a credential, or the end of the source.
type piece struct {
	text                string
	cutBefore, cutAfter bool
}

func newPattern(quote string, strict bool) pattern {
	p := pattern{strict: strict}
	parts := strings.Split(normalised(quote), text.Cut)
	for i, part := range parts {
		between := strings.Split(part, secrets.Mark)
		for k, content := range between {
			p.pieces = append(p.pieces, piece{strings.TrimSpace(content), i > 0 && k == 0, i < len(parts)-1 && k == len(between)-1})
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
	for _, piece := range p.pieces {
		if piece.cutAfter {
			return false
		}
	}
	return true
}

// matches reports whether the quote is source, but for its marks.
func (p pattern) matches(source string) bool {
	const probe = 8 // bytes; most sources differ at once
	source = strings.TrimSpace(source)
	if opening := text.Head(p.pieces[0].text, probe); !strings.ContainsAny(opening, "<\n") && !strings.HasPrefix(source, opening) {
		return false
	}
	source = normalised(source)
	last := len(p.pieces) - 1
	at := 0
	for i, piece := range p.pieces {
		switch {
		case i == 0 && last == 0:
			return source == piece.text
		case i == 0 && !strings.HasPrefix(source, piece.text):
			return false
		case i == last:
			start := len(source) - len(piece.text)
			return start >= at && source[start:] == piece.text && p.isFair(piece, source, start)
		case i == 0 && !p.isFair(piece, source, 0):
			return false
		case i > 0:
			at = p.find(piece, source, at)
		}
		if at < 0 {
			return false
		}
		at += len(piece.text)
	}
	return true
}

// find returns the first fair place of a piece in source from an offset on, or -1.
func (p pattern) find(piece piece, source string, from int) int {
	for from <= len(source) {
		at := strings.Index(source[from:], piece.text)
		if at < 0 {
			break
		}
		if p.isFair(piece, source, from+at) {
			return from + at
		}
		from += at + 1
	}
	return -1
}

// isFair reports whether the cuts around a piece at an offset leave its meaning alone.
// Version 1 did cut inside words, but never at both ends of a piece of one word.
func (p pattern) isFair(piece piece, source string, start int) bool {
	if piece.text == "" {
		return true
	}
	splitsFirst := piece.cutBefore && text.InsideWord(source, start)
	splitsLast := piece.cutAfter && text.InsideWord(source, start+len(piece.text))
	if !p.strict {
		return !splitsFirst || !splitsLast || strings.ContainsAny(piece.text, " \n") || len(piece.text) > 40
	}
	return !splitsFirst && !splitsLast && (!piece.cutBefore || !text.Negations.Closes(source[:start]))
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
