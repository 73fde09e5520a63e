package retention

import (
	"iter"
	"slices"
	"strings"
)

// Compound names outside these lengths are more often noise or encoded data.
const shortestName, longestName = 5, 64

// Identifiers returns, sorted and without repeats, the file names (with their
// parent folder), compound names, hashes and long numbers in text.
func Identifiers(text string) []string {
	var found []string
	for run := range runs(text) {
		if isFileName(run) {
			found = append(found, withParent(run))
			continue
		}
		for part := range strings.FieldsFuncSeq(run, isSeparator) {
			if shortestName <= len(part) && len(part) <= longestName && isSpecific(part) {
				found = append(found, part)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// runs yields the stretches of ASCII word characters and inner separators.
func runs(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		outside := func(r rune) bool { return !isAlphanumeric(r) && r != '_' && !isSeparator(r) }
		for run := range strings.FieldsFuncSeq(text, outside) {
			if !yield(strings.TrimFunc(run, isSeparator)) {
				return
			}
		}
	}
}

func isFileName(run string) bool {
	dot := strings.LastIndexByte(run, '.')
	switch run[dot+1:] {
	case "c", "cc", "cfg", "cpp", "cs", "css", "csv", "go", "h", "html", "ini", "java", "js", "json",
		"jsonl", "jsx", "kt", "lean", "log", "md", "mjs", "php", "py", "rb", "rs", "sh", "sql", "swift",
		"tex", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml":
		return dot >= 0
	}
	return false
}

// withParent returns the last two elements of a path.
func withParent(path string) string {
	folder := path[:max(strings.LastIndexByte(path, '/'), 0)]
	return path[strings.LastIndexByte(folder, '/')+1:]
}

// isSpecific reports whether an ASCII word could not be guessed: it has an inner
// underscore, a camel-case hump, two digits in a row after a letter, or four digits.
func isSpecific(word string) bool {
	digits, afterLetter := 0, false
	var twoBack, previous rune
	for _, r := range word {
		if isDigit(r) {
			digits++
		}
		underscore := isAlphanumeric(twoBack) && previous == '_' && isAlphanumeric(r)
		hump := isLower(previous) && isUpper(r)
		numbered := afterLetter && isDigit(previous) && isDigit(r)
		if underscore || hump || numbered || digits == 4 {
			return true
		}
		afterLetter = afterLetter || isLower(r) || isUpper(r)
		twoBack, previous = previous, r
	}
	return false
}

func isSeparator(r rune) bool    { return r == '.' || r == '/' || r == '-' }
func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func isLower(r rune) bool        { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool        { return 'A' <= r && r <= 'Z' }
func isAlphanumeric(r rune) bool { return isLower(r) || isUpper(r) || isDigit(r) }
