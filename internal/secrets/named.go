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
		bothCases := has(v.text, isUpper) && has(v.text, isLower)
		return bothCases && (spoken && v.isOpaque() || v.link != unlinked && v.isGenerated())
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
		return assigned(text, i, i+len("pass"), func(v value) bool {
			return !isUpper(text[i+1]) && v.isGenerated() && skip(v.text, 0, isAlnum) == len(v.text)
		})
	}
	return assigned(text, i, i+len("pass"), func(v value) bool {
		return v.isPassword() && (v.isMixed() || v.link == exported)
	})
}

// afterForeignName handles the Spanish, Portuguese and Russian words for password.
func afterForeignName(text string, i int) span {
	return assigned(text, i, after(text, i, "contraseña", "senha", "пароль", "Пароль"), value.isPassword)
}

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
