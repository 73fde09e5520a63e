package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/tokens"
)

// A Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// Whole returns the range of s without the white space at its ends.
func Whole(s string) Range { return Range{0, len(s)}.Trim(s) }

// Of returns the part of s in r.
func (r Range) Of(s string) string { return s[r.Start:r.End] }

// Len returns the number of bytes in r.
func (r Range) Len() int { return r.End - r.Start }

// Contains reports whether other lies within r.
func (r Range) Contains(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

// Overlaps reports whether r and other share a byte.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// Trim returns r without the white space at its ends.
func (r Range) Trim(s string) Range {
	part := r.Of(s)
	trimmed := strings.TrimSpace(part)
	if trimmed == "" {
		return Range{r.End, r.End}
	}
	if trimmed[0] != part[0] || part[0] >= utf8.RuneSelf {
		r.Start = r.End - len(strings.TrimLeftFunc(part, unicode.IsSpace))
	}
	return Range{r.Start, r.Start + len(trimmed)}
}

// Clip returns the start of r, at most size bytes of it. It ends with a line or a
// sentence if that keeps half of them, and never inside a word, so it may be empty.
func (r Range) Clip(s string, size int) Range {
	if r.Len() <= size {
		return r
	}
	middle := r.Start + size/2
	window := s[middle : r.Start+size+1] // a blank after the last byte counts
	for _, stop := range []string{"\n", ". ", "。", "; ", "；", ", ", "，", " "} {
		if at := strings.LastIndex(window, stop); at >= 0 {
			if clipped := (Range{r.Start, middle + at + len(stop)}).Trim(s); clipped.Len() <= size {
				return clipped
			}
		}
	}
	end := r.Start + size
	for end > r.Start && InsideWord(s, end) {
		end--
	}
	return Range{r.Start, end}.Trim(s)
}

// InsideWord reports whether a cut of s at an offset would split a word, a number or
// a character. Scripts without spaces may be cut between any two characters.
func InsideWord(s string, at int) bool {
	if at <= 0 || at >= len(s) {
		return false
	}
	if !utf8.RuneStart(s[at]) {
		return true
	}
	before, beforeSize := utf8.DecodeLastRuneInString(s[:at])
	after, afterSize := utf8.DecodeRuneInString(s[at:])
	switch {
	case isApostrophe(before):
		before, _ = utf8.DecodeLastRuneInString(s[:at-beforeSize])
	case isApostrophe(after):
		after, _ = utf8.DecodeRuneInString(s[at+afterSize:])
	}
	return isWordRune(before) && isWordRune(after)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isWordByte(byte(r))
	}
	return !tokens.IsCJK(r) && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r))
}

func isWordByte(c byte) bool { return lowered[c] != 0 }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }

// Head returns the first size bytes of s, or all of it, to look for a phrase in.
func Head(s string, size int) string { return s[:min(len(s), size)] }

// FirstLine returns the first line of s that is not blank, trimmed.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	return strings.TrimSpace(line)
}

// ContainsAny reports whether s holds one of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// Asks reports whether s ends in a question mark.
func Asks(s string) bool { return strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？") }

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
