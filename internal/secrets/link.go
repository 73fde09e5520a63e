package secrets

import "strings"

// A link is the way in which a name is given its value.
type link uint8

const (
	unlinked link = iota // name value
	equated              // name = value, as in code
	labelled             // name: value, or name=value
	exported             // NAME=value, or --name value
	listed               // ("name", "value"), or name("value")
	told                 // the name is value
)

// skipMarkup returns where the value starts if the name that ends at i, or at closed with
// its quote, is typed, a tag, a first argument or the name of a name-and-value pair.
// Otherwise it returns closed.
func skipMarkup(text string, i, closed int) int {
	switch next := skip(text, closed, func(c byte) bool { return c <= ' ' || c == ',' }); {
	case after(text, i, ": string = ", ": str = ", " string = ", ": &str = ") > i:
		return i + strings.IndexByte(text[i:], '=') + 2
	case at(text, i) == '>' && at(text, skipBack(text, i, isWord)-1) == '<':
		return i + 1
	case isFirstArgument(text, i, closed) && isUpper(text[i-1]):
		if value := skip(text, closed+1, isBlank); isQuote(at(text, value)) {
			return value
		}
	case next > closed && next-closed < window:
		label := skip(text, next, isQuoteOrEscape)
		word := after(text, label, "value")
		if sign := skip(text, word, isQuoteOrEscape); word > label && (at(text, sign) == ':' || at(text, sign) == '=') {
			return skip(text, sign+1, isBlank)
		}
	}
	return closed
}

// isFirstArgument reports whether the name that ends at i, and its quote at closed, opens a call's arguments.
func isFirstArgument(text string, i, closed int) bool {
	return closed > i && at(text, closed) == ',' && at(text, skipBack(text, i, isWord)-2) == '('
}

func isQuoteOrEscape(c byte) bool { return isQuote(c) || c == '\\' }

// skipLink reads what joins the name that ends at i to a value, and returns
// where the value starts.
func skipLink(text string, i int) (int, link) {
	closed := skip(text, i, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	j := skip(text, closed, isBlank)
	if k := skipMarkup(text, i, closed); k > closed {
		return k, labelled
	}
	if k := skip(text, closed+1, isBlank); isFirstArgument(text, i, closed) && isQuote(at(text, k)) {
		return k, listed
	}
	if at(text, i) == '(' && isQuote(at(text, i+1)) {
		return i + 1, listed
	}
	if k := after(text, j, ":=", "=>", "===", "=="); k > j {
		return skip(text, k, isBlank), equated
	}
	if k := after(text, j, "=", ":**", ":", "："); k > j {
		if text[j] == '=' && j > closed {
			return skip(text, k, isBlank), equated
		}
		if text[j] == '=' {
			return k, labelled
		}
		return skip(text, k, isBlank), labelled
	}
	if k := after(text, j, "for ", "of ", "on "); k > j && j > closed { // the password for the database is
		if n := strings.Index(text[k:min(len(text), k+40)], " is"); n >= 0 && !strings.Contains(text[k:k+n], "\n") {
			j = k + n + 1
		}
	}
	if k := after(text, j, "is now ", "is ", "is:", "was ", "to ", "是", "就是", "为", "為", "改为", "改成", "设为", "は", "는"); k > j {
		return skip(text, after(text, k, ":", "："), isBlank), told
	}
	return i, unlinked
}
