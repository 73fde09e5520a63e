package atoms

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/structural-compression/continuum/internal/secrets"
)

// view returns text as a checkpoint may quote it.
func view(text string) string { return defuseTags(secrets.Redact(dropControls(text))) }

// viewAll replaces the text of each passage by its view, on every core.
func viewAll(passages []Passage) {
	const batch = 32
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for {
				start := int(next.Add(batch)) - batch
				if start >= len(passages) {
					return
				}
				for i := start; i < min(start+batch, len(passages)); i++ {
					passages[i].Text = view(passages[i].Text)
				}
			}
		})
	}
	workers.Wait()
}

// controls are the characters that drive a terminal, or that some readers take
// for a line break, which would let a quote start a line of its own.
var controls = [...]string{"\r", "\x1b", "\x00", "\b", "\v", "\f", "\x1c", "\x1d", "\x1e", "\u0085", "\u2028", "\u2029"}

// dropControls removes colour codes and leaves "\n" as the only line break.
func dropControls(text string) string {
	if !slices.ContainsFunc(controls[:], func(c string) bool { return strings.Contains(text, c) }) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	skipTo := 0
	for i, r := range text {
		switch {
		case i < skipTo, r == 0, r == '\b', r == '\r' && strings.HasPrefix(text[i+1:], "\n"):
		case r == '\x1b':
			skipTo = i + escapeLength(text[i:])
		case r == '\r', r == '\v', r == '\f', '\x1c' <= r && r <= '\x1e', r == '\u0085', r == '\u2028', r == '\u2029':
			out.WriteByte('\n')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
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
	return lower == "user" || lower == "assistant" ||
		slices.ContainsFunc(frameWords[:], func(word string) bool { return strings.Contains(lower, word) })
}
