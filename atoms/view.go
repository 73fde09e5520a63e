package atoms

import (
	"strings"

	"github.com/structural-compression/continuum/internal/secrets"
)

// view returns text as a checkpoint may quote it.
func view(text string) string { return defuseTags(secrets.Redact(dropControls(text))) }

// viewAll replaces the text of each passage by its view.
func viewAll(passages []Passage) {
	inParallel(len(passages), func(i int) { passages[i].Text = view(passages[i].Text) })
}

// dropControls removes colour codes and leaves "\n" as the only line break.
func dropControls(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		if at+8 <= len(text) && !mayHoldControl(text[at:at+8]) {
			at += 8
			continue
		}
		size, breaks := controlAt(text[at:])
		if size == 0 {
			at++
			continue
		}
		out.Grow(len(text) - copied)
		out.WriteString(text[copied:at])
		if breaks {
			out.WriteByte('\n')
		}
		at += size
		copied = at
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// opensControl marks the bytes that a control character can start with.
var opensControl = [256]byte{0: 1, '\b': 1, '\v': 1, '\f': 1, '\r': 1, 0x1b: 1, 0x1c: 1, 0x1d: 1, 0x1e: 1, 0xc2: 1, 0xe2: 1}

func mayHoldControl(s string) bool {
	t := &opensControl
	return t[s[0]]|t[s[1]]|t[s[2]]|t[s[3]]|t[s[4]]|t[s[5]]|t[s[6]]|t[s[7]] != 0
}

// controlAt returns the size of the control that starts s, or 0, and whether some
// readers take it for a line break, which would let a quote start a line of its own.
func controlAt(s string) (size int, breaks bool) {
	switch c := s[0]; {
	case opensControl[c] == 0:
		return 0, false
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

// escapeLength returns the length of the ANSI control sequence that starts s,
// or 1 for a lone escape character.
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

// frameWords occur in the names of the tags with which hosts frame a summary or
// mark a speaker.
var frameWords = [...]string{"summary", "system", "compact", "checkpoint", "continuum", "user_", "user-", "im_", "reminder"}

// defuseTags puts a backslash after the "<" of each tag that could open or close
// a host's frame, and of the checkpoint's own markers.
func defuseTags(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '<')
		if i < 0 {
			break
		}
		at += i + 1
		if isFrameTag(text[at:]) {
			out.WriteString(text[copied:at])
			out.WriteByte('\\')
			copied = at
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// isFrameTag reports whether the text after a "<" names a frame. Names in mixed
// case are left alone, because they are types, as in Promise<RunSummary>.
func isFrameTag(rest string) bool {
	const longestName = 40
	rest = rest[:min(len(rest), longestName)]
	name := strings.TrimLeft(rest, "/|! -")
	opening := rest[:len(rest)-len(name)]
	end := 0
	for end < len(name) && (isWordByte(name[end]) || name[end] == '-') {
		end++
	}
	name = name[:end]
	lower := strings.ToLower(name)
	if strings.TrimSpace(opening) == "" && (opening != "" || name != lower && name != strings.ToUpper(name)) {
		return false
	}
	return lower == "user" || lower == "assistant" || containsAny(lower, frameWords[:]...)
}
