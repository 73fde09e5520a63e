package secrets

import "math"

// mayBeGenerated reports whether s has more digits and capitals inside its words
// than most names and paths do. Hardly any random string fails it.
func mayBeGenerated(s string) bool {
	const enough = 4
	odd, previous := 0, kind(0)
	for i := range len(s) {
		this := kinds[s[i]]
		odd += int(min(this&(digit|capital), 1) & min(previous&(digit|capital|small), 1))
		previous = this
	}
	return odd >= enough
}

// isRandom reports whether s changes between digits, small letters and capitals
// more often than names do, or has more digits or capitals.
func isRandom(s string) bool {
	changes, digits := 0, 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		if isDigit(b) {
			digits++
		}
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	return digits > 0 && changes >= 3 && changes*5 >= len(s) || digits >= 4 && digits*6 >= len(s) || isScrambled(s)
}

// isScrambled reports whether s mixes its letter cases as no name does. One random
// word in twelve of 14 characters has no digit to give it away.
func isScrambled(s string) bool {
	humps := 0
	for i := 1; i < len(s); i++ {
		if isLower(s[i-1]) && isUpper(s[i]) {
			humps++
		}
	}
	return len(s) >= 12 && humps >= 2 && humps*8 >= len(s) && count(s, isUpper)*4 > len(s) && skip(s, 0, isAlnum) == len(s)
}

// isName reports whether s is spelled as names in code are: with no digit, and
// either few capitals or nothing but capitals and underscores.
func isName(s string) bool {
	return !has(s, isDigit) && count(s, isUpper)*4 <= len(s) && longestRun(s, isLower) < minShaped || isVariable(s)
}

// entropy returns the Shannon entropy of the bytes of s, in bits.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
