package tokens

import (
	_ "embed"
	"encoding/binary"
	"math/bits"
)

//go:generate go test -run TestSketchMatchesTheVocabulary -update

// sketch holds two Bloom filters of o200k_base: one of its tokens, and one of
// their proper prefixes. Unlike the vocabulary, it is usable as it lies in the
// executable, with nothing to load.
//
//go:embed o200k.bloom
var sketch string

// The filters' sizes, as powers of two, in words of 64 bits. A false token lowers
// a count, and occurs for about 1 text in 400; a false prefix only costs time.
const (
	tokenFilterOrder  = 16
	prefixFilterOrder = 14
	sketchBytes       = 8<<tokenFilterOrder + 8<<prefixFilterOrder
)

// A key is the hash of a piece of text.
type key uint64

// keyOf hashes the length of w[start:end] and its first and last 8 bytes.
func (w *window) keyOf(start, end uint) key {
	length := end - start
	used := min(length, 8)
	mask := ^uint64(0) >> ((64 - 8*used) % 64)
	first := binary.LittleEndian.Uint64(w[start%windowSize:]) & mask
	last := binary.LittleEndian.Uint64(w[(end-used)%windowSize:]) & mask
	high, low := bits.Mul64(first^0x9E3779B97F4A7C15, last^0xD1B54A32D192ED03+uint64(length))
	return key(high ^ low)
}

// asToken returns the offset of k's word in the sketch, and the bits that it sets there.
func (k key) asToken() (offset uint, marks uint64) {
	return uint(k>>(64-tokenFilterOrder)) * 8, 1<<(k%64) | 1<<(k>>6%64) | 1<<(k>>12%64) | 1<<(k>>18%64) | 1<<(k>>24%64)
}

// asPrefix is asToken for the second filter.
func (k key) asPrefix() (offset uint, marks uint64) {
	return 8<<tokenFilterOrder + uint(k>>(64-prefixFilterOrder))*8, 1<<(k%64) | 1<<(k>>6%64)
}

// inSketch reports whether the word at offset has all the marks.
func inSketch(offset uint, marks uint64) bool {
	return binary.LittleEndian.Uint64([]byte(sketch[offset:offset+8]))&marks == marks
}

// IsWord reports whether word is common enough, in prose or code, to be one token
// of o200k_base after a space. It is wrong for about 1 rare word in 400.
func IsWord(word string) bool {
	w := window{' '}
	size := 1 + copy(w[1:windowSize], word)
	return inSketch(w.keyOf(0, uint(size)).asToken())
}
