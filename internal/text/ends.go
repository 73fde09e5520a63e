package text

import (
	"iter"
	"strings"
)

// Ends returns r if it has at most head+tail bytes, and otherwise its start and its end.
// The end begins with a line, at a paragraph if there is one, and is left out if it
// holds no line break.
func Ends(s string, r Range, head, tail int) []Range {
	if r.Len() <= head+tail {
		return []Range{r}
	}
	ends := []Range{r.Clip(s, head)}
	window := Range{r.End - tail, r.End}
	for _, opening := range []string{"\n\n", "\n"} {
		at := strings.Index(window.Of(s), opening)
		isNear := at >= 0 && (at < tail/2 || opening == "\n")
		if isNear && !Negations.Closes(s[:window.Start+at]) {
			return append(ends, Range{window.Start + at + len(opening), r.End})
		}
	}
	return ends
}

// linesBackward yields the whole lines at the end of r, last first and with their breaks. It gives
// up after a few pages.
func linesBackward(s string, r Range) iter.Seq[Range] {
	const farthest = 16 << 10 // bytes
	r.Start = max(r.Start, r.End-farthest)
	return func(yield func(Range) bool) {
		for end := r.End; end > r.Start; {
			at := strings.LastIndexByte(s[r.Start:end-1], '\n')
			if at < 0 || !yield(Range{r.Start + at + 1, end}) {
				return
			}
			end = r.Start + at + 1
		}
	}
}
