package secrets

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// A dictionary finds any of many strings in a text, in time that hardly depends
// on their number. Each string has two bytes or more.
type dictionary struct {
	sorted []string
	// openings marks the hashes of the strings' first bytes.
	openings [1 << 16]bool
}

func newDictionary(entries []string) *dictionary {
	slices.Sort(entries)
	d := &dictionary{sorted: slices.Compact(entries)}
	for _, entry := range d.sorted {
		if len(entry) > 2 {
			d.openings[opening(entry+" ")] = true
			continue
		}
		for third := range 256 {
			d.openings[opening(entry+string([]byte{byte(third), 0}))] = true
		}
	}
	return d
}

// opening hashes the first three bytes of s, to the same value in either letter
// case. It reads four.
func opening(s string) uint16 {
	return uint16((binary.LittleEndian.Uint32([]byte(s[:4])) | 0xFF202020) * 0x9E3779B1 >> 16)
}

// next returns the first place from text[i] on where an entry may start, in any
// letter case, or len(text).
func (d *dictionary) next(text string, i int) int {
	for ; i+8 <= len(text); i += 4 {
		s := text[i : i+8]
		if d.openings[opening(s)] || d.openings[opening(s[1:])] || d.openings[opening(s[2:])] || d.openings[opening(s[3:])] {
			break
		}
	}
	for ; i+4 <= len(text); i++ {
		if d.openings[opening(text[i:])] {
			return i
		}
	}
	if i+3 == len(text) {
		return i
	}
	return len(text)
}

// prefixesOf yields the entries that text starts with, the longest first.
func (d *dictionary) prefixesOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for len(text) > 1 {
			// Any prefix sorts at or before the entry that precedes text, and so is
			// also a prefix of what those two share.
			i, exact := slices.BinarySearch(d.sorted, text)
			if !exact {
				i--
			}
			if i < 0 {
				return
			}
			entry := d.sorted[i]
			if strings.HasPrefix(text, entry) && !yield(entry) {
				return
			}
			shared := 0
			for shared < min(len(entry)-1, len(text)) && entry[shared] == text[shared] {
				shared++
			}
			text = text[:shared]
		}
	}
}
