package secrets

import (
	"slices"
	"strings"
)

// window bounds the bytes read to judge one cue, which keeps the search linear.
const window = 128

// A value is the text that follows a cue.
type value struct {
	text   string // at most window bytes of it
	quoted bool
	rest   string // what follows
	name   string // the last word of the name it is given to
	link   link
}

// isBare reports whether c can be in a value that has no quotes.
func isBare(c byte) bool { return ' ' < c && c < 0x7F && !isQuote(c) && c != '\\' }

// valueAt finds the value that starts at text[i], if it is secret.
func valueAt(text string, i int, secret func(value) bool) span {
	i = skipColour(text, i)
	open := after(text, i, `"`, `'`, "`", `\"`, "“", "「")
	closing := text[i:open]
	switch closing {
	case "“":
		closing = "”"
	case "「":
		closing = "」"
	}
	near := text[open:min(len(text), open+window)]
	n, quoted := strings.Index(near, closing), closing != ""
	if !quoted || n < 0 || strings.Contains(near[:n], "\n") {
		n, quoted = bareLength(near), false
	}
	if n == 0 || isPlaceholder(near[:n]) || !secret(value{text: near[:n], quoted: quoted, rest: text[open+n:]}) {
		return span{}
	}
	if !quoted && skip(near, 0, isBare) == window {
		n = bareLength(text[open:])
	}
	return span{open, open + n}
}

// skipColour returns the end of the terminal colour codes and blanks at text[i], or i
// if no code is there.
func skipColour(text string, i int) int {
	for after(text, i, "\x1b[") > i {
		end := skip(text, i+2, func(c byte) bool { return isDigit(c) || c == ';' })
		i = skip(text, min(end+1, len(text)), isBlank)
	}
	return i
}

// bareLength returns the length of the value without quotes that starts s. It
// ends at a space or the next parameter, less closing punctuation.
func bareLength(s string) int {
	n := 0
	for ; n < len(s) && isBare(s[n]); n++ {
		if c := s[n]; (c == '&' || c == ';' || c == ',') && at(s, skip(s, n+1, isWord)) == '=' || strings.HasPrefix(s[n:], "</") {
			break
		}
	}
	return len(strings.TrimRight(s[:n], ".,;:)]}>"))
}

// isOpaque is the test for names that are often innocent: the value itself
// must look generated.
func (v value) isOpaque() bool {
	return len(v.text) >= 12 && v.isMixed() && !v.isCode() && !isPath(v.text) && !strings.Contains(v.text, " ") &&
		(isRandom(v.text) || v.link == exported)
}

// isGenerated is the test for contexts that are mostly innocent: the value must be
// long and random, and of both letter cases or longer than a short hash.
func (v value) isGenerated() bool {
	return len(v.text) >= minShaped && v.isOpaque() && isRandom(v.text) && (has(v.text, isUpper) || longestRun(v.text, isAlnum) >= 2*minShaped)
}

// isKey is the test for names that surely mean a key.
func (v value) isKey() bool {
	return len(v.text) >= 8 && !strings.Contains(v.text, " ") && v.isPassword() && (v.link != unlinked || v.isOpaque())
}

// isPassword is the test for names that surely mean a password, which can be any word.
func (v value) isPassword() bool {
	s := v.text
	switch {
	case len(s) < 4, isPath(s), isCommonWord(s), !has(s, isAlnum), s[0] == '-', isVariable(s):
		return false
	case v.link == exported:
		return !strings.Contains(s, "(")
	case v.link == unlinked && (len(s) < 6 || !has(s, isDigit) && !isScrambled(s) || strings.ContainsAny(s, " =/") && !v.isOpaque()):
		return false
	case v.isMixed():
		return !v.isCode() && strings.Count(s, " ") < 2
	case strings.Contains(strings.ToLower(s), strings.ToLower(v.name)): // "Enter password", newPassword
		return false
	case v.quoted:
		return v.link != told && s[0] != ' ' && s[0] < 0x80 || skip(s, 0, isBare) == len(s)
	case skip(s, 0, isDigit) == len(s):
		return len(s) >= 6
	}
	// A plain word may as well be a type, a variable or the start of a sentence.
	rest := strings.TrimPrefix(v.rest, ".")
	return v.link == labelled && !v.isCode() && (at(rest, 0) < ' ' || strings.HasPrefix(rest, `\n`))
}

// isMixed reports whether the value has letters, and also digits, symbols or scrambled case.
func (v value) isMixed() bool {
	return has(v.text, isLetter) && (has(v.text, isDigit) || strings.ContainsAny(v.text[1:], "!@#$%^&*+") || isScrambled(v.text))
}

// isCode reports whether the value reads as an expression.
func (v value) isCode() bool {
	s := v.text
	if v.quoted {
		return false
	}
	if end := skipDotted(s, skip(s, 0, isWord)); strings.IndexByte("([{<", at(s, end)) >= 0 || strings.Contains(s, "::") {
		return true
	}
	if endsFolded(s, ".PrivateKey", ".SecretKey") { // a type, whose package may have digits
		return true
	}
	if isRandom(s) {
		return false
	}
	return v.link == equated && !strings.ContainsAny(s, "!@#$%^&*+-") && !isDigit(s[len(s)-1]) ||
		strings.ContainsAny(s, ".|") && !strings.ContainsAny(s, "@#$%^&*+") ||
		!v.isMixed() && (strings.Contains(s, "_") || has(s, isUpper))
}

func isPath(s string) bool {
	return strings.Contains(s, "://") || after(s, 0, "./", "../", "~/") > 0 || s[0] == '/' && !isRandom(s)
}

// isVariable reports whether s is spelled like the name of an environment variable.
func isVariable(s string) bool {
	return strings.Contains(s, "_") && skip(s, 0, func(c byte) bool { return isUpper(c) || c == '_' }) == len(s)
}

// isPlaceholder reports whether s stands in for a value.
func isPlaceholder(s string) bool {
	if strings.IndexByte("<{[]()*&", s[0]) >= 0 || strings.IndexByte("$%+", s[0]) >= 0 && !isRandom(s) {
		return true
	}
	s = strings.ToLower(s)
	return slices.ContainsFunc(placeholders, func(p string) bool { return strings.Contains(s, p) }) ||
		after(s, 0, "your", "xxx", "example", "dummy", "fake") > 0
}

var placeholders = []string{
	Mark, "${", "{{", "$(", "...", "…", "***", "xxxx", "your-", "your_", "-here", "_here",
	"placeholder", "redacted", "changeme", "change-me", "change_me",
}

// isCommonWord reports whether s is a type, or a word said of credentials.
func isCommonWord(s string) bool {
	return slices.ContainsFunc(commonWords, func(w string) bool { return strings.EqualFold(s, w) })
}

var commonWords = []string{
	"string", "bytes", "text", "bool", "boolean", "number", "true", "false", "null", "none", "undefined",
	"pass", "passwd", "password", "secret", "token", "test", "value", "required", "optional", "empty", "missing",
	"wrong", "correct", "incorrect", "valid", "invalid", "expired", "hidden", "unknown", "unset", "weak",
}
