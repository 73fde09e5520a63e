package recall

import "strings"

// A pager keeps one window of the characters written to it.
type pager struct {
	skip, room int
	text       strings.Builder
	overflowed bool
}

func (p *pager) write(parts ...string) {
	for _, part := range parts {
		part = part[take(part, &p.skip):]
		end := take(part, &p.room)
		p.text.WriteString(part[:end])
		p.overflowed = p.overflowed || end < len(part)
	}
}

// take returns the length in bytes of up to *count characters of text, and
// lowers *count by as many.
func take(text string, count *int) int {
	for i := range text {
		if *count == 0 {
			return i
		}
		*count--
	}
	return len(text)
}
