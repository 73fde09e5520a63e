package text

import "strings"

// Plain returns s without terminal control codes, and with "\n" as its only line
// break. Other breaks would let a quote start a line of its own.
func Plain(s string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(s); {
		if !opensControl[s[at]] {
			at++
			continue
		}
		size, breaks := controlAt(s[at:])
		if size == 0 {
			at++
			continue
		}
		out.Grow(len(s) - copied)
		out.WriteString(s[copied:at])
		if breaks {
			out.WriteByte('\n')
		}
		at += size
		copied = at
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// opensControl marks the bytes that a control character can start with.
var opensControl = [256]bool{
	0: true, '\b': true, '\v': true, '\f': true, '\r': true, 0x1b: true, 0x1c: true, 0x1d: true, 0x1e: true, 0xc2: true, 0xe2: true,
}

// controlAt returns the size of the control that starts s, or 0, and whether some
// readers take it for a line break.
func controlAt(s string) (size int, breaks bool) {
	switch c := s[0]; {
	case c == 0x1b:
		return escapeLength(s), false
	case c == 0, c == '\b', strings.HasPrefix(s, "\r\n"):
		return 1, false
	case c < ' ':
		return 1, true
	case strings.HasPrefix(s, "\u0085"):
		return 2, true
	case strings.HasPrefix(s, "\u2028"), strings.HasPrefix(s, "\u2029"):
		return 3, true
	}
	return 0, false
}

// escapeLength returns the length of the ANSI control sequence that starts s, or 1
// for a lone escape character.
func escapeLength(s string) int {
	if !strings.HasPrefix(s, "\x1b[") {
		return 1
	}
	i := 2
	for i < len(s) && ' ' <= s[i] && s[i] < '@' {
		i++
	}
	if i < len(s) && '@' <= s[i] && s[i] <= '~' {
		i++
	}
	return i
}
