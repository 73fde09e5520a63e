package state

import (
	"slices"
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// The verbs in tools' names that tell whether a call leaves the world as it was.
var (
	changingVerbs = text.NewVocabulary(`send post reply notify page email pay charge refund transfer wire withdraw deposit buy sell
		purchase place book reserve cancel create add insert new update modify set edit change put patch delete remove drop close
		reopen merge approve reject assign invite grant revoke submit publish deploy release rollback restart scale upload save
		schedule move rename archive issue exchange return comment escalate trigger apply`)
	lookingVerbs = text.NewVocabulary(`get list search find read fetch query lookup look view show describe check inspect count
		calculate compute think resolve ask browse crawl crawling navigate screenshot snapshot status info explain validate compare
		analyze analyse load retrieve preview tail grep scan wait estimate execute eval click scroll tabs computer history details logs docs`)
)

// unknownAction tells from the first verb in its name whether a tool changes anything.
// A name with no known verb is taken to, since forgetting a payment is the worse mistake.
func unknownAction(tool string) Action {
	verbs := nameWords(shortToolName(tool))
	for i, word := range verbs {
		key := text.KeyOf(word)
		// In "issue_read" the first word is a noun.
		if lookingVerbs[key] || i+1 < len(verbs) && slices.Contains([]string{"read", "get", "list", "search"}, verbs[len(verbs)-1]) {
			return Other
		}
		if changingVerbs[key] {
			break
		}
	}
	return Act
}

// nameWords splits a name in snake, kebab or camel case.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return !unicode.IsLetter(r) })
}

// publishingVerbs lists, for programs that act on other systems, the subcommands that do.
var publishingVerbs = map[string]string{
	"gh": "create merge close reopen comment review delete edit", "glab": "create merge close note",
	"npm": "publish", "pnpm": "publish", "cargo": "publish", "uv": "publish", "twine": "upload", "docker": "push",
	"kubectl": "apply delete scale drain", "helm": "install upgrade rollback uninstall", "terraform": "apply destroy",
	"fly": "deploy", "wrangler": "deploy", "vercel": "deploy",
}

// publishes reports whether a script changes something on another system.
func publishes(script shell.Script) bool {
	return slices.ContainsFunc(script.Commands, func(c shell.Command) bool {
		if c.Has("--dry-run", "--help") {
			return false
		}
		if c.Is("curl") || c.Is("gh", "api") {
			method := strings.ToUpper(c.Value("-X", "--request", "--method"))
			isLocal := slices.ContainsFunc(c.Words, func(word string) bool { return text.ContainsAny(word, "localhost", "127.0.0.1") })
			return !isLocal && slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, method)
		}
		verbs, operands := publishingVerbs[c.Program()], c.Operands()
		return verbs != "" && slices.ContainsFunc(operands[:min(len(operands), 2)], func(operand string) bool {
			return slices.Contains(strings.Fields(verbs), operand)
		})
	})
}
