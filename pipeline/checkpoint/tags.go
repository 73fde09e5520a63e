package checkpoint

import (
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/text"
)

// frameWords occur in the names of the tags with which hosts frame a summary or
// mark a speaker.
var frameWords = [...]string{"summary", "system", "compact", "checkpoint", "continuum", "user_", "user-", "im_", "reminder"}

// defuseTags puts a backslash after the "<" of each tag that could open or close
// a host's frame, and of the checkpoint's own markers.
func defuseTags(quote string) string {
	var out strings.Builder
	copied := 0
	for at := 0; ; {
		i := strings.IndexByte(quote[at:], '<')
		if i < 0 {
			break
		}
		at += i + 1
		if isFrameTag(quote[at:]) {
			out.WriteString(quote[copied:at])
			out.WriteByte('\\')
			copied = at
		}
	}
	if copied == 0 {
		return quote
	}
	return out.String() + quote[copied:]
}

// isFrameTag reports whether the text after a "<" names a frame. Names in mixed
// case are left alone, because they are types, as in Promise<RunSummary>.
func isFrameTag(rest string) bool {
	const longestName = 40
	rest = rest[:min(len(rest), longestName)]
	name := strings.TrimLeft(rest, "/|! -")
	opening := rest[:len(rest)-len(name)]
	if end := strings.IndexFunc(name, endsName); end >= 0 {
		name = name[:end]
	}
	lower := strings.ToLower(name)
	if strings.TrimSpace(opening) == "" && (opening != "" || name != lower && name != strings.ToUpper(name)) {
		return false
	}
	return lower == "user" || lower == "assistant" || text.ContainsAny(lower, frameWords[:]...)
}

func endsName(r rune) bool {
	return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
