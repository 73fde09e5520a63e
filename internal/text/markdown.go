package text

import "strings"

// lineAt returns the line that starts at an offset, with its break.
func lineAt(s string, at, end int) Range {
	if n := strings.IndexByte(s[at:end], '\n'); n >= 0 {
		return Range{at, at + n + 1}
	}
	return Range{at, end}
}

func indentation(line string) int {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return n
}

func isFence(line string) bool { return HasAnyPrefix(line, "```", "~~~") }

// isDivider reports whether a line is a rule, with at most a word of ornament on it.
func isDivider(line string) bool {
	const longestOrnament = 16 // bytes
	if len(line) < len("---") || isWordByte(line[0]) || isFence(line) {
		return false
	}
	rest := strings.Trim(line, "-=*_|: ─`")
	return rest == "" || len(rest) <= longestOrnament && strings.HasPrefix(rest, "★")
}

// isHeading reports whether a line is a heading, or a few words in bold that serve as one.
func isHeading(line string) bool {
	const longestBold = 60
	if title := strings.TrimLeft(line, "#"); title != line {
		return strings.HasPrefix(title, " ")
	}
	inside, bold := strings.CutPrefix(strings.TrimSuffix(line, ":"), "**")
	if !bold || len(line) > longestBold {
		return false
	}
	title, rest, closed := strings.Cut(inside, "**")
	return closed && rest == "" && !strings.HasSuffix(title, ".")
}

// boldDepth is the level of a heading in bold, below all others.
const boldDepth = 7

// HashDepth counts the "#" that a line starts with, which give a heading its level.
func HashDepth(line string) int { return len(line) - len(strings.TrimLeft(line, "#")) }

// headingDepth returns the level of a heading, which may be a line in bold.
func headingDepth(title string) int {
	if depth := HashDepth(title); depth > 0 {
		return depth
	}
	return boldDepth
}

func isItem(line string) bool {
	const mostDigits = 3
	rest := strings.TrimLeft(line, "0123456789")
	if digits := len(line) - len(rest); digits > 0 {
		return digits <= mostDigits && HasAnyPrefix(rest, ". ", ") ", "、")
	}
	return HasAnyPrefix(line, "- ", "* ", "+ ", "• ")
}

// endsParagraph reports whether a trimmed line is something other than plain text.
func endsParagraph(line string) bool {
	if line == "" || line[0] == '|' {
		return true
	}
	if isLower(line[0]) || isUpper(line[0]) {
		return false
	}
	return isItem(line) || isFence(line) || isDivider(line) || isHeading(line)
}

// endsInColon reports whether a colon is the last thing in a trimmed text, emphasis aside.
func endsInColon(s string) bool {
	for s != "" && (s[len(s)-1] == '*' || s[len(s)-1] == '_') {
		s = s[:len(s)-1]
	}
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}
