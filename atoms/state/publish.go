package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// publishingVerbs lists, for programs that act on other systems, the subcommands that do.
var publishingVerbs = map[string]string{
	"gh":   "create merge close reopen comment review delete edit ready rerun cancel upload set fork transfer",
	"glab": "create merge close note approve update delete", "jj": "push",
	"npm": "publish unpublish deprecate", "pnpm": "publish", "yarn": "publish", "bun": "publish", "cargo": "publish yank",
	"uv": "publish", "poetry": "publish", "twine": "upload", "gem": "push", "docker": "push", "podman": "push", "mvn": "deploy",
	"kubectl": "apply create delete scale drain patch replace restart undo cordon", "helm": "install upgrade rollback uninstall",
	"terraform": "apply destroy", "tofu": "apply destroy", "pulumi": "up destroy", "cdk": "deploy destroy",
	"fly": "deploy", "flyctl": "deploy", "wrangler": "deploy", "vercel": "deploy", "netlify": "deploy", "firebase": "deploy",
	"serverless": "deploy", "alembic": "upgrade downgrade", "prisma": "deploy push", "flyway": "migrate",
	"http": "POST PUT PATCH DELETE", "stripe": "create update delete cancel",
}

// cloudVerbs open the subcommands with which the clouds' own programs change something.
var cloudVerbs = text.NewVocabulary("create delete update put deploy send publish terminate start stop reboot rm mb rb")

// publishes reports whether a script changes something on another system.
func publishes(script shell.Script) bool { return slices.ContainsFunc(script.Commands, Publishes) }

// Publishes reports whether a command changes something on another system. A push by git is judged by its output instead.
func Publishes(c shell.Command) bool {
	return commandPublishes(c) && !c.Has("--dry-run", "--dryrun", "--help")
}

func commandPublishes(c shell.Command) bool {
	switch c.Program() {
	case "curl", "wget":
		return sendsData(c, "-d", "--data", "--data-raw", "--data-binary", "--data-urlencode", "--json", "-F", "--form", "-T", "--post-data")
	case "mail", "mailx", "sendmail", "msmtp":
		return len(c.Operands()) > 0
	case "psql", "mysql":
		return changesData(c.Value("-c", "--command", "-e", "--execute"))
	case "aws", "gcloud", "az":
		operands := c.Operands()
		uploads := (c.Is("aws", "s3", "cp") || c.Is("aws", "s3", "sync")) && strings.HasPrefix(operands[len(operands)-1], "s3://")
		return uploads || slices.ContainsFunc(operands[:min(len(operands), 3)], cloudVerbs.Opens)
	case "gh":
		if c.Is("gh", "api") {
			return sendsData(c, "-f", "-F", "--field", "--raw-field", "--input")
		}
		if c.Is("gh", "search") || c.Is("gh", "config") || c.Is("gh", "workflow", "run") {
			return c.Is("gh", "workflow")
		}
	}
	verbs := publishingVerbs[c.Program()]
	if verbs == "" {
		return false
	}
	operands := c.Operands("-R", "--repo", "-n", "--namespace", "--context")
	return slices.ContainsFunc(operands[:min(len(operands), 2)], func(operand string) bool {
		return slices.Contains(strings.Fields(verbs), operand)
	})
}

// sendsData reports whether c makes an HTTP request that writes to another machine: by its
// method, or by one of the flags that give it a body.
func sendsData(c shell.Command, bodyFlags ...string) bool {
	line := strings.Join(c.Words, " ")
	isQuery := strings.Contains(line, "graphql") && !strings.Contains(line, "mutation")
	if isQuery || text.ContainsAny(line, "localhost", "127.0.0.1", "0.0.0.0", "[::1]") {
		return false
	}
	method := c.Value("-X", "--request", "--method")
	if _, joined, found := strings.Cut(line, " -X"); found && method == "" {
		method, _, _ = strings.Cut(joined, " ")
	}
	if method != "" {
		return slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, strings.ToUpper(method))
	}
	hasBody := slices.ContainsFunc(c.Words, func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		return slices.Contains(bodyFlags, flag)
	})
	return hasBody && !c.Has("-G", "--get")
}
