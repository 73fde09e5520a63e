package state

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// A check is a command that tests, builds or lints.
type check struct {
	// kind is the words that say what is run, such as "go test", and program the first word.
	kind, program string
	// dir is where it ran, from the root.
	dir string
	// targets narrow it to some files, and filter to some tests; none means all.
	targets []string
	filter  string
	// modes are the flags that may change its verdict, such as -race, sorted.
	modes []string
}

// covers reports whether running c also runs other.
func (c check) covers(other check) bool {
	if c.kind != other.kind || c.dir != other.dir || c.filter != "" && c.filter != other.filter || !slices.Equal(c.modes, other.modes) {
		return false
	}
	return len(c.targets) == 0 || len(other.targets) > 0 && !slices.ContainsFunc(other.targets, func(target string) bool {
		return !slices.ContainsFunc(c.targets, func(own string) bool { return text.Holds(own, target) || strings.HasPrefix(target, own+"::") })
	})
}

// isRelated reports whether c runs the tool of other in the same folder, or may cover it.
func (c check) isRelated(other check) bool {
	return c.kind == other.kind && c.dir == other.dir || c.mayCover(other)
}

// mayCover reports whether c is broad enough that it probably runs other too, as
// "make check" runs "go test ./store".
func (c check) mayCover(other check) bool {
	if len(c.targets) > 0 || c.filter != "" || text.IsFile(c.kind) || c.dir != "" && c.dir != other.dir {
		return false
	}
	if c.kind == other.kind {
		return c.dir == other.dir && !slices.ContainsFunc(other.modes, func(mode string) bool { return !slices.Contains(c.modes, mode) })
	}
	sameTools := c.toolchain() == other.toolchain() || c.toolchain() == "make"
	bothTest := text.ContainsAny(c.kind, "test", "jest") && (text.IsFile(other.kind) || text.ContainsAny(other.kind, "test", "jest"))
	return sameTools && (c.toolchain() == "make" && text.ContainsAny(c.kind, " check", "verify") || bothTest)
}

// toolchain groups the programs that run the same project's checks. Task runners, which
// can run any, are all "make".
func (c check) toolchain() string {
	switch c.program {
	case "npm", "pnpm", "yarn", "bun", "node", "tsx", "jest", "vitest", "mocha", "tsc", "eslint":
		return "node"
	case "python", "python3", "uv", "poetry", "pytest", "tox", "ruff", "mypy", "pyright":
		return "python"
	case "just", "mise", "task":
		return "make"
	}
	return c.program
}

var (
	taskWords  = strings.Fields("test tests lint vet check verify validate typecheck type-check build compile")
	checkTools = strings.Fields(`pytest unittest jest vitest mocha rspec phpunit ctest tox nox nextest playwright eslint biome golangci-lint
		staticcheck ruff flake8 pylint clippy tsc tsgo mypy pyright pre-commit prek shellcheck markdownlint markdownlint-cli2 rubocop invoke-pester`)
	// For a build tool, every goal but these builds and tests.
	buildTools, chores = strings.Fields("mvn mvnw gradle gradlew sbt"), strings.Fields("clean help tasks run bootRun spring-boot:run dependencies")
	interpreters       = strings.Fields("python python3 node bash sh ruby tsx")
	// Programs whose operands are never the name of a check.
	notCheckers = strings.Fields("git gh jj mkdir rm cp mv touch chmod curl tmux pip brew source command type man")
	// Operands that make a tool do something else than check.
	sideJobs = strings.Fields("install add remove init autoupdate info view show why format")

	// Flags with a value that narrow a check, and flags that only change what it prints.
	filterFlags   = strings.Fields("-run -k -t -g --grep --filter --test-name-pattern -p --package --test")
	cosmeticFlags = strings.Fields(`-v -vv -vvv -q -qq -x -s -m -xvs -vs -xq -xv -count -timeout --timeout --verbose --quiet --silent --tb --color
		--no-color --no-header --nocapture --reporter --message-format --no-fail-fast --maxfail --durations --workspace --run`)
	// With one of these a tool checks nothing.
	inquiryFlags = strings.Fields("--version --help --collect-only --co --list -list --listTests --dry-run --no-run")
)

// checksOf returns the checks that a step runs.
func (r *record) checksOf(step *Step) []check {
	const longest = 100 // commands; more is a program of its own
	if len(step.Script.Commands) > longest {
		return nil
	}
	var checks []check
	for _, c := range step.Script.Commands {
		if c.HandlesText() || slices.Contains(notCheckers, c.Program()) || c.Has(inquiryFlags...) || slices.Contains(c.Words, "-h") {
			continue
		}
		if found, ok := checkOf(c); ok {
			found.dir = r.inRoot(resolve(step.Dir, c.Dir), "")
			checks = append(checks, found)
		}
	}
	return checks
}

func checkOf(c shell.Command) (check, bool) {
	found := check{program: c.Program()}
	words := []string{c.Program()}
	for i := 1; i < len(c.Words); i++ {
		word := c.Words[i]
		flag, _, joined := strings.Cut(word, "=")
		switch {
		case !strings.HasPrefix(word, "-"):
			words = append(words, word)
		case slices.Contains(filterFlags, flag) && !joined && i+1 < len(c.Words):
			i++
			found.filter += flag + "=" + c.Words[i]
		case slices.Contains(filterFlags, flag):
			found.filter += word
		case word != "--" && !slices.Contains(cosmeticFlags, flag):
			found.modes = append(found.modes, word)
		}
	}
	slices.Sort(found.modes)
	at := checkWord(words)
	if at == None { // plain make, or a script that reproduces something
		found.kind = path.Base(words[len(words)-1])
		runsScript := len(words) == 2 && slices.Contains(interpreters, words[0]) && text.IsFile(words[1]) && !c.Piped
		return found, runsScript || len(words) == 1 && words[0] == "make"
	}
	found.kind = checkKind(words[:at+1])
	for _, target := range words[at+1:] {
		if target = strings.TrimPrefix(strings.TrimRight(target, "./"), "./"); target != "" {
			found.targets = append(found.targets, target)
		}
	}
	return found, !slices.ContainsFunc(words[:min(len(words), at+2)], func(word string) bool {
		return slices.Contains(sideJobs, word) && !slices.Contains(buildTools, words[0])
	})
}

// checkWord returns the index of the word that names a check, or None.
func checkWord(words []string) int {
	const deepest = 4 // as in "uv run python -m pytest"
	if slices.Contains(buildTools, words[0]) {
		return slices.IndexFunc(words, func(word string) bool { return word != words[0] && !slices.Contains(chores, word) })
	}
	return slices.IndexFunc(words[:min(len(words), deepest)], func(word string) bool {
		name := strings.ToLower(path.Base(word))
		task, _, _ := strings.Cut(strings.TrimSuffix(name, ".sh"), ":")
		return slices.Contains(taskWords, task) || slices.Contains(checkTools, task)
	})
}

// checkKind names a check by its last word, if that is a tool, or else by its program too.
func checkKind(words []string) string {
	last := path.Base(words[len(words)-1])
	if len(words) == 1 || slices.Contains(checkTools, last) {
		return last
	}
	return words[0] + " " + last
}
