package text

import (
	"iter"
	"strings"
	"unicode"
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

// KeyOf returns the key of a word: its FNV-1a hash, in lower case and without apostrophes.
func KeyOf(word string) Key {
	key := emptyKey
	for i := range len(word) {
		switch c := word[i]; {
		case c >= utf8.RuneSelf:
			return key.withRunes(word[i:])
		case isUpper(c):
			key = key.with(c + 'a' - 'A')
		case c != '\'':
			key = key.with(c)
		}
	}
	return key
}

const emptyKey Key = 14695981039346656037

// with returns the key of a word with one more byte.
func (k Key) with(c byte) Key { return (k ^ Key(c)) * 1099511628211 }

// withRunes returns the key of a word with more letters, of any script.
func (k Key) withRunes(rest string) Key {
	const caseless, caselessEnd = 0x2E80, 0xA640 // Chinese and Japanese
	var encoded [utf8.UTFMax]byte
	for _, r := range rest {
		if r == '\'' || r == '’' {
			continue
		}
		if r < caseless || r >= caselessEnd {
			r = unicode.ToLower(r)
		}
		for _, c := range utf8.AppendRune(encoded[:0], r) {
			k = k.with(c)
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
