package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:generate go run ./importrules v8.30.1 gitleaks.go

// A rule is a pattern that is tried where one of its keywords stands in, or
// shortly before, a word that looks generated.
type rule struct {
	id       string
	keywords []string // in lower case
	pattern  string
	entropy  float64 // bits per byte that the credential must exceed
}

// ownRules are contexts that only count for a value that looks generated.
var ownRules = []rule{
	{"cookie", []string{"cookie"}, `(?i)cookie\b.*?(?:sess|sid|auth|login|remember)[\w.-]*=([\w%+/.:~-]{16,}=*)`, 3},
	{"name-then-value", []string{"value"}, `(?i)(?:password|secret|api[_-]?key|[_/-]token)["']?,[^{}]{0,40}?value["']?\s?[:=]\s?["']?([\w+/~-]{16,}=*)(?:["',\s]|$)`, 3},
	{"docker-config", []string{"dockerconfig"}, `\.dockerconfigjson"?: "?([\w+/]{16,}=*)`, 3},
	{"basic-auth-pair", []string{"auth=(", "basicauth("}, `(?i)auth=?\(["'][^"']*["'], ?["']([^"'\s]{16,})["']`, 3},
	{"redis-password", []string{"redis-cli"}, `redis-cli\b.*? -a ["']?([^"'\s]{16,})`, 3},
	{"signed-url", []string{"sig=", "signature="}, `(?i)[?&;](?:[a-z-]*signature|sig)=([\w%+/~-]{16,}=*)`, 3},
	{"discord-webhook", []string{"/api/webhooks/"}, `/api/webhooks/\d+/([\w-]{60,})`, 3},
	{"telegram-bot", []string{":aa"}, `\d{8,10}:AA[\w-]{33}`, 3},
}

// A ruleSet finds the rules by their keywords, and compiles each on first use.
type ruleSet struct {
	keywords  *dictionary
	byKeyword map[string][]*lazyRule
}

type lazyRule struct {
	*rule
	once     sync.Once
	compiled *regexp.Regexp
}

// longestKeyword is how many bytes of a keyword are compared.
const longestKeyword = 12

var allRules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{byKeyword: map[string][]*lazyRule{}}
	var keywords []string
	for _, rules := range [][]rule{gitleaksRules, ownRules} {
		for i := range rules {
			lazy := &lazyRule{rule: &rules[i]}
			for _, keyword := range lazy.keywords {
				keyword = keyword[:min(len(keyword), longestKeyword)]
				set.byKeyword[keyword] = append(set.byKeyword[keyword], lazy)
				keywords = append(keywords, keyword)
			}
		}
	}
	set.keywords = newDictionary(keywords)
	return set
})

// appendRuled appends the credentials that the rules find in or around the run
// text[start:end]. It takes a long run in pieces, which keeps the search linear.
func appendRuled(found []span, text string, start, end int) []span {
	const before, piece, longest, beyond = 64, 512, 1200, 160 // bytes
	for ; start < end; start += piece {
		from := max(0, start-before)
		var buffer [8]*lazyRule
		rules := allRules().appendCued(buffer[:0], text[from:min(end, start+piece)])
		if len(rules) == 0 {
			continue
		}
		to := min(end, start+longest)
		to = min(len(text), skip(text[:min(len(text), to+beyond)], to, isBare)+1)
		near := blankEscapes(text[from:to])
		for _, r := range rules {
			for _, s := range r.find(near) {
				// A value may be longer than its vendor's format says.
				found = append(found, span{from + s[0], skip(text[:to], from+s[1], isWord)})
			}
		}
	}
	return found
}

// blankEscapes puts blanks for the escapes that would hide a word's start or a quote.
func blankEscapes(text string) string {
	for _, escape := range [][2]string{{`\n`, "\n\n"}, {`\r`, "  "}, {`\t`, "  "}, {`\"`, ` "`}} {
		text = strings.ReplaceAll(text, escape[0], escape[1])
	}
	return text
}

// appendCued appends, once each, the rules that have a keyword in text.
func (set *ruleSet) appendCued(rules []*lazyRule, text string) []*lazyRule {
	var buffer [longestKeyword]byte
	for i := set.keywords.next(text, 0); i < len(text); i = set.keywords.next(text, i+1) {
		if isInsideWord(text, i) {
			continue
		}
		for keyword := range set.keywords.prefixesOf(string(appendLower(buffer[:0], text[i:min(len(text), i+len(buffer))]))) {
			for _, r := range set.byKeyword[keyword] {
				if !slices.Contains(rules, r) {
					rules = append(rules, r)
				}
			}
		}
	}
	return rules
}

// isInsideWord reports whether text[i] continues a word, so that a keyword there
// is there by chance.
func isInsideWord(text string, i int) bool {
	previous, this := at(text, i-1), text[i]
	continues := isLetter(previous) && isLower(this) || isUpper(previous) && isUpper(this)
	return continues && at(text, i-2) != '\\'
}

func (r *lazyRule) find(text string) (found []span) {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.pattern) })
	for _, groups := range r.compiled.FindAllStringSubmatchIndex(text, -1) {
		s := credentialOf(groups)
		value := text[s[0]:s[1]]
		if !isName(value) && entropy(value) > r.entropy && !isBlankedKey(value) {
			found = append(found, s)
		}
	}
	return found
}

// credentialOf returns the part of a match that is secret: its longest group, or
// the whole if the groups are only parts of a format.
func credentialOf(groups []int) span {
	const shortest = 14
	best, length := span{groups[0], groups[1]}, shortest-1
	for i := 2; i < len(groups); i += 2 {
		if n := groups[i+1] - groups[i]; n > length {
			best, length = span{groups[i], groups[i+1]}, n
		}
	}
	return best
}
