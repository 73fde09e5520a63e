package text

import (
	"strings"
	"unicode/utf8"
)

var (
	abbreviations = NewVocabulary("e.g i.e vs etc cf approx no fig eq mr mrs dr")
	// A sentence that opens with one of these takes back part of the one before.
	reversals = NewVocabulary(`but however unless except although though otherwise instead no not nope wait actually correction
		only_if only_after only_when only_once provided_that or_rather 但是 不过 不過 除非 然而 可是 不对 不對`)
	// No sentence ends with one of these.
	connectives = NewVocabulary("and or to the a an of for be ever any with that if unless must should")
)

// Sentences splits a paragraph. A sentence stays with the one before if either is
// only a few words, or if it takes that one back.
func Sentences(s string, r Range) []Range {
	const fewWords = 24 // bytes
	var all []Range
	for at := r.Start; at < r.End; {
		sentence := Range{at, sentenceEnd(s, at, r.End)}
		at = sentence.End
		sentence = sentence.Trim(s)
		last := len(all) - 1
		switch {
		case sentence.Len() == 0:
		case last == None:
			all = append(all, sentence)
		case min(all[last].Len(), sentence.Len()) < fewWords || reversals.Opens(sentence.Of(s)):
			all[last].End = sentence.End
		default:
			all = append(all, sentence)
		}
	}
	return all
}

// closers may follow the mark that ends a sentence.
const closers = `*_"')`

// mayEndSentence marks the bytes that sentenceEnd looks at. The last two open the marks of Chinese.
var mayEndSentence = [256]bool{'`': true, '\n': true, '.': true, '!': true, '?': true, 0xe3: true, 0xef: true}

// sentenceEnd returns the end of the sentence that starts at an offset. A line break
// ends one only where the line reads as complete.
func sentenceEnd(s string, start, end int) int {
	inCode := false
	for at := start; at < end; at++ {
		if !mayEndSentence[s[at]] {
			continue
		}
		switch c := s[at]; {
		case c == '`':
			inCode = !inCode
		case c == '\n':
			if !runsOn(s[start:at], s[at+1:end]) {
				return at + 1
			}
			inCode = false
		case inCode:
		case c == '.' || c == '!' || c == '?':
			after := end - len(strings.TrimLeft(s[at+1:end], closers))
			if after < end && (s[after] == ' ' || s[after] == '\n') && !isAbbreviation(s[start:at], c) {
				return after
			}
		case c >= utf8.RuneSelf && HasAnyPrefix(s[at:end], "。", "！", "？"):
			return at + len("。")
		}
	}
	return end
}

// isAbbreviation reports whether a mark after some text is a dot that ends no sentence.
func isAbbreviation(before string, mark byte) bool {
	isNumbering := len(before) <= len("**10") && strings.Trim(before, "0123456789 *") == ""
	return mark == '.' && (isNumbering || abbreviations.Closes(before))
}

// runsOn reports whether the text after a line break continues the sentence before it,
// as in text that was wrapped at some width.
func runsOn(before, after string) bool {
	const wrapped = 50 // bytes; a shorter line was ended on purpose
	line := strings.TrimRight(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	after = strings.TrimLeft(after, " \t")
	if line == "" || after == "" {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(line)
	switch {
	case Negations.Closes(line), connectives.Closes(line), strings.ContainsRune(",:，：", last):
		return true
	case strings.ContainsRune(".!?…。！？", last) || LooksPasted(line):
		return false
	}
	return len(line) >= wrapped || isLower(after[0]) || cuesOf(line).has(negates)
}

// LooksPasted reports whether s is a log or code, by how little of it is letters and blanks.
func LooksPasted(s string) bool {
	const shortest = 30
	return len(s) >= shortest && 4*Symbols(s) > len(s)
}

// Symbols counts the ASCII characters of s that are neither letters nor blanks.
func Symbols(s string) int {
	n := 0
	for _, c := range []byte(s) {
		if c < utf8.RuneSelf && c != ' ' && !isLower(c) && !isUpper(c) {
			n++
		}
	}
	return n
}
