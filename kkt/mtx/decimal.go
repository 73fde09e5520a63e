package mtx

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// fives holds the powers of five that fit in 64 bits.
var fives = func() (powers [28]uint64) {
	powers[0] = 1
	for k := 1; k < len(powers); k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()

// cutDecimal parses the number that text starts with, if it has at most 19 digits and a
// modest exponent. That is nearly every number in a matrix, and strconv.ParseFloat, whose
// result this equals, would take half of the time of reading one. The rest is nil otherwise.
func cutDecimal(text []byte) (v float64, rest []byte) {
	const maxDigits = 19
	sign, p := 1.0, 0
	if len(text) > 0 && text[0] == '-' {
		sign, p = -1, 1
	}
	mantissa, end := appendDigits(0, text, p)
	digits, exponent := end-p, 0
	zero := mantissa == 0 && digits == 1
	if end < len(text) && text[end] == '.' {
		p = end + 1
		mantissa, end = appendDigits(mantissa, text, p)
		digits, exponent = digits+end-p, p-end
		for ; zero && digits > maxDigits && text[p-1] <= '0'; p++ { // leading zeros take no room
			digits--
		}
	}
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		direction := 1
		if p = end + 1; text[p] == '-' || text[p] == '+' {
			direction, p = ','-int(text[p]), p+1 // the comma lies between the two signs
		}
		var power uint64
		if power, end = appendDigits(0, text, p); end == p || end-p > 3 {
			return 0, nil
		}
		exponent += direction * int(power)
	}
	if digits == 0 || digits > maxDigits || max(exponent, -exponent) >= len(fives) {
		return 0, nil
	}
	return sign * timesPowerOfTen(mantissa, exponent), text[end:]
}

// appendDigits extends v by the digits from text[p] on, and returns where they end.
func appendDigits(v uint64, text []byte, p int) (_ uint64, end int) {
	const ones = 0x0101010101010101
	for p+8 <= len(text) { // eight at a time, as the bytes of one word
		word := binary.LittleEndian.Uint64(text[p:]) - '0'*ones
		if (word|(word+(0x80-10)*ones))&(0x80*ones) != 0 {
			break
		}
		word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
		word = (word*100 + word>>16) & 0x0000ffff0000ffff
		v, p = v*1e8+(word*10000+word>>32)&0xffffffff, p+8
	}
	for ; p < len(text) && text[p]-'0' <= 9; p++ {
		v = 10*v + uint64(text[p]-'0')
	}
	return v, p
}

// timesPowerOfTen returns m·10^exponent, correctly rounded. It computes over 60 bits of the
// exact result, and sets the last if any after it is set, so one conversion rounds right.
func timesPowerOfTen(m uint64, exponent int) float64 {
	five := fives[max(exponent, -exponent)]
	a, b := bits.LeadingZeros64(m), bits.LeadingZeros64(five)
	m, five = m<<a, five<<b
	var leading, remainder uint64
	var twos int
	if exponent >= 0 {
		leading, remainder = bits.Mul64(m, five)
		leading, remainder, twos = leading>>1, remainder|leading&1, 65-a-b
	} else {
		leading, remainder = bits.Div64(m>>2, m<<62, five)
		twos = b - a - 62
	}
	return float64(int64(leading|min(remainder, 1))) * math.Float64frombits(uint64(1023+twos+exponent)<<52)
}
