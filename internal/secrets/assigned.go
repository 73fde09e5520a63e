package secrets

import "strings"

// assigned finds the value given to the name whose last word is text[i:end],
// if it passes the test for that kind of name.
func assigned(text string, i, end int, secret func(value) bool) span {
	if end == i {
		return span{}
	}
	word := text[i:end]
	end = after(text, end, "_production", "_prod", "_staging", "_dev", "_test", "_live", "_base", "_value")
	if number := after(text, end, "_"); isDigit(at(text, number)) {
		end = number + 1
	}
	start, link := skipLink(text, end)
	if link == unlinked && !isBlank(at(text, end)) {
		return afterLongerName(text, end, secret)
	}
	if below := skip(text, start, continuesBelow); link != unlinked && at(text, below) == '\n' {
		return onNextLine(text, below+1, secret)
	}
	before := text[max(0, i-window):i]
	isFlag := strings.HasPrefix(before[skipBack(before, len(before), isWord):], "--")
	switch {
	case link == unlinked && (text[end] == '\t' || partsColumns(at(text, end+1))):
		return valueAt(text, skip(text, end, partsColumns), ifGenerated(secret))
	case link == listed:
		link = unlinked
	case link == unlinked && isFlag:
		start, link = end+1, exported
	case link == unlinked:
		start = end + 1
	case link == labelled && text[end] == '=' && (isFlag || isUpper(text[end-1])):
		link = exported
	case link == told && endsFolded(before, "my ", "our "):
		link = labelled // then even a plain word counts
	}
	return valueAt(text, start, func(v value) bool {
		v.name, v.link = word, link
		return secret(v)
	})
}

func partsColumns(c byte) bool { return isBlank(c) || c == '|' }

// ifGenerated makes a test stricter, for a context that is less sure.
func ifGenerated(secret func(value) bool) func(value) bool {
	return func(v value) bool { return v.isGenerated() && secret(v) }
}

// afterLongerName finds the value of a name that goes on at text[i] after its
// telling word, as client-key-data and API_KEY_STAGING do.
func afterLongerName(text string, i int, secret func(value) bool) span {
	const longest = 24
	end := skip(text[:min(len(text), i+longest)], i, isWord)
	if end == i || isLower(text[i]) || endsFolded(text[i:end], "id", "ids", "hash", "sha", "sha256", "digest", "fingerprint",
		"name", "path", "file", "dir", "url", "uri", "arn", "ref", "address", "prefix", "type", "version", "public", "pub") {
		return span{}
	}
	if start, link := skipLink(text, end); link == labelled || link == equated {
		return valueAt(text, start, ifGenerated(secret))
	}
	return span{}
}

// continuesBelow reports whether c, at the end of a line, says that a value follows on the next.
func continuesBelow(c byte) bool { return strings.IndexByte("|>-\\[(\r", c) >= 0 }

// skipMargin returns where the line at text[i] starts after a line number, a diff's
// sign and indentation.
func skipMargin(text string, i int) int {
	number := skip(text, skip(text, i, isBlank), isDigit)
	if end := after(text, number, "→", "\t", ": ", "| "); end > number && isDigit(at(text, number-1)) {
		i = end
	}
	return skip(text, after(text, i, "+ ", "- "), isBlank)
}

// onNextLine finds a value that has the line at text[i] to itself, below its name.
func onNextLine(text string, i int, secret func(value) bool) span {
	start := skipMargin(text, skip(text, i, func(c byte) bool { return c == '\n' || c == '\r' }))
	return valueAt(text, start, func(v value) bool {
		v.link = labelled
		alone := at(strings.TrimLeft(v.rest, `"',;`+"`"), 0) < ' ' || len(v.text) == window
		nextSetting := strings.ContainsAny(strings.TrimRight(v.text, "="), "=:")
		indented := isBlank(text[start-1])
		return alone && !nextSetting && (indented || isRandom(v.text)) && v.isMixed() && secret(v)
	})
}
