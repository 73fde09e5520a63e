package secrets

import "strings"

// afterKey handles names that end in "key". Most keys are those of maps and
// caches, so the word before decides.
func afterKey(text string, i int) span {
	end := i + len("key")
	before := qualifier(text, i)
	switch isPublic := endsFolded(before, "public", "pub", "publishable", "cache", "idempotency", "host", "websocket"); {
	case endsFolded(before, "private") && after(text, end, "-----", " BLOCK") > end:
		return pemBlock(text, i)
	case endsFolded(before, "api", "secret", "access", "private", "auth", "signing", "encryption",
		"master", "license", "account", "subscription", "app", "admin", "service", "client", "consumer"):
		return assigned(text, i, end, value.isKey)
	case at(text, i-1) == '_' && isUpper(text[i]) && !isPublic,
		at(text, i-1) == '?', at(text, i-1) == '&':
		return assigned(text, i, end, value.isOpaque)
	case isPublic:
		return span{}
	}
	// Hashes and UUIDs, which have one letter case, are keys of the other sort.
	spoken := endsFolded(text[:i], "my ", "the ", "this ", "our ", "new ")
	return assigned(text, i, end, func(v value) bool {
		return (spoken && v.isOpaque() || v.link != unlinked && v.isGenerated()) && has(v.text, isUpper) && has(v.text, isLower)
	})
}

// afterToken handles names that end in "token", which may also be a lexer's.
func afterToken(text string, i int) span {
	end := i + len("token")
	switch before := qualifier(text, i); {
	case endsFolded(before, "api", "access", "auth", "refresh", "bearer", "bot", "secret"):
		return assigned(text, i, end, value.isKey)
	case endsFolded(before, "page", "next", "continuation"):
		return span{}
	}
	return assigned(text, i, end, func(v value) bool { return v.isOpaque() || v.link == exported && v.isKey() })
}

func afterSecret(text string, i int) span {
	if end := after(text, i, "secret"); end > i {
		return assigned(text, i, end, value.isKey)
	}
	return assigned(text, i, after(text, i, "credentials", "credential", "creds"), value.isOpaque)
}

func afterPass(text string, i int) span {
	if end := after(text, i, "password", "passwd", "passphrase", "passcode", "passwort", "pwd"); end > i {
		return assigned(text, i, end, value.isPassword)
	}
	if endsFolded(text[:i], "mot de ") {
		return assigned(text, i, after(text, i, "passe"), value.isPassword)
	}
	if at(text, i-1) != '_' { // DB_PASS is surer than bypass, or a test's PASS
		return assigned(text, i, i+len("pass"), func(v value) bool { return !isUpper(text[i+1]) && v.isGenerated() && !has(v.text, isSeparator) })
	}
	return assigned(text, i, i+len("pass"), func(v value) bool {
		return v.isPassword() && (v.isMixed() || v.link == exported)
	})
}

// afterForeignName handles the Spanish, Portuguese and Russian words for password.
func afterForeignName(text string, i int) span {
	return assigned(text, i, after(text, i, "contraseña", "senha", "пароль", "Пароль"), value.isPassword)
}

func isSeparator(c byte) bool { return !isAlnum(c) }

// afterCJKName handles the Chinese, Japanese and Korean words for password, key and token.
func afterCJKName(text string, i int) span {
	if end := after(text, i, "密码", "密碼", "パスワード", "비밀번호"); end > i {
		return assigned(text, i, end, value.isPassword)
	}
	if strings.HasSuffix(text[:i], "口") {
		return assigned(text, i, after(text, i, "令"), value.isPassword)
	}
	return assigned(text, i, after(text, i, "密钥", "密鑰", "令牌"), value.isKey)
}

// qualifier returns the text before the last word of a name, less the separator.
func qualifier(text string, i int) string {
	if c := at(text, i-1); c == '_' || c == '-' || c == ' ' || c == '.' {
		i--
	}
	return text[:i]
}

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
	case link == unlinked && (text[end] == '\t' || isBlank(at(text, end+1)) || at(text, end+1) == '|'): // a row of a table
		return valueAt(text, skip(text, end, func(c byte) bool { return isBlank(c) || c == '|' }), func(v value) bool { return v.isGenerated() && secret(v) })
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
		return valueAt(text, start, func(v value) bool { return v.isGenerated() && secret(v) })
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
		return alone && v.isMixed() && !strings.ContainsAny(strings.TrimRight(v.text, "="), "=:") && secret(v) &&
			(isBlank(text[start-1]) || isRandom(v.text))
	})
}

// skipMarkup returns where the value starts if the name that ends at i, or at closed with
// its quote, is typed, a tag, a first argument or the name of a name-and-value pair.
// Otherwise it returns closed.
func skipMarkup(text string, i, closed int) int {
	switch next := skip(text, closed, func(c byte) bool { return c <= ' ' || c == ',' }); {
	case after(text, i, ": string = ", ": str = ", " string = ", ": &str = ") > i:
		return i + strings.IndexByte(text[i:], '=') + 2
	case at(text, i) == '>' && at(text, skipBack(text, i, isWord)-1) == '<':
		return i + 1
	case closed > i && at(text, closed) == ',' && at(text, skipBack(text, i, isWord)-2) == '(' && isUpper(text[i-1]):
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

func isQuoteOrEscape(c byte) bool { return isQuote(c) || c == '\\' }

// skipLink reads what joins the name that ends at i to a value, and returns
// where the value starts.
func skipLink(text string, i int) (int, link) {
	closed := skip(text, i, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	j := skip(text, closed, isBlank)
	if k := skipMarkup(text, i, closed); k > closed {
		return k, labelled
	}
	if k := skip(text, closed+1, isBlank); closed > i && at(text, closed) == ',' && at(text, skipBack(text, i, isWord)-2) == '(' && isQuote(at(text, k)) {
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
