package secrets

import (
	"strings"
	"sync"
)

// A cue is text that announces a credential.
type cue struct {
	// text is found in any case of its ASCII letters.
	text string
	// find returns the credential announced by the cue that starts at text[i].
	find func(text string, i int) span
}

var cues = []cue{
	{"key", afterKey},
	{"pass", afterPass},
	{"pwd", afterPass},
	{"token", afterToken},
	{"secret", afterSecret},
	{"cred", afterSecret},
	{"auth", afterAuth},
	{"bearer", afterBearer},
	{"://", inURL},
	{"-u", afterUserFlag},
	{" -p", afterPasswordFlag},
	{"@tcp(", inDataSource},
	{"d by", afterIdentifiedBy},
	{"contrase", afterForeignName},
	{"senha", afterForeignName},
	{"пароль", afterForeignName},
	{"Пароль", afterForeignName},
	{"密", afterCJKName},
	{"令", afterCJKName},
	{"パス", afterCJKName},
	{"비밀", afterCJKName},
}

var cueOpenings = sync.OnceValue(func() *dictionary {
	var texts []string
	for _, c := range cues {
		texts = append(texts, c.text)
	}
	return newDictionary(texts)
})

// nextCue returns the first cue in text[from:] and where it starts, or nil.
func nextCue(text string, from int) (*cue, int) {
	openings := cueOpenings()
	for i := openings.next(text, from); i < len(text); i = openings.next(text, i+1) {
		for k := range cues {
			if text[i]|0x20 == cues[k].text[0]|0x20 && startsFolded(text[i:], cues[k].text) {
				return &cues[k], i
			}
		}
	}
	return nil, 0
}

// appendCued appends the credentials that the text before them gives away.
func appendCued(found []span, text string) []span {
	for c, i := nextCue(text, 0); c != nil; c, i = nextCue(text, i+1) {
		if secret := c.find(text, i); secret != (span{}) {
			found = append(found, secret)
			i = max(i, secret[1]-1)
		}
	}
	return found
}

// inURL finds the password of scheme://user:password@host, or a token in the user's place.
func inURL(text string, i int) span {
	start := i + len("://")
	end := skip(text, start, func(c byte) bool { return c > ' ' && c != '/' && !isQuote(c) })
	account := text[start : start+max(0, strings.LastIndexByte(text[start:end], '@'))]
	if user, _, _ := strings.Cut(account, ":"); len(user) >= minShaped && isRandom(user) && !isPlaceholder(user) {
		return span{start, start + len(account)}
	}
	// What follows a colon and is no port may be a password with a slash in it.
	if _, port, ok := strings.Cut(text[start:end], ":"); account == "" && ok && mayBePassword(port) {
		near := text[:min(len(text), end+window)]
		account = text[start : start+max(0, strings.IndexByte(text[start:skip(near, end, isBare)], '@'))]
	}
	return passwordOfPair(text, start, start+len(account))
}

func mayBePassword(port string) bool {
	return !strings.ContainsAny(port, "]$<{") && !strings.EqualFold(port, "port") && (port == "" || has(port, isLetter))
}

// inDataSource finds the password of user:password@tcp(host), as Go's MySQL driver takes it.
func inDataSource(text string, i int) span {
	from := max(0, i-window)
	return passwordOfPair(text, from+skipBack(text[from:], i-from, isBare), i)
}

// afterPasswordFlag finds the value of -p for the commands where that is a password.
func afterPasswordFlag(text string, i int) span {
	start := i + len(" -p")
	before := text[max(0, i-window):i]
	command := before[strings.LastIndexAny(before, "\n;|&")+1:]
	mentions := func(name string) bool { return strings.Contains(command, name) }
	switch spaced := at(text, start) == ' '; {
	case text[i+2] != 'p':
		return span{}
	case spaced && (strings.HasSuffix(command, "sshpass") || mentions("docker login") || mentions("podman login")):
		start++
	case spaced, !mentions("mysql ") && !mentions("mysqldump ") && !mentions("mysqladmin ") && !mentions("mariadb "):
		return span{}
	}
	return valueAt(text, start, func(v value) bool {
		v.link = exported
		return v.isPassword() && !strings.HasPrefix(v.text, "rint") // find -print
	})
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

// afterAuth finds the value of an Authorization header, or of a name that ends in "auth".
func afterAuth(text string, i int) span {
	end := after(text, i, "authorization")
	if end == i {
		return afterShortAuth(text, i+len("auth"))
	}
	start, link := skipLink(text, end)
	if link == unlinked {
		return span{}
	}
	scheme := skip(text, start, isQuoteOrEscape)
	if token := after(text, scheme, "basic ", "bearer ", "token ", "bot "); token > scheme {
		return valueAt(text, token, func(v value) bool { return len(v.text) >= 8 && (v.isMixed() || !v.isCode()) })
	}
	return valueAt(text, start, value.isOpaque)
}

// afterShortAuth finds the account that Docker and npm keep in base 64 under a name that ends at i.
func afterShortAuth(text string, i int) span {
	if start, link := skipLink(text, i); link == labelled || link == equated {
		return valueAt(text, start, value.isGenerated)
	}
	return span{}
}

// afterBearer finds a bearer token outside a header.
func afterBearer(text string, i int) span {
	if start := after(text, i, "bearer "); start > i {
		return valueAt(text, start, value.isOpaque)
	}
	return span{}
}
