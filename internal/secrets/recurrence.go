package secrets

import (
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/tokens"
)

// formsOf yields the strings by which a hidden range may recur, leaving out those
// that would also match ordinary text.
func formsOf(hidden string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if strings.HasSuffix(hidden, pemDashes) || strings.HasPrefix(hidden, pemDashes) {
			for line := range strings.FieldsFuncSeq(strings.ReplaceAll(hidden, `\n`, " "), func(r rune) bool { return r > '~' || !isBase64(byte(r)) }) {
				if isKeyLine(line) && !yield(line) {
					return
				}
			}
			return
		}
		if isOrdinary(hidden) {
			return
		}
		// A range may hold more than the value, as user:password and name=value do.
		for part := range strings.FieldsFuncSeq(hidden, func(r rune) bool { return r == ':' || r == '=' }) {
			if len(part) >= minShaped && isRandom(part) && !yield(part) {
				return
			}
		}
		unescaped, err := url.PathUnescape(hidden)
		if yield(hidden) && yield(url.QueryEscape(hidden)) && err == nil && !isOrdinary(unescaped) {
			yield(unescaped)
		}
	}
}

// isOrdinary reports whether a value is too short to be told from other text, or
// is one or two common words, such as "postgres" or "test-key".
func isOrdinary(value string) bool {
	const shortest, shortestNumber = 5, 7
	if len(value) < shortest || len(value) < shortestNumber && !has(value, isLetter) {
		return true
	}
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./ ", r) })
	return len(words) <= 2 && !slices.ContainsFunc(words, func(word string) bool {
		return skip(word, 0, isLetter) < len(word) || !tokens.IsWord(strings.ToLower(word))
	})
}

// unmistakable is the length from which a value is hidden even inside a longer word.
const unmistakable = 12

// occurrences yields the places of values in text. A short value must not be part
// of a longer word.
func occurrences(values *dictionary, text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := values.next(text, 0); i < len(text); i = values.next(text, i+1) {
			for value := range values.prefixesOf(text[i:]) {
				end := i + len(value)
				if len(value) < unmistakable && !standsAlone(text, i, end) {
					continue
				}
				if !yield(span{i, end}) {
					return
				}
				i = end - 1
				break
			}
		}
	}
}

// standsAlone reports whether text[start:end] is a word of its own. It may follow
// an escape, or a flag of one letter.
func standsAlone(text string, start, end int) bool {
	lead := at(text, start-2)
	opens := !isAlnum(at(text, start-1)) || lead == '\\' || lead == '-' || at(text, start-3) == '%'
	return opens && !isAlnum(at(text, end))
}

// dropNames removes the values that the conversation also uses as the name of a
// commit, a file or a folder. Those stay hidden only where a context says so.
func dropNames(values map[string]bool, texts []string, found [][]span) {
	var doubtful []string
	for value := range values {
		if isHex(value) || !isRandom(value) {
			doubtful = append(doubtful, value)
		}
	}
	if len(doubtful) == 0 {
		return
	}
	dictionary := newDictionary(doubtful)
	for i, text := range texts {
		direct := found[i]
		for s := range occurrences(dictionary, text) {
			for len(direct) > 0 && direct[0][1] <= s[0] {
				direct = direct[1:]
			}
			if hidden := len(direct) > 0 && direct[0][0] < s[1]; !hidden && isUsedAsName(text, s) {
				delete(values, text[s[0]:s[1]])
			}
		}
	}
}

func isUsedAsName(text string, s span) bool {
	value := text[s[0]:s[1]]
	if isHex(value) {
		before := strings.TrimRight(text[max(0, s[0]-window):s[0]], " :=\"'`")
		return len(value) <= 40 && endsFolded(before, "commit", "sha", "head", "head is now at", "revision",
			"checkout", "git show", "git diff", "git log", "revert", "cherry-pick", "--hard", "/commit/")
	}
	// A value with digits or symbols that stands in a path is more likely a key in a URL.
	plain := skip(value, 0, func(c byte) bool { return isLetter(c) || strings.IndexByte("-_./", c) >= 0 }) == len(value)
	return plain && (at(text, s[0]-1) == '/' || at(text, s[1]) == '/') || isFileName(value)
}

func isHex(s string) bool {
	return skip(s, 0, func(c byte) bool { return isDigit(c) || c-'a' < 6 }) == len(s)
}

// isFileName reports whether s has a folder and an extension.
func isFileName(s string) bool {
	stem := skipBack(s, len(s), isLower)
	return strings.Contains(s, "/") && stem < len(s) && at(s, stem-1) == '.'
}
