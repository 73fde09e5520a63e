package transcript

import (
	"slices"
	"strings"
)

// Hosts frame text in tags without escaping it, so it is not XML and no parser of
// XML applies.

// openingTag returns the name of the tag that starts text, or "".
func openingTag(text string) string {
	if !strings.HasPrefix(text, "<") {
		return ""
	}
	return text[1:max(strings.IndexAny(text[:min(len(text), 64)], " >"), 1)]
}

// element returns the trimmed text inside the outermost tag of that name, or "".
func element(text, name string) string {
	_, inside, _ := strings.Cut(text, "<"+name+">")
	return strings.TrimSpace(inside[:max(strings.LastIndex(inside, "</"+name+">"), 0)])
}

// insideElement returns the trimmed text inside the element that text is, or else text.
func insideElement(text string) string {
	trimmed := strings.TrimSpace(text)
	rest, closed := strings.CutSuffix(trimmed, "</"+openingTag(trimmed)+">")
	if _, inside, opened := strings.Cut(rest, ">"); opened && closed {
		return strings.TrimSpace(inside)
	}
	return text
}

// elementEnd returns the length of the element that starts text, or -1. It may quote
// a file that holds its own tags. So a closing tag counts only on the opening's line or
// at an edge of its own, and the element ends at the last such before another opens.
func elementEnd(text, tag string) int {
	opening, closing := "<"+tag, "</"+tag+">"
	if at := strings.Index(text, closing); at < 0 || !strings.Contains(text[:at], "\n") {
		return indexAfter(text, closing, strings.Index)
	}
	end, depth, offset := -1, 0, 0
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, whiteSpace)
		opens := strings.HasPrefix(line, opening) && openingTag(line) == tag
		if opens && end >= 0 {
			return end
		} else if opens {
			depth++
		}
		switch {
		case strings.HasPrefix(line, closing):
			if depth--; depth <= 0 {
				end = offset + len(closing)
			}
		case strings.HasSuffix(bare, closing) && (opens || !strings.Contains(bare, opening)):
			if depth--; depth <= 0 {
				end = offset + len(bare)
			}
		}
		if end > offset && strings.HasPrefix(strings.TrimLeft(text[end:], " "), opening) {
			return end
		}
		offset += len(line)
	}
	return end
}

func indexAfter(text, part string, index func(text, part string) int) int {
	if i := index(text, part); i >= 0 {
		return i + len(part)
	}
	return -1
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
