package text

import (
	"sort"
	"strings"
)

// BlocksOfListing is [BlocksAtEnds] for Markdown that a tool may have shown with a number before
// each line. No block starts with such a number.
func BlocksOfListing(s string, r Range, head, tail int) []Block {
	if numberLength(r.Of(s)) == 0 {
		return BlocksAtEnds(s, r, head, tail)
	}
	var plain strings.Builder
	var starts, shifts []int // of each line in plain, and from there to s
	at := r.Start
	for line := range strings.Lines(r.Of(s)) {
		number := numberLength(line)
		starts, shifts = append(starts, plain.Len()), append(shifts, at+number-plain.Len())
		plain.WriteString(line[number:])
		at += len(line)
	}
	shiftAt := func(offset int) int { return shifts[sort.SearchInts(starts, offset+1)-1] }
	blocks := BlocksAtEnds(plain.String(), Whole(plain.String()), head, tail)
	for i := range blocks {
		b := &blocks[i]
		b.Range = Range{b.Start + shiftAt(b.Start), b.End + shiftAt(b.End-1)}
	}
	return blocks
}

// numberLength returns the length of the number that opens a line of a listing, with its
// separator, or 0.
func numberLength(line string) int {
	number := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(number, "0123456789")
	for _, separator := range []string{"→", "\t", "| ", "|", ": "} {
		if rest != number && strings.HasPrefix(rest, separator) {
			return len(line) - len(rest) + len(separator)
		}
	}
	return 0
}
