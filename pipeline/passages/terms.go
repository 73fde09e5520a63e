package passages

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"

	"github.com/structural-compression/continuum/internal/tokens"
)

// spellings yields the runs of text that lie between ASCII spaces and punctuation.
func spellings(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && inSpelling[text[end]] {
				end++
			}
			if end > start && !yield(text[start:end]) {
				return
			}
		}
	}
}

var inSpelling = func() (in [256]bool) {
	for c := range in {
		in[c] = c >= utf8.RuneSelf || '0' <= c && c <= '9' || isSmall(byte(c)|0x20)
	}
	return in
}()

func isSmall(c byte) bool   { return 'a' <= c && c <= 'z' }
func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

// isPlain reports whether a spelling is a word as it stands.
func isPlain(spelling string) bool {
	for i := range len(spelling) {
		if c := spelling[i]; c >= utf8.RuneSelf || isCapital(c) {
			return false
		}
	}
	return true
}

// words yields the words of text, in lower case and without accents. A name in
// camel case yields its parts too.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for spelling := range spellings(text) {
			for word := range split(fold(spelling)) {
				if !yield(word) {
					return
				}
			}
			for _, part := range humps(spelling) {
				if !yield(strings.ToLower(part)) {
					return
				}
			}
		}
	}
}

// humps returns the parts of a name such as parseHTTPDate, or nil for any other spelling.
func humps(spelling string) (parts []string) {
	start := 0
	for i := range len(spelling) {
		switch c := spelling[i]; {
		case !isSmall(c) && !isCapital(c):
			return nil
		case i > 0 && isCapital(c) && (isSmall(spelling[i-1]) || i+2 < len(spelling) && isSmall(spelling[i+1])):
			parts, start = append(parts, spelling[start:i]), i
		}
	}
	if start == 0 {
		return nil
	}
	return append(parts, spelling[start:])
}

// fold returns text in lower case, in compatibility form, and without the marks
// that writers of Latin, Greek, Cyrillic, Hebrew and Arabic often leave out. In
// other scripts a mark makes another word.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	const lastOptionalMark = 0x6FF
	bare := strings.Map(func(r rune) rune {
		if r <= lastOptionalMark && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return plainLetters.Replace(norm.NFC.String(bare))
}

// plainLetters spells out the letters that Unicode does not decompose.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

// split yields the runs of letters and digits in text. Scripts that do not space
// their words yield each character and each adjacent pair.
func split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		word, previous := -1, -1 // where the open word and the last unspaced character start
		for i, r := range text {
			class := classOf(r)
			if class != spaced && word >= 0 {
				if !yield(text[word:i]) {
					return
				}
				word = -1
			}
			if class != unspaced {
				previous = -1
				if class == spaced && word < 0 {
					word = i
				}
				continue
			}
			end := i + utf8.RuneLen(r)
			if !yield(text[i:end]) || previous >= 0 && !yield(text[previous:end]) {
				return
			}
			previous = i
		}
		if word >= 0 {
			yield(text[word:])
		}
	}
}

type class int

const (
	separator class = iota
	spaced
	unspaced
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		return spaced
	case r < utf8.RuneSelf, !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
		return separator
	case tokens.IsCJK(r), unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return spaced
}

// termOf returns the term that a word stands for, or "" for a stop word.
func termOf(word string) string {
	switch {
	case english.IsStopWord(word):
		return ""
	case strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }):
		return word
	}
	return english.Stem(word, true)
}

// queryTerms returns the terms of a query, without those that only frame a
// question, unless nothing else is there.
func queryTerms(query string) []string {
	subject := query
	for frame := range strings.FieldsSeq("为什么 什么 怎么样 怎么 如何 哪些 是否 总结 讨论 关于 请问 吗 呢") {
		subject = strings.ReplaceAll(subject, frame, " ")
	}
	if terms := termsOf(subject, framesQuestion); len(terms) > 0 {
		return terms
	}
	return termsOf(query, func(string) bool { return false })
}

func termsOf(text string, skip func(term string) bool) (terms []string) {
	for word := range words(text) {
		if term := termOf(word); term != "" && !skip(term) {
			terms = append(terms, term)
		}
	}
	return terms
}

func framesQuestion(term string) bool {
	switch term {
	case "describ", "discuss", "explain", "mention", "opinion", "regard", "said", "say",
		"summar", "summari", "summaris", "talk", "tell", "think", "thought":
		return true
	}
	return false
}
