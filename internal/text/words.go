package text

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/tokens"
)

// Words yields the words and numbers of s as they are written. An apostrophe between
// letters belongs to its word. Chinese, Japanese and Korean yield each pair of
// neighbouring characters, and characters that stand alone.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range KeyedWords(s) {
			if !yield(word) {
				return
			}
		}
	}
}

// KeyedWords yields the [Words] of s, each with its key.
func KeyedWords(s string) iter.Seq2[string, Key] {
	return func(yield func(string, Key) bool) {
		for at := 0; at < len(s); {
			word, key, next := nextWord(s, at)
			if word != "" && !yield(word, key) {
				return
			}
			at = next
		}
	}
}

// nextWord returns the first word from an offset on, if there is one, and where to look for the next.
func nextWord(s string, at int) (word string, key Key, next int) {
	for at < len(s) && s[at] < utf8.RuneSelf && lowered[s[at]] == 0 {
		at++
	}
	start, key := at, emptyKey
	for ; at < len(s) && lowered[s[at]] != 0; at++ {
		key = key.with(rune(lowered[s[at]]))
	}
	if at == len(s) || s[at] < utf8.RuneSelf && s[at] != '\'' {
		return s[start:at], key, at
	}
	if at == start {
		r, size := utf8.DecodeRuneInString(s[at:])
		if tokens.IsCJK(r) {
			word, key = pairAt(s, start, r, start+size)
			return word, key, start + size
		}
		if !isWordRune(r) {
			return "", key, start + size
		}
	}
	end := wordEnd(s, at)
	return s[start:end], key.withRunes(s[at:end]), end
}

// lowered has the bytes of ASCII words in lower case, and 0 for all others.
var lowered = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isLower(c) || isUpper(c) || isDigit(c) || c == '_' {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

// pairAt returns the word that the character r in s[start:end] opens, or none if it only ends
// the pair before it.
func pairAt(s string, start int, r rune, end int) (string, Key) {
	if next, size := utf8.DecodeRuneInString(s[end:]); tokens.IsCJK(next) {
		return s[start : end+size], emptyKey.with(r).with(next)
	}
	if before, _ := utf8.DecodeLastRuneInString(s[:start]); tokens.IsCJK(before) {
		return "", emptyKey
	}
	return s[start:end], emptyKey.with(r)
}

// wordEnd returns the end of the word that continues at an offset.
func wordEnd(s string, at int) int {
	for at < len(s) {
		if isWordByte(s[at]) {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		apostrophe := isApostrophe(r) && at+size < len(s) && isWordByte(s[at+size])
		if !apostrophe && !isWordRune(r) {
			break
		}
		at += size
	}
	return at
}

// A Key stands for a word, whatever its letter case and its kind of apostrophe.
type Key uint64

// KeyOf returns the key of a word: the FNV-1a hash of its characters, in lower case and without apostrophes.
func KeyOf(word string) Key { return emptyKey.withRunes(word) }

const emptyKey Key = 14695981039346656037

// with returns the key of a word with one more character.
func (k Key) with(r rune) Key { return (k ^ Key(r)) * 1099511628211 }

// withRunes returns the key of a word with more letters, of any script.
func (k Key) withRunes(rest string) Key {
	for _, r := range rest {
		switch {
		case r < utf8.RuneSelf && lowered[r] != 0:
			k = k.with(rune(lowered[r]))
		case tokens.IsCJK(r):
			k = k.with(r)
		case !isApostrophe(r):
			k = k.with(unicode.ToLower(r))
		}
	}
	return k
}

// Then returns the key of the phrase in which next follows k.
func (k Key) Then(next Key) Key { return k*31 + next + 1 }

// Stem returns word without a common English ending, so that "pushing" and "pushes"
// meet. It only has to be consistent, and fast enough for every word of a span.
func Stem(word string) string {
	const shortest = 3
	switch n := len(word); {
	case n >= shortest+3 && (word[n-3:] == "ing" || word[n-3:] == "ies"):
		word = word[:n-3]
	case n >= shortest+2 && (word[n-2:] == "ed" || word[n-2:] == "es"):
		word = word[:n-2]
	case n >= shortest+1 && (word[n-1] == 's' || word[n-1] == 'e' || word[n-1] == 'y'):
		word = word[:n-1]
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && isLower(word[n-1]) {
		return word[:n-1]
	}
	return word
}

// StemKey returns the key of the [Stem] of a word whose own key is known.
func StemKey(word string, key Key) Key {
	if stem := Stem(word); len(stem) < len(word) {
		return KeyOf(stem)
	}
	return key
}
