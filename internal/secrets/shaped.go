package secrets

import "strings"

// minShaped is the shortest word that is recognised by its shape alone.
const minShaped = 16

// A keyFormat is the prefix that a provider gives its keys, and a test of the rest.
type keyFormat struct {
	prefix string
	fits   func(body string) bool
}

var keyFormats = []keyFormat{
	{"sk-", isKeyBody}, {"sk_live_", isKeyBody}, {"sk_test_", isKeyBody}, {"rk_live_", isKeyBody},
	{"rk_test_", isKeyBody}, {"whsec_", isKeyBody}, {"github_pat_", isKeyBody}, {"ghp_", isKeyBody},
	{"gho_", isKeyBody}, {"ghu_", isKeyBody}, {"ghs_", isKeyBody}, {"ghr_", isKeyBody},
	{"glpat-", isKeyBody}, {"xoxa-", isKeyBody}, {"xoxb-", isKeyBody}, {"xoxp-", isKeyBody},
	{"xoxr-", isKeyBody}, {"xoxs-", isKeyBody}, {"xapp-", isKeyBody}, {"AIza", isKeyBody},
	{"GOCSPX-", isKeyBody}, {"pypi-AgE", isKeyBody}, {"dckr_pat_", isKeyBody}, {"nvapi-", isKeyBody},
	{"tvly-", isKeyBody}, {"tskey-", isKeyBody}, {"sb_secret_", isKeyBody}, {"AGE-SECRET-KEY-", isKeyBody},
	// These also begin ordinary names, as in npm_config_cache.
	{"sk_", isUnbroken}, {"hf_", isUnbroken}, {"npm_", isUnbroken}, {"gsk_", isUnbroken},
	{"xai-", isUnbroken}, {"pplx-", isUnbroken}, {"r8_", isUnbroken}, {"sbp_", isUnbroken},
	{"dop_v1_", isUnbroken}, {"shpat_", isUnbroken}, {"lin_api_", isUnbroken}, {"ntn_", isUnbroken},
	{"AKIA", isAccessKeyID}, {"ASIA", isAccessKeyID},
}

func isKeyBody(s string) bool {
	return len(s) >= 12 && (has(s, isDigit) || has(s, isUpper) || longestRun(s, isAlnum) >= 16)
}

func isUnbroken(s string) bool { return skip(s, 0, isAlnum) >= 28 }

func isAccessKeyID(s string) bool {
	return len(s) >= 16 && !has(s, isLower) && skip(s, 0, isAlnum) == len(s)
}

// appendShaped appends the credentials that their own shape gives away.
func appendShaped(found []span, text string) []span {
	for start, end := longRun(text, 0, tokenRun); start < end; start, end = longRun(text, end, tokenRun) {
		if mayBeGenerated(text[start:end]) {
			found = appendRuled(found, text, start, end)
		}
		for first, last := longRun(text[:end], start, wordRun); first < last; first, last = longRun(text[:end], last, wordRun) {
			if at(text, first-1) == '\\' && strings.IndexByte("nrt", text[first]) >= 0 {
				first++ // the letter of an escape
			}
			if s := shapedAt(text, first, last); s != (span{}) {
				found = append(found, s)
				last = s[1]
			}
		}
	}
	return found
}

// A runKind is a set of the kinds of run that a byte can be part of.
type runKind uint8

const (
	wordRun runKind = 1 << iota
	tokenRun
)

var runs = func() (table [256]runKind) {
	for c, k := range kinds {
		if k&inWord != 0 {
			table[c] = wordRun | tokenRun
		} else if k == tokenish {
			table[c] = tokenRun
		}
	}
	return table
}()

// longRun returns the first run in text[from:] of at least minShaped bytes of a
// kind, or an empty one.
func longRun(text string, from int, of runKind) (start, end int) {
	// Every long run holds three whole steps in a row. Text has few of those, so the branch is seldom taken.
	const step = minShaped / 4
	var last, beforeLast runKind
	for at := from; at+step <= len(text); at += step {
		s := text[at : at+step]
		this := runs[s[0]] & runs[s[1]] & runs[s[2]] & runs[s[3]] & of
		if this&last&beforeLast == 0 {
			last, beforeLast = this, last
			continue
		}
		start, end = at-2*step, at+step
		for start > from && runs[text[start-1]]&of != 0 {
			start--
		}
		for end < len(text) && runs[text[end]]&of != 0 {
			end++
		}
		if end-start >= minShaped {
			return start, end
		}
	}
	return 0, 0
}

// shapedAt returns the credential that the word text[start:end] is, or is part of.
func shapedAt(text string, start, end int) span {
	word := text[start:end]
	if strings.HasPrefix(word, "eyJ") { // a JSON Web Token: `{"` in base 64
		if last := skipDotted(text, end); last-end > minShaped {
			return span{start, last}
		}
	}
	if at(text, start-1) == '.' {
		for _, prefix := range []string{"SG.", "ya29.", "hvs."} {
			first := start - len(prefix)
			if strings.HasSuffix(text[:start], prefix) && !isWord(at(text, first-1)) && isRandom(text[start:min(skipDotted(text, end), start+window)]) {
				return span{first, skipDotted(text, end)}
			}
		}
	}
	for _, f := range keyFormats {
		if word[0] != f.prefix[0] {
			continue
		}
		if body, ok := strings.CutPrefix(word, f.prefix); ok && f.fits(body) && !isBlankedKey(body) {
			return span{start, end}
		}
	}
	// A key may follow another word, as in the name of a file.
	if i := strings.IndexAny(word[:min(len(word), minShaped)], "_-"); i >= 0 && len(word)-i > 2*minShaped && len(word) < window {
		if s := shapedAt(text, start+i+1, end); s != (span{}) && isRandom(word[i:]) {
			return s
		}
	}
	return span{}
}

// isBlankedKey reports whether a key's body is a stand-in from a manual. It is
// stricter than isPlaceholder, as a long random key can spell a short word.
func isBlankedKey(body string) bool {
	return after(body, 0, "your-", "your_") > 0 || endsFolded(body, "xxxxxxxx", "example", "-here", "_here")
}

// skipDotted returns the end of the further words that dots join to the word
// that ends at i.
func skipDotted(text string, i int) int {
	for at(text, i) == '.' && isWord(at(text, i+1)) {
		i = skip(text, i+1, isWord)
	}
	return i
}
