package text

import (
	"math/bits"
	"strings"
)

// Phrases finds any of many strings in one pass over a text. For a short text that is several
// times faster than to look for each.
type Phrases struct {
	all []string
	// firsts, seconds and thirds have, for each byte, the phrases that have it in that place.
	firsts, seconds, thirds [256]uint64
}

// NewPhrases takes any number of strings, each of three bytes or more.
func NewPhrases(all ...string) *Phrases {
	p := &Phrases{all: all}
	for i, phrase := range all {
		p.firsts[phrase[0]] |= 1 << (i % 64)
		p.seconds[phrase[1]] |= 1 << (i % 64)
		p.thirds[phrase[2]] |= 1 << (i % 64)
	}
	return p
}

// In reports whether s holds one of the phrases.
func (p *Phrases) In(s string) bool {
	for ; len(s) >= 3; s = s[1:] {
		for maybe := p.firsts[s[0]] & p.seconds[s[1]] & p.thirds[s[2]]; maybe != 0; maybe &= maybe - 1 {
			for i := bits.TrailingZeros64(maybe); i < len(p.all); i += 64 {
				if strings.HasPrefix(s, p.all[i]) {
					return true
				}
			}
		}
	}
	return false
}
