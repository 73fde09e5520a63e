package text

import (
	"strings"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/tokens"
)

// A Vocabulary is a set of words and of phrases of two words.
type Vocabulary struct{ table *Table[bool] }

// NewVocabulary returns the entries of a list, in which "_" joins a phrase.
func NewVocabulary(list string) Vocabulary {
	v := Vocabulary{&Table[bool]{}}
	for entry := range strings.FieldsSeq(list) {
		*v.table.At(EntryKey(entry)) = true
	}
	return v
}

// Has reports whether v has the word or the phrase with a key.
func (v Vocabulary) Has(key Key) bool { return v.table.Of(key) }

// Keys returns those of the entries of v.
func (v Vocabulary) Keys() []Key { return v.table.Keys() }

// EntryKey returns the key of a word, or of two that "_" joins.
func EntryKey(entry string) Key {
	if first, second, isPhrase := strings.Cut(entry, "_"); isPhrase {
		return KeyOf(first).Then(KeyOf(second))
	}
	return KeyOf(entry)
}

// In reports whether s holds a word or a phrase of v.
func (v Vocabulary) In(s string) bool {
	var previous Key
	for _, key := range KeyedWords(s) {
		if v.Has(key) || v.Has(previous.Then(key)) {
			return true
		}
		previous = key
	}
	return false
}

// Opens reports whether s starts with a word or a phrase of v.
func (v Vocabulary) Opens(s string) bool {
	var first Key
	for _, key := range KeyedWords(s) {
		if first != 0 {
			return v.Has(first.Then(key))
		}
		first = key
		if v.Has(first) {
			return true
		}
	}
	return false
}

// Closes reports whether a word of v is the last thing in s, blanks and emphasis aside.
func (v Vocabulary) Closes(s string) bool { return v.closing(s) != None }

// closing returns the offset of the word of v that closes s, or None.
func (v Vocabulary) closing(s string) int {
	const longest = 32 // bytes
	for s != "" && isOrnament[s[len(s)-1]] {
		s = s[:len(s)-1]
	}
	if last, size := utf8.DecodeLastRuneInString(s); tokens.IsCJK(last) {
		_, before := utf8.DecodeLastRuneInString(s[:len(s)-size])
		for _, start := range [...]int{len(s) - size - before, len(s) - size} {
			if v.Has(KeyOf(s[start:])) {
				return start
			}
		}
		return None
	}
	start := len(s)
	for start > 0 && len(s)-start < longest && !opensWord[s[start-1]] {
		start--
	}
	if !v.Has(KeyOf(s[start:])) {
		return None
	}
	return start
}

var isOrnament = [256]bool{' ': true, '\t': true, '*': true, '_': true, '-': true}

var opensWord = [256]bool{' ': true, '\t': true, '\n': true, '(': true, '*': true, '-': true, '"': true}

const negationList = `not no non never none nothing nobody neither nor without don't doesn't didn't can't cannot won't
	isn't aren't wasn't weren't hasn't haven't hadn't mustn't shouldn't wouldn't couldn't
	nicht kein keine nie niemals pas jamais nunca não не нет никогда нельзя
	不 别 別 勿 未 没 沒 不要 不能 不得 不可 不会 不會 没有 沒有 禁止 严禁 嚴禁 尚未 并非 不是 无法 無法`

// Negations are the words that invert what follows them.
var Negations = NewVocabulary(negationList)
