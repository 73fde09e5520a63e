package tokens

import (
	"strings"
	"sync"
)

// Estimate returns about the number of o200k_base tokens in text, or [Floor] if
// that is more. The sizes of a text's lines add up to its own size or a little more.
//
// It splits text into words much as that tokenizer does. A word of the vocabulary
// is one token, and any other is covered from the left by the longest tokens.
func Estimate(text string) float64 { return max(Floor(text), approximate(text)) }

// A window holds the text that is being counted. It has room to read 8 bytes at any place.
type window [windowSize + 8]byte

const windowSize = 256

// The tokenizer merges by frequency, and so ends with a few more tokens than the
// longest matches do, above all among ASCII letters. These are the costs of a split
// of a word, fitted to random strings and to prose in many languages.
const (
	letterSplit = 1 + 1.0/8
	otherSplit  = 1 + 1.0/32
)

func approximate(text string) float64 {
	var w window
	var ends [windowSize]uint8
	// The classes take an ellipsis for a letter, but like any symbol it shares a token with the line end after it.
	words, splits := -strings.Count(text, "…\n"), 0.0
	for len(text) > 0 {
		size := copy(w[:windowSize-1], text)
		w[size] = 0
		count := w.wordEnds(&ends, size)
		if size < len(text) && count > 0 && int(ends[count-1]) == size-1 { // that depends on a byte beyond the window
			count--
		}
		if size == len(text) || count == 0 { // otherwise the last word waits for the next window
			ends[count] = uint8(size)
			count++
		}
		start := uint(0)
		for _, next := range ends[:count] {
			end := uint(next)
			if !inSketch(w.keyOf(start, end).asToken()) {
				splits += w.splitCost(start, end)
			}
			start = end
		}
		words += count
		text = text[start:]
	}
	return float64(words) + splits
}

// wordEnds fills ends with the places inside w[:size] where a word ends, and
// returns how many there are. Its loop has no branch that depends on the text.
func (w *window) wordEnds(ends *[windowSize]uint8, size int) int {
	rules := splitRules()
	context := uint(rules.classes[w[0]])<<classBits | uint(rules.classes[w[1]])
	count := uint8(0)
	for i := uint8(1); i < uint8(size); i++ {
		context = context<<classBits | uint(rules.classes[w[uint(i)+1]])
		ends[count] = i
		count += rules.splits[context%contexts]
	}
	return int(count)
}

// splitCost returns what w[start:end] costs beyond its first token, taking the
// longest token each time.
func (w *window) splitCost(start, end uint) float64 {
	for cost := 0.0; ; {
		longest := start + 1 // every byte is a token
		for stop := start + 2; stop <= end; stop++ {
			k := w.keyOf(start, stop)
			if inSketch(k.asToken()) {
				longest = stop
			}
			if !inSketch(k.asPrefix()) {
				break
			}
		}
		if longest == end {
			return cost
		}
		start = longest
		if isLetter(w[start-1]) && isLetter(w[start]) {
			cost += letterSplit
		} else {
			cost += otherSplit
		}
	}
}

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// A class is a kind of byte. All beyond ASCII count as small letters.
type class uint8

const (
	newline class = iota
	blank
	small
	capital
	digit
	symbol

	classBits = 3
	contexts  = 1 << (4 * classBits)
)

func classOf(b byte) class {
	switch {
	case b == '\n', b == '\r':
		return newline
	case b == ' ', b == '\t':
		return blank
	case 'a' <= b && b <= 'z', b >= 0x80:
		return small
	case 'A' <= b && b <= 'Z':
		return capital
	case '0' <= b && b <= '9':
		return digit
	}
	return symbol
}

// startsWord reports whether a byte of the class this starts a word, given the
// two before it and the one after. A word takes one blank or symbol before it,
// and a run of symbols takes one blank before it and the line ends after it.
func startsWord(earlier, previous, this, next class) bool {
	switch this {
	case newline:
		return previous != newline && previous != blank && previous != symbol
	case blank:
		return previous != blank || next != blank && next != newline
	case digit:
		return previous != digit
	case symbol:
		return previous != symbol && previous != blank
	}
	if previous == symbol {
		return earlier == symbol || earlier == blank
	}
	return previous == newline || previous == digit || previous == small && this == capital
}

// splitTables are classOf and startsWord, tabulated.
type splitTables struct {
	classes [256]class
	splits  [contexts]uint8
}

var splitRules = sync.OnceValue(func() *splitTables {
	var t splitTables
	for b := range t.classes {
		t.classes[b] = classOf(byte(b))
	}
	for context := range t.splits {
		at := func(place int) class { return class(context>>(place*classBits)) % (1 << classBits) }
		if startsWord(at(3), at(2), at(1), at(0)) {
			t.splits[context] = 1
		}
	}
	return &t
})
