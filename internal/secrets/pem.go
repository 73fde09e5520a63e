package secrets

import "strings"

const pemDashes = "-----"

// pemBlock finds the private key whose opening or closing line has the word KEY at text[i].
func pemBlock(text string, i int) span {
	end := after(text, i, "KEY"+pemDashes, "KEY BLOCK"+pemDashes)
	from := max(0, i-len(pemDashes+"BEGIN ENCRYPTED PRIVATE "))
	if end == i {
		return span{}
	}
	if begin := strings.LastIndex(text[from:i], pemDashes+"BEGIN "); begin >= 0 {
		return keyAfter(text, from+begin, end)
	}
	if closing := strings.LastIndex(text[from:i], pemDashes+"END "); closing >= 0 {
		return keyBefore(text, from+closing, end)
	}
	return span{}
}

// keyAfter finds the key that the line text[start:body] opens. Its lines may
// each have a prefix, such as a line number or grep's file name.
func keyAfter(text string, start, body int) span {
	inside, rest, _ := strings.Cut(text[body:], pemDashes)
	closing := skip(text, len(text)-len(rest), func(c byte) bool { return c == '-' })
	if label, _, ok := strings.Cut(text[closing:], pemDashes); ok && strings.HasPrefix(label, "END ") && len(label) < 40 {
		// Code that names both lines has no key between them.
		if longestRun(inside, isBase64) >= 40 || skip(inside, 0, isKeyData) == len(inside) {
			return span{start, closing + len(label) + len(pemDashes)}
		}
	}
	// A key that was cut short ends with its last long run of base 64.
	var key span
	for i, last := 0, 0; i < len(inside) && i-last < window; i++ {
		end := skip(inside, i, isBase64)
		if isKeyLine(inside[i:end]) {
			key, last = span{start, body + end}, end
		}
		i = end
	}
	return key
}

// keyBefore finds what is left of a key that has lost its opening line, and that
// the line text[closing:end] closes.
func keyBefore(text string, closing, end int) span {
	var key span
	for i, first := closing, closing; i > 0 && first-i < window && !strings.HasSuffix(text[:i], "KEY"+pemDashes); i-- {
		start := skipBack(text, i, isBase64)
		if isKeyLine(text[start:i]) {
			key, first = span{start, end}, start
		}
		i = start
	}
	return key
}

// isKeyLine reports whether a run of base 64 is part of a key, and not a word or a path.
func isKeyLine(run string) bool {
	return len(run) >= minShaped && has(run, isUpper) && (len(run) >= 60 || isRandom(run))
}

// isKeyData reports whether c can be in the body of a key, escaped line ends included.
func isKeyData(c byte) bool { return isBase64(c) || c <= ' ' || c == '\\' }
