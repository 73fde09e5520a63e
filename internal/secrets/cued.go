package secrets

import (
	"strings"
	"sync"
)

// A cue is text that announces a credential.
type cue struct {
	// text is in lower case. The cues together must fit the scanner's 64 bits.
	text string
	// find returns the credential announced by the cue that starts at text[i].
	find func(text string, i int) span
}

var cues = []cue{
	{"key", afterKey},
	{"pass", afterPass},
	{"pwd", afterPass},
	{"token", afterToken},
	{"secre", afterSecret},
	{"crede", afterSecret},
	{"autho", afterAuthorization},
	{"beare", afterBearer},
	{"://", inURL},
	{"-u", afterUserFlag},
	{"d by", afterIdentifiedBy},
	{"密", afterCJKName},
	{"令", afterCJKName},
	{"パス", afterCJKName},
	{"비밀", afterCJKName},
}

// scanner matches all cues at once by the shift-and method. Each byte of each
// cue has a bit, which is set while the text read so far ends with the cue up
// to that byte.
type scanner struct {
	accepts     [256]uint64
	first, last uint64
	cueEnding   map[uint64]cue
}

var cueScanner = sync.OnceValue(func() *scanner {
	s := &scanner{cueEnding: map[uint64]cue{}}
	bit := uint64(1)
	for _, c := range cues {
		s.first |= bit
		for _, b := range []byte(c.text) {
			s.accepts[b] |= bit
			if isLower(b) {
				s.accepts[b&^0x20] |= bit
			}
			bit <<= 1
		}
		s.last |= bit >> 1
		s.cueEnding[bit>>1] = c
	}
	return s
})

// next returns the first cue in text[from:] and where it ends, or 0 if there is none.
func (s *scanner) next(text string, from int) (c cue, end int) {
	state, first, last := uint64(0), s.first, s.last
	for i := from; i < len(text); i++ {
		state = (state<<1 | first) & s.accepts[text[i]]
		if state&last != 0 {
			return s.cueEnding[state&last], i + 1
		}
	}
	return cue{}, 0
}

// appendCued appends the credentials that the text before them gives away.
func appendCued(found []span, text string) []span {
	s := cueScanner()
	for c, end := s.next(text, 0); end > 0; c, end = s.next(text, end) {
		if secret := c.find(text, end-len(c.text)); secret != (span{}) {
			found = append(found, secret)
			end = max(end, secret[1])
		}
	}
	return found
}

// inURL finds the password of scheme://user:password@host.
func inURL(text string, i int) span {
	start := i + len("://")
	end := skip(text, start, func(c byte) bool { return c > ' ' && c != '/' && !isQuote(c) })
	return passwordOfPair(text, start, start+max(0, strings.LastIndexByte(text[start:end], '@')))
}

// afterIdentifiedBy finds the password of an SQL account.
func afterIdentifiedBy(text string, i int) span {
	if start := after(text, i, "d by "); start > i && endsFolded(text[:i], "identifie") {
		return valueAt(text, start, func(v value) bool { return v.quoted && !isCommonWord(v.text) })
	}
	return span{}
}

// afterUserFlag finds the password of curl -u user:password, or --user.
func afterUserFlag(text string, i int) span {
	start := after(text, i, "-u ", "-user ", "-user=")
	if start == i || !strings.Contains(text[max(0, i-window):i], "curl") {
		return span{}
	}
	start = skip(text, start, isQuote)
	return passwordOfPair(text, start, skip(text, start, isBare))
}

// passwordOfPair finds the password in text[start:end], which may be user:password.
func passwordOfPair(text string, start, end int) span {
	_, password, _ := strings.Cut(text[start:end], ":")
	if password == "" || isPlaceholder(password) || isCommonWord(password) {
		return span{}
	}
	return span{end - len(password), end}
}

// afterAuthorization finds the value of an Authorization header.
func afterAuthorization(text string, i int) span {
	end := after(text, i, "authorization")
	start, link := skipLink(text, end)
	if end == i || link == unlinked {
		return span{}
	}
	scheme := skip(text, start, func(c byte) bool { return isQuote(c) || c == '\\' })
	if token := after(text, scheme, "basic ", "bearer ", "token ", "bot "); token > scheme {
		return valueAt(text, token, func(v value) bool { return len(v.text) >= 8 && (v.isMixed() || !v.isCode()) })
	}
	return valueAt(text, start, value.isOpaque)
}

// afterBearer finds a bearer token outside a header.
func afterBearer(text string, i int) span {
	if start := after(text, i, "bearer "); start > i {
		return valueAt(text, start, value.isOpaque)
	}
	return span{}
}

// pemBlock finds the private key whose opening line has the word KEY at text[i].
func pemBlock(text string, i int) span {
	const dashes = "-----"
	body := after(text, i, "KEY"+dashes, "KEY BLOCK"+dashes)
	from := max(0, i-len(dashes+"BEGIN ENCRYPTED PRIVATE "))
	begin := strings.LastIndex(text[from:i], dashes+"BEGIN ")
	if body == i || begin < 0 {
		return span{}
	}
	start := from + begin
	inside, rest, _ := strings.Cut(text[body:], dashes)
	if label, _, ok := strings.Cut(rest, dashes); ok && strings.HasPrefix(label, "END ") && len(label) < 40 {
		// Code that names both lines has no key between them.
		if longestRun(inside, isBase64) >= 40 || skip(inside, 0, isKeyData) == len(inside) {
			return span{start, body + len(inside) + len(label) + 2*len(dashes)}
		}
	}
	// A key that was cut short ends with its last long run of base 64.
	var key span
	for j := 0; ; {
		line := skip(inside, j, func(c byte) bool { return isKeyData(c) && !isBase64(c) })
		if j = skip(inside, line, isBase64); j-line < minShaped {
			return key
		}
		key = span{start, body + j}
	}
}

// isKeyData reports whether c can be in the body of a key, escaped line ends included.
func isKeyData(c byte) bool { return isBase64(c) || c <= ' ' || c == '\\' }
