package secrets

import (
	"slices"
	"strings"
)

// A kind is a set of classes of bytes.
type kind uint8

const (
	digit kind = 1 << iota
	capital
	small
	joiner   // in names, and in URL-safe base 64
	tokenish // in other tokens, and in paths

	inWord = digit | capital | small | joiner
)

var kinds = func() (table [256]kind) {
	for k, members := range map[kind]string{
		digit: "0123456789", capital: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", small: "abcdefghijklmnopqrstuvwxyz", joiner: "_-", tokenish: "+/.~=",
	} {
		for _, c := range members {
			table[c] = k
		}
	}
	return table
}()

func isDigit(c byte) bool  { return kinds[c] == digit }
func isUpper(c byte) bool  { return kinds[c] == capital }
func isLower(c byte) bool  { return kinds[c] == small }
func isLetter(c byte) bool { return kinds[c]&(capital|small) != 0 }
func isAlnum(c byte) bool  { return kinds[c]&(digit|capital|small) != 0 }
func isWord(c byte) bool   { return kinds[c]&inWord != 0 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// skip returns the end of the run of bytes in a class that starts at s[i].
func skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of bytes in a class that ends before s[i].
func skipBack(s string, i int, in func(byte) bool) int {
	for i > 0 && in(s[i-1]) {
		i--
	}
	return i
}

// longestRun returns the length of the longest run of bytes in a class.
func longestRun(s string, in func(byte) bool) int {
	longest := 0
	for i := 0; i < len(s); i++ {
		end := skip(s, i, in)
		longest, i = max(longest, end-i), end
	}
	return longest
}

func count(s string, in func(byte) bool) (n int) {
	for i := range len(s) {
		if in(s[i]) {
			n++
		}
	}
	return n
}

func has(s string, in func(byte) bool) bool { return longestRun(s, in) > 0 }

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// startsFolded reports whether s starts with prefix, in any letter case.
func startsFolded(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// endsFolded reports whether s ends with one of the suffixes, in any letter case.
func endsFolded(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		return len(s) >= len(suffix) && startsFolded(s[len(s)-len(suffix):], suffix)
	})
}

// after returns the position that follows the first of the words found at
// s[i], in any letter case, or i if none is.
func after(s string, i int, words ...string) int {
	for _, w := range words {
		if at(s, i)|0x20 == w[0]|0x20 && startsFolded(s[i:], w) {
			return i + len(w)
		}
	}
	return i
}

// appendLower appends s with its ASCII letters in lower case.
func appendLower(lower []byte, s string) []byte {
	for i := range len(s) {
		lower = append(lower, s[i]|byte(kinds[s[i]]&capital)*(0x20/byte(capital)))
	}
	return lower
}
