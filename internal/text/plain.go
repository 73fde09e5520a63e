package text

import "strings"

// Plain returns s without terminal control codes, and with "\n" as its only line
// break. Other breaks would let a quote start a line of its own.
func Plain(s string) string {
	var out strings.Builder
	copied := 0
	for at := nextControl(s, 0); at < len(s); at = nextControl(s, at) {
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

// nextControl returns the first offset from at on where a control may start, or len(s). It reads
// all the text of a conversation, and so takes eight bytes at a step.
func nextControl(s string, at int) int {
	for ; at+8 <= len(s); at += 8 {
		b, t := s[at:at+8], &opensControl
		if t[b[0]]|t[b[1]]|t[b[2]]|t[b[3]]|t[b[4]]|t[b[5]]|t[b[6]]|t[b[7]] != 0 {
			break
		}
	}
	for at < len(s) && opensControl[s[at]] == 0 {
		at++
	}
	return at
}

// opensControl marks the bytes that a control character can start with.
var opensControl = [256]uint8{
	0: 1, '\b': 1, '\v': 1, '\f': 1, '\r': 1, 0x1b: 1, 0x1c: 1, 0x1d: 1, 0x1e: 1, 0xc2: 1, 0xe2: 1,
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
