package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// WithNegation moves the start of a quote back over the negations just before it, also where
// one ends the line above.
func WithNegation(s string, start int) int {
	for {
		before := strings.TrimSuffix(strings.TrimRight(s[:start], " \t"), "\n")
		at := Negations.closing(before)
		if at == None || InsideWord(s, at) {
			return start
		}
		start = at
	}
}

// SentenceAround returns the sentence that a cut at an offset would split, if that has at most
// longest bytes. Every stop, line break and mark of a cut counts as the end of a sentence, so it
// is never longer than one of [Sentences].
func SentenceAround(s string, at, longest int) (sentence Range, splits bool) {
	sentence = Range{at, at}
	size := 0
	for size <= longest && !endsSentence(s, sentence.Start) {
		sentence.Start--
		size += weightAt(s, sentence.Start)
	}
	if !hasWord(s[sentence.Start:at]) {
		return Range{}, false
	}
	for size <= longest && !endsSentence(s, sentence.End) {
		size += weightAt(s, sentence.End)
		sentence.End++
	}
	if size > longest || !hasWord(s[at:sentence.End]) {
		return Range{}, false
	}
	return sentence.Trim(s), true
}

// weightAt counts a run of blanks as one byte, so that padding changes nothing.
func weightAt(s string, at int) int {
	if at > 0 && indentation(s[at-1:at+1]) == 2 {
		return 0
	}
	return 1
}

func hasWord(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// endsSentence reports whether an offset may lie between two sentences.
func endsSentence(s string, at int) bool {
	switch {
	case at <= 0 || at >= len(s), s[at] == '\n', s[at-1] == '\n':
		return true
	case s[at] == ' ':
		before := strings.TrimRight(s[max(0, at-usualBlock):at], closers)
		if before != "" && strings.IndexByte(".!?", before[len(before)-1]) >= 0 {
			return true
		}
	case !utf8.RuneStart(s[at]):
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(s[:at])
	return last >= utf8.RuneSelf && strings.ContainsRune("。！？"+Cut, last) || strings.HasPrefix(s[at:], Cut)
}
