package recall

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/structural-compression/continuum/transcript"
)

const (
	// margin is how many bytes a passage shows on each side of its match.
	margin = 240
	// maxPassages keeps one long message from filling the answer.
	maxPassages = 3
)

type search struct {
	archive *Archive
	needle  string
	// exhaustive lifts maxPassages when the query is about one message.
	exhaustive bool
}

func newSearch(a *Archive, q Query) search {
	return search{a, lower(strings.ToValidUTF8(q.Text, "\uFFFD")), q.From != 0 && q.From == q.To}
}

// writeMatches writes the passages of m that hold the needle, and reports
// whether there are any. A passage that is not all of m is headed by the offset
// at which it starts in the answer to a query for m alone.
func (s search) writeMatches(page *pager, m *transcript.Message) bool {
	text := strings.ToValidUTF8(s.archive.searchable(m).text, "\uFFFD") // or lower would move offsets
	haystack := lower(text)
	if !strings.Contains(haystack, s.needle) {
		return false
	}
	offset := utf8.RuneCountInString(s.archive.heading(m, ""))
	total := offset + utf8.RuneCountInString(text)
	// Matches from searched on are still to show; offset counts up to counted.
	for passages, searched, counted := 0, 0, 0; !page.overflowed; passages++ {
		match := strings.Index(haystack[searched:], s.needle)
		if match < 0 {
			break
		}
		if passages == maxPassages && !s.exhaustive {
			page.write(fmt.Sprintf("[#%d has %d more matches; search it alone for all]\n\n", m.Seq, strings.Count(haystack[searched:], s.needle)))
			break
		}
		match += searched
		start, end := runeStart(text, max(match-margin, counted)), runeStart(text, match+len(s.needle)+margin)
		offset, counted = offset+utf8.RuneCountInString(text[counted:start]), start
		note := ""
		if end-start < len(text) {
			note = fmt.Sprintf(", excerpt at offset %d of %d", offset, total)
		}
		page.write(s.archive.heading(m, note), text[start:end], "\n\n")
		searched = end - len(s.needle) + 1 // the first match that this passage cannot hold whole
	}
	return true
}

// lower maps text to lower case without moving any character's offset.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); small == r || utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

// runeStart moves i back to the start of a character, or to the end of text.
func runeStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
