package text

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/tokens"
)

// Words yields the words and numbers of s as they are written. An apostrophe between
// letters belongs to its word. Chinese, Japanese and Korean yield each pair of
// neighbouring characters, and characters that stand alone.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(s); {
			start := at
			r, size := utf8.DecodeRuneInString(s[at:])
			at += size
			end := start
			if isWordRune(r) {
				at = wordEnd(s, at)
				end = at
			} else if r >= utf8.RuneSelf && tokens.IsCJK(r) {
				end = pairEnd(s, start, at)
			}
			if end > start && !yield(s[start:end]) {
				return
			}
		}
	}
}

// pairEnd returns the end of the word that the character s[start:end] opens, or start
// if it only ends the pair before it.
func pairEnd(s string, start, end int) int {
	if next, size := utf8.DecodeRuneInString(s[end:]); tokens.IsCJK(next) {
		return end + size
	}
	if before, _ := utf8.DecodeLastRuneInString(s[:start]); tokens.IsCJK(before) {
		return start
	}
	return end
}

// wordEnd returns the end of the word that continues at an offset.
func wordEnd(s string, at int) int {
	for at < len(s) {
		if isWordByte(s[at]) {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		apostrophe := (r == '\'' || r == '’') && at+size < len(s) && isWordByte(s[at+size])
		if !apostrophe && !isWordRune(r) {
			break
		}
		at += size
	}
	return at
}

// A Key stands for a word, whatever its letter case and its kind of apostrophe.
type Key uint64

// KeyOf returns the key of a word: its FNV-1a hash, in lower case and without apostrophes.
func KeyOf(word string) Key {
	const offset, prime = 14695981039346656037, 1099511628211
	key := Key(offset)
	for i := range len(word) {
		switch c := word[i]; {
		case c >= utf8.RuneSelf:
			key = offset
			for _, c := range []byte(foldApostrophes.Replace(strings.ToLower(word))) {
				key = (key ^ Key(c)) * prime
			}
			return key
		case isUpper(c):
			key = (key ^ Key(c+'a'-'A')) * prime
		case c != '\'':
			key = (key ^ Key(c)) * prime
		}
	}
	return key
}

var foldApostrophes = strings.NewReplacer("'", "", "’", "")

// Then returns the key of the phrase in which next follows k.
func (k Key) Then(next Key) Key { return k*31 + next + 1 }

// Stem returns word without a common English ending, so that "pushing" and "pushes"
// meet. It only has to be consistent, and fast enough for every word of a span.
func Stem(word string) string {
	const shortest = 3
	for _, ending := range [...]string{"ing", "ies", "ed", "es", "s", "e", "y"} {
		stem, found := strings.CutSuffix(word, ending)
		if found && len(stem) >= shortest {
			word = stem
			break
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && isLower(word[n-1]) {
		return word[:n-1]
	}
	return word
}

// A Vocabulary is a set of words and of phrases of two words.
type Vocabulary map[Key]bool

// NewVocabulary returns the entries of a list, in which "_" joins a phrase.
func NewVocabulary(list string) Vocabulary {
	v := Vocabulary{}
	for entry := range strings.FieldsSeq(list) {
		v[EntryKey(entry)] = true
	}
	return v
}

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
	for word := range Words(s) {
		key := KeyOf(word)
		if v[key] || v[previous.Then(key)] {
			return true
		}
		previous = key
	}
	return false
}

// Opens reports whether s starts with a word or a phrase of v.
func (v Vocabulary) Opens(s string) bool {
	var first Key
	for word := range Words(s) {
		if first != 0 {
			return v[first.Then(KeyOf(word))]
		}
		first = KeyOf(word)
		if v[first] {
			return true
		}
	}
	return false
}

// Closes reports whether a word of v is the last thing in s, blanks aside.
func (v Vocabulary) Closes(s string) bool {
	s = strings.TrimRight(s, " \t")
	return v[KeyOf(s[strings.LastIndexAny(s, " \t\n(")+1:])]
}

// Negations are the words that invert what follows them.
var Negations = NewVocabulary(`not no never none nothing neither nor without don't doesn't didn't can't cannot won't
	isn't aren't wasn't weren't hasn't haven't mustn't shouldn't wouldn't couldn't
	nicht kein keine nie niemals pas jamais nunca não не нет никогда нельзя 不要 不能 不得 没有 沒有 禁止 尚未 并非 不是`)
