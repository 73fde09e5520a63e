package state

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// A wordSet is a set of words, as they are written.
type wordSet map[string]bool

func setOf(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// The words of a command that tell whether it is a check.
var (
	taskWords  = setOf("test tests spec lint vet check verify validate typecheck type-check build compile analyze run_tests run-tests runtests")
	checkTools = setOf(`pytest unittest jest vitest mocha rspec phpunit pest ctest tox nox nextest playwright cypress bats eslint oxlint
		biome golangci-lint staticcheck ruff flake8 pylint clippy tsc vue-tsc tsgo mypy pyright phpstan pre-commit prek shellcheck
		markdownlint markdownlint-cli2 rubocop invoke-pester gotestsum pdflatex xelatex lualatex latexmk tectonic sphinx-build`)
	// For a build tool, every goal but the chores builds and tests.
	buildTools   = setOf("mvn mvnw gradle gradlew sbt")
	chores       = setOf("clean help tasks run bootRun dependencies wrapper projects properties")
	interpreters = setOf("python python3 node bash sh ruby tsx")
	// The operands of these programs are never the name of a check.
	notCheckers = setOf(`git gh jj mkdir rmdir rm cp mv ln touch chmod chown curl wget tmux pip pip3 brew apt apt-get source command
		type man pkill pgrep killall ps du file open code vim tar zip unzip pushd whereis createdb dropdb psql kubectl aws gcloud`)
	// sideJobs make a tool do something else than check.
	sideJobs = setOf(`install i add remove uninstall update upgrade init autoupdate info view show why format ls list help version doc
		rule config cache clean rm migrate use unuse`)
	// With one of these a tool checks nothing.
	inquiryFlags = setOf(`--version -V --help -h --collect-only --co --list -list --listTests --list-tests --show-only --dry-run
		--just-print --no-run --showConfig --show-config --print-config --fixtures --markers --setup-plan --setup-only --init
		--clearCache`)
)

// checksOf returns the checks that a step runs.
func (r *record) checksOf(index int) []check {
	step, call := &r.Steps[index], &r.calls[index]
	if len(step.Script.Commands) > mostCommands {
		return nil
	}
	var checks []check
	for _, c := range step.Script.Commands {
		found, ok := checkOf(c)
		if !ok {
			continue
		}
		if dir := shell.Resolve(r.folderOf(index, c), found.dir); dir != shell.Unknown {
			found.dir, found.isPlaced = r.inRoot(dir, ""), text.IsAbsolute(dir)
		} else if c.Dir == "" {
			found.dir = shell.Unknown + strconv.Itoa(call.lostIn)
		} else {
			found.dir = shell.Unknown + r.Passages[step.Call].Text
		}
		for i, target := range found.targets {
			found.targets[i] = path.Join(found.dir, target)
			if text.IsAbsolute(target) {
				found.targets[i] = r.inRoot("", target)
			}
		}
		isHidden := c.Reach == shell.Maybe || len(c.Outputs) > 0 && !c.Decisive
		found.isUnseen = c.Detached || isHidden && call.printed == ""
		checks = append(checks, found)
	}
	return checks
}

// isInquiry reports whether c asks a tool about itself, or for a plan.
func isInquiry(c shell.Command) bool {
	if slices.ContainsFunc(c.Words, func(word string) bool { return inquiryFlags[word] }) {
		return true
	}
	switch c.Program() {
	case "make", "just":
		return slices.Contains(c.Words, "-n")
	case "go":
		return slices.Contains(c.Words, "-n") || slices.Contains(c.Words, "-c")
	case "ctest":
		return slices.Contains(c.Words, "-N")
	case "tsc", "eslint", "jest", "vitest", "rspec":
		return len(c.Words) == 2 && c.Words[1] == "-v"
	}
	return false
}

// checkOf returns the check that c is, if it is one. Its folder is from that of c.
func checkOf(c shell.Command) (check, bool) {
	if c.HandlesText() || notCheckers[c.Program()] || isInquiry(c) {
		return check{}, false
	}
	found := check{program: c.Program()}
	words := found.readFlags(c)
	at := checkWord(words)
	switch {
	case at != None:
	case c.Has("--check") || c.Is("node") && c.Has("--test"): // as formatters take it
		at = 0
	default: // plain make, or a script that reproduces something
		found.kind = path.Base(words[len(words)-1])
		runsScript := len(words) == 2 && interpreters[words[0]] && text.IsFile(words[1]) && !c.Piped
		return found, runsScript || len(words) == 1 && words[0] == "make"
	}
	found.kind, found.targets = checkKind(words[:at+1]), targetsOf(found.program, words[at+1:])
	isSideJob := slices.ContainsFunc(words[:min(len(words), at+2)], func(word string) bool { return sideJobs[word] })
	return found, !isSideJob || buildTools[words[0]] || words[0] == "make" || c.Has("--check")
}

// targetsOf returns what operands narrow a check to. Go alone checks only the package in the
// folder unless it is told more.
func targetsOf(program string, operands []string) []string {
	const most = 64 // more are compared as one
	if len(operands) > most {
		return []string{strings.Join(operands, " ")}
	}
	if program == "go" && len(operands) == 0 {
		return []string{"."}
	}
	var targets []string
	for _, operand := range operands {
		switch target := path.Clean(operand); {
		case target == "...", target == "." && program != "go":
			return nil
		case target != "run" && target != "check": // as in "vitest run"
			targets = append(targets, target)
		}
	}
	return targets
}

// checkWord returns the index of the word that names a check, or None.
func checkWord(words []string) int {
	const deepest = 4 // as in "uv run python -m pytest"
	if buildTools[words[0]] {
		return slices.IndexFunc(words, func(word string) bool {
			isPlugin := strings.HasPrefix(words[0], "mvn") && strings.Contains(word, ":") && !text.ContainsAny(word, "test", "check")
			return word != words[0] && !chores[word] && !isPlugin
		})
	}
	return slices.IndexFunc(words[:min(len(words), deepest)], func(word string) bool {
		task, part, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(path.Base(word)), ".sh"), ":")
		isSuite := text.HasAnyPrefix(word, "test-", "test_") && !strings.ContainsAny(word, "./") && len(words) <= 3
		isPipeline := word == "ci" && (words[0] == "make" || words[0] == "just" || slices.Contains(words, "run"))
		return taskWords[task] || taskWords[part] || checkTools[task] || isSuite || isPipeline
	})
}

// checkKind names a check by its last word, if that is a tool, or else by its program too.
func checkKind(words []string) string {
	last := path.Base(words[len(words)-1])
	if last == "prek" { // it runs the same hooks
		return "pre-commit"
	}
	if len(words) == 1 || checkTools[last] {
		return last
	}
	return words[0] + " " + last
}
