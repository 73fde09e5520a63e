package transcript

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The functions of this file take apart JSON that is known to be valid. A decoder would check
// each string again at every level that holds it, which takes a third of the time of reading.
// Of other text they make nonsense, but do not panic.

// fromToken returns v without the blanks, commas and colons that start it.
func (v value) fromToken() value {
	for v != "" && (v[0] <= ' ' || v[0] == ',' || v[0] == ':') {
		v = v[1:]
	}
	return v
}

// next cuts off the first key or value of v, which is the rest of an object or an array.
// At the end of that, first is empty.
func (v value) next() (first, rest value) {
	v = v.fromToken()
	end := 0
	switch {
	case v.isString():
		end = v.stringEnd(0)
	case v.isObject(), v.isArray():
		end = v.containerEnd()
	default:
		for end < len(v) && v[end] > ' ' && v[end] != ',' && v[end] != '}' && v[end] != ']' {
			end++
		}
	}
	return v[:end], v[end:]
}

// stringEnd returns the offset after the string that opens at v[start].
func (v value) stringEnd(start int) int {
	for at := start + 1; ; at++ {
		length := strings.IndexByte(string(v[at:]), '"')
		if length < 0 {
			return len(v)
		}
		at += length
		backslashes := 0
		for v[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at + 1
		}
	}
}

// containerEnd returns the offset after the object or the array that starts v.
func (v value) containerEnd() int {
	depth := 0
	for at := 0; at < len(v); at++ {
		switch v[at] {
		case '"':
			at = v.stringEnd(at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(v)
}

// members yields the keys and values of an object.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		if !v.isObject() {
			return
		}
		for key, rest := v[1:].next(); key != ""; key, rest = rest.next() {
			var held value
			held, rest = rest.next()
			if !yield(key.text(), held) {
				return
			}
		}
	}
}

// elements yields the elements of an array.
func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.isArray() {
			return
		}
		for element, rest := v[1:].next(); element != ""; element, rest = rest.next() {
			if !yield(element) {
				return
			}
		}
	}
}

// text decodes a string. Lone surrogates become U+FFFD.
func (v value) text() string {
	if !v.isString() {
		return ""
	}
	rest := strings.TrimSuffix(string(v[1:]), `"`)
	at := strings.IndexByte(rest, '\\')
	if at < 0 {
		return rest
	}
	text := make([]byte, 0, len(rest))
	for ; at >= 0; at = strings.IndexByte(rest, '\\') {
		r, size := unescape(rest[at:])
		text, rest = utf8.AppendRune(append(text, rest[:at]...), r), rest[at+size:]
	}
	return asString(append(text, rest...))
}

var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape returns the character of the escape that starts s, and the escape's size.
func unescape(s string) (r rune, size int) {
	const unitSize = len(`\u0000`)
	switch {
	case len(s) > 1 && s[1] != 'u':
		return rune(escaped[s[1]]), len(`\n`)
	case len(s) < unitSize:
		return utf8.RuneError, len(s)
	}
	unit := func(escape string) rune {
		n, _ := strconv.ParseUint(escape[len(`\u`):unitSize], 16, 16)
		return rune(n)
	}
	r = unit(s)
	if utf16.IsSurrogate(r) && len(s) >= 2*unitSize && strings.HasPrefix(s[unitSize:], `\u`) {
		if pair := utf16.DecodeRune(r, unit(s[unitSize:])); pair != utf8.RuneError {
			return pair, 2 * unitSize
		}
	}
	return r, unitSize
}
