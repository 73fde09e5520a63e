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

// words yields the runs of letters and digits in text, in lower case. Scripts
// that do not space their words yield each character and each adjacent pair.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := strings.ToLower(norm.NFKC.String(text))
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
				if previous = -1; class == spaced && word < 0 {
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
