package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// A check is a command that tests, builds or lints.
type check struct {
	// kind is the words that say what is run, such as "go test", and program the first word.
	kind, program string
	// dir is where it ran, from the root. One that is unknown has a name that no other has.
	dir string
	// targets narrow it to some files, given from the root, and filters to some tests, by flag; none means all.
	targets []string
	filters map[string]string
	// modes are the flags and variables that may change its verdict, such as -race, sorted.
	modes []string
	// isWide reports that it takes in the whole workspace, and not only its folder's package.
	isWide bool
	// isPlaced reports that the log shows its folder. Otherwise that is only taken to be the root.
	isPlaced bool
	// isUnseen reports that the result of its call may not be its verdict.
	isUnseen bool
}

// covers reports whether running c also runs other.
func (c check) covers(other check) bool {
	isSameRun := c.kind == other.kind && c.dir == other.dir && slices.Equal(c.modes, other.modes)
	return isSameRun && c.runsAllOf(other)
}

// runsAllOf reports whether c is no narrower than another run of its tool in its folder.
func (c check) runsAllOf(other check) bool {
	return !c.filtersMore(other) && (len(c.targets) == 0 || len(other.targets) > 0 && c.takesInAll(other.targets))
}

// filtersMore reports whether a flag may keep c from running some of what other does.
func (c check) filtersMore(other check) bool {
	for flag, values := range c.filters {
		if other.filters[flag] != values {
			return true
		}
	}
	return other.isWide && !c.isWide
}

func (c check) takesInAll(targets []string) bool {
	return !slices.ContainsFunc(targets, func(target string) bool {
		return !slices.ContainsFunc(c.targets, func(own string) bool { return c.takesIn(own, target) })
	})
}

// takesIn reports whether one of c's targets takes in another. In Go, only "..." reaches
// into the folders below.
func (c check) takesIn(own, target string) bool {
	if folder, isTree := strings.CutSuffix(own, "/..."); isTree {
		return text.Holds(folder, target)
	}
	return own == target || c.program != "go" && text.Holds(own, target) || strings.HasPrefix(target, own+"::")
}

// isRelated reports whether c runs the tool or the task of other where they may meet, or may cover it.
func (c check) isRelated(other check) bool {
	isSameTask := c.kind == other.kind || c.task() == other.task() && c.dir == other.dir && c.task() != "test"
	return isSameTask && !areApart(c.dir, other.dir) || c.mayCover(other)
}

// areApart reports whether two folders are known, and neither holds the other.
func areApart(a, b string) bool {
	isComparable := isBelowRoot(a) && isBelowRoot(b) || IsScratch(a) && IsScratch(b)
	return isComparable && !text.Holds(a, b) && !text.Holds(b, a)
}

func isBelowRoot(dir string) bool {
	return dir != "" && !text.IsAbsolute(dir) && !strings.HasPrefix(dir, shell.Unknown)
}

// task returns the last word of c's kind.
func (c check) task() string { return c.kind[strings.LastIndexByte(c.kind, ' ')+1:] }

// mayCover reports whether c is broad enough that it probably runs other too, as
// "make check" runs "go test ./store".
func (c check) mayCover(other check) bool {
	isNarrow := len(c.targets) > 0 || len(c.filters) > 0 || text.IsFile(c.kind)
	lacksMode := slices.ContainsFunc(other.modes, func(mode string) bool { return !slices.Contains(c.modes, mode) })
	switch {
	case lacksMode:
		return false
	case c.kind == other.kind && len(c.targets) > 0 && !c.filtersMore(other): // it may name the same files from another folder
		return len(other.targets) > 0 && c.takesInAll(other.targets) || c.takesInAll([]string{other.dir + "/..."})
	case isNarrow:
		return false
	case c.kind == other.kind:
		return c.dir == other.dir && (c.isWide || !other.isWide)
	case c.dir != other.dir && (c.dir != "" || c.toolchain() != "make"), c.isOneSuite(), other.isOneSuite():
		return false
	case c.toolchain() == "make" && text.ContainsAny(c.kind, " check", "verify", " ci"):
		return true
	}
	sameTools := c.toolchain() == other.toolchain() || c.toolchain() == "make"
	return sameTools && c.tests() && (other.tests() || text.IsFile(other.kind))
}

func (c check) tests() bool { return text.ContainsAny(c.kind, "test", "jest") }

// isOneSuite reports whether c runs a suite that stands apart from the project's plain tests.
func (c check) isOneSuite() bool {
	return !text.IsFile(c.kind) && text.ContainsAny(c.kind, "test:", "test-", "test_", "playwright", "cypress")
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
