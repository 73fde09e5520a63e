package atoms

import (
	"path"
	"slices"
	"strings"
)

// A check is a command that tests, builds or lints.
type check struct {
	// kind is the words that say what is run, such as "go test".
	kind string
	// program is the command's first word.
	program string
	// folder is where it ran, relative to the root if it is below it.
	folder string
	// targets narrow it to some files, and filter to some tests; none means all.
	targets []string
	filter  string
}

// covers reports whether running c also runs other.
func (c check) covers(other check) bool {
	if c.kind != other.kind || c.folder != other.folder || c.filter != "" && c.filter != other.filter {
		return false
	}
	return len(c.targets) == 0 || len(other.targets) > 0 && !slices.ContainsFunc(other.targets, func(target string) bool {
		return !slices.ContainsFunc(c.targets, func(own string) bool {
			return target == own || isBelow(target, own) || strings.HasPrefix(target, own+"::")
		})
	})
}

// mayCover reports whether c is broad enough that it probably runs other too, under
// another name, as "make check" runs "go test ./store".
func (c check) mayCover(other check) bool {
	if len(c.targets) > 0 || c.filter != "" || isPath(c.kind) || c.folder != "" && c.folder != other.folder {
		return false
	}
	sameTools := c.toolchain() == other.toolchain() || c.toolchain() == "make"
	bothTest := containsAny(c.kind, "test", "jest") && (isPath(other.kind) || containsAny(other.kind, "test", "jest"))
	return sameTools && (containsAny(c.kind, " check", "verify", "tox") || bothTest)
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
	taskWords  = []string{"test", "tests", "lint", "vet", "check", "verify", "validate", "typecheck", "build", "compile"}
	checkTools = []string{
		"pytest", "unittest", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "tox", "nextest",
		"eslint", "golangci-lint", "ruff", "flake8", "clippy", "tsc", "mypy", "pyright",
	}
	interpreters = []string{"python", "python3", "node", "bash", "sh", "ruby", "tsx"}
	// Programs whose operands are never the name of a check.
	notCheckers = []string{"git", "gh", "mkdir", "rm", "cp", "mv", "touch", "chmod", "curl", "tmux", "pip", "source", "export", "for"}
	filterFlags = []string{"-run", "-k", "-t", "-g", "--grep", "--filter", "--test-name-pattern"}
)

// checksOf returns the checks that a script runs.
func (x *extraction) checksOf(s script) []check {
	const longest = 12 // commands; more is a program of its own
	if len(s) > longest {
		return nil
	}
	var checks []check
	for folder, c := range s.withFolders() {
		if c.handlesText() || slices.Contains(notCheckers, c.program()) {
			continue
		}
		if found, ok := x.checkOf(c); ok {
			found.folder = x.inRoot(folder)
			checks = append(checks, found)
		}
	}
	return checks
}

func (x *extraction) checkOf(c command) (check, bool) {
	found := check{program: c.program()}
	for i := 1; i < len(c); i++ {
		if flag, value, joined := strings.Cut(c[i], "="); joined && slices.Contains(filterFlags, flag) {
			found.filter = value
		} else if slices.Contains(filterFlags, flag) && i+1 < len(c) {
			found.filter, c = c[i+1], slices.Concat(c[:i], c[i+2:])
		}
	}
	words := append([]string{c.program()}, c.operands()...)
	const deepest = 4 // as in "uv run python -m pytest"
	at := slices.IndexFunc(words[:min(len(words), deepest)], func(word string) bool {
		task, _, _ := strings.Cut(path.Base(word), ":")
		return slices.Contains(taskWords, task) || slices.Contains(checkTools, task)
	})
	if at < 0 { // plain make, or a script that reproduces something
		found.kind = path.Base(words[len(words)-1])
		return found, len(words) == 1 && (words[0] == "make" || strings.HasPrefix(c[0], "./")) ||
			len(words) == 2 && slices.Contains(interpreters, words[0]) && isPath(words[1])
	}
	found.kind = checkKind(words[:at+1])
	for _, target := range words[at+1:] {
		if target = x.inRoot(strings.TrimRight(target, "./")); target != "" {
			found.targets = append(found.targets, target)
		}
	}
	return found, true
}

// checkKind names a check by its last word, if that is a tool, or else by its last two.
func checkKind(words []string) string {
	last := words[len(words)-1]
	task, _, _ := strings.Cut(last, ":")
	if len(words) == 1 || !slices.Contains(taskWords, task) {
		return path.Base(last)
	}
	return words[len(words)-2] + " " + last
}
