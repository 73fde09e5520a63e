package transcript

import (
	"math"
	"strings"
)

// The methods in this file find where values end in JSON that has been
// validated. They jump from quote to quote, which is several times quicker than
// passing a decoder over the same text again, and allocate nothing.

// inside returns the contents of v if it opens with bracket, or else "".
func (v value) inside(bracket byte) value {
	if v == "" || v[0] != bracket {
		return ""
	}
	return v[1 : len(v)-1].afterSeparators()
}

// cutMember splits the first member off the contents of an object.
func (v value) cutMember() (m member, rest value) {
	key, rest := v.cut()
	m.key = key.text()
	m.value, rest = rest.cut()
	return m, rest
}

// cut splits the first key or value off the contents of an object or array.
func (v value) cut() (first, rest value) {
	end := 0
	switch v[0] {
	case '"':
		end = v.closingQuote(0) + 1
	case '{', '[':
		end, _ = v.containerEnd(math.MaxInt)
	default:
		for end < len(v) && !isSeparator(v[end]) {
			end++
		}
	}
	return v[:end], v[end:].afterSeparators()
}

// containerEnd returns the length of the object or array that v starts with, or
// false and the offset at which it nests deeper than limit. It also accepts
// text that is not valid.
func (v value) containerEnd(limit int) (offset int, within bool) {
	depth := 0
	for i := 0; i < len(v); i++ {
		switch v[i] {
		case '"':
			i = v.closingQuote(i)
		case '{', '[':
			if depth++; depth > limit {
				return i, false
			}
		case '}', ']':
			if depth--; depth <= 0 {
				return i + 1, true
			}
		}
	}
	return len(v), true
}

// closingQuote returns the offset of the quote that ends the string that opens
// at i, or len(v).
func (v value) closingQuote(i int) int {
	for {
		n := strings.IndexByte(string(v[i+1:]), '"')
		if n < 0 {
			return len(v)
		}
		i += n + 1
		backslashes := 0
		for v[i-backslashes-1] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

func (v value) afterSeparators() value {
	for v != "" && isSeparator(v[0]) {
		v = v[1:]
	}
	return v
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }
