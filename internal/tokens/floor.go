package tokens

import "encoding/binary"

// Floor counts one token per CJK character and one per four other characters. It
// is the least that [Estimate] returns, and many times faster, so it suits sizes
// that no budget depends on. The sizes of pieces add up exactly.
func Floor(text string) float64 {
	quarters := 0
	for len(text) > 0 {
		n := asciiPrefix(text)
		quarters += n
		text = text[n:]
		end := len(text)
		for i, r := range text {
			if r < 0x80 {
				end = i
				break
			}
			quarters++
			if IsCJK(r) {
				quarters += 3
			}
		}
		text = text[end:]
	}
	return float64(quarters) / 4
}

// asciiPrefix returns the length of the ASCII run that starts s.
func asciiPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if binary.LittleEndian.Uint64([]byte(s[i:i+8]))&0x8080808080808080 != 0 {
			break
		}
	}
	for i < len(s) && s[i] < 0x80 {
		i++
	}
	return i
}

// IsCJK reports whether r is in the Unicode blocks of kana, Han or Hangul.
func IsCJK(r rune) bool {
	switch {
	case r < 0x3040:
		return false
	case r <= 0x30FF: // hiragana, katakana
		return true
	}
	return 0x3400 <= r && r <= 0x9FFF || 0xAC00 <= r && r <= 0xD7AF ||
		0xF900 <= r && r <= 0xFAFF || 0x20000 <= r && r <= 0x323AF
}
