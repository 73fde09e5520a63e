package shell

import (
	"slices"
	"strings"
)

// OnlyLooks reports whether c shows or filters text, and changes nothing.
func (c Command) OnlyLooks() bool {
	if git, isGit := c.Git(); isGit {
		return git.gitOnlyLooks()
	}
	switch c.Program() {
	case "find":
		return !c.Has("-delete", "-exec", "-execdir")
	case "sed":
		return !c.EditsInPlace() && !c.writesOutput()
	case "tee":
		return len(c.Operands()) == 0
	}
	return c.HandlesText() && !c.writesOutput()
}

func (c Command) gitOnlyLooks() bool {
	switch c.Program() {
	case "status", "diff", "log", "show", "grep", "rev-parse", "rev-list", "ls-files", "ls-tree", "ls-remote", "fetch", "blame",
		"merge-base", "describe", "shortlog", "cat-file", "check-ignore", "show-ref", "for-each-ref", "reflog":
		return true
	case "branch":
		return len(c.Operands()) == 0 || c.Has("--list", "--contains", "--merged", "--no-merged")
	case "remote":
		return len(c.Operands()) == 0 || c.Is("remote", "show") || c.Is("remote", "get-url")
	}
	return c.Is("stash", "list") || c.Is("stash", "show") || c.Is("worktree", "list")
}

func (c Command) writesOutput() bool {
	return slices.ContainsFunc(c.Outputs, func(file string) bool { return !isDevice(file) })
}

func isDevice(file string) bool {
	return strings.HasPrefix(file, "/dev/") || strings.EqualFold(file, "nul")
}

// HandlesText reports whether c is a utility that shows, filters or writes text.
func (c Command) HandlesText() bool {
	switch c.Program() {
	case "", ":", "cat", "sed", "nl", "head", "tail", "less", "grep", "rg", "ls", "find", "fd", "tree", "wc", "echo", "printf", "tee", "tr",
		"cd", "pwd", "awk", "sort", "uniq", "cut", "jq", "which", "[", "true", "sleep", "diff", "date", "stat", "set":
		return true
	}
	return c.Words[0] == "test"
}

// IsSilent reports whether c prints nothing when it succeeds.
func (c Command) IsSilent() bool {
	switch c.Program() {
	case "cd", "set", "true", "sleep", "[":
		return true
	case "test":
		return c.HandlesText()
	case "rm", "unlink", "mv", "cp", "mkdir", "touch", "chmod":
		return !c.Has("-v", "--verbose")
	}
	return c.EditsInPlace() || c.HandlesText() && len(c.Outputs) > 0
}

// guards returns the reach of next in "c && next", if that is the whole script.
func (c Command) guards() Reach {
	if c.Reach == Maybe {
		return Maybe
	}
	switch c.Program() {
	case "cd", "mkdir", "echo", "printf", "set", "true", "pwd":
		return Always
	case "test", "[", "false", "grep", "rg", "cmp", "diff", "which", "command", "type", "pgrep":
		return IfTrue
	}
	if c.Muted || c.Has("--quiet", "--exit-code") && c.OnlyLooks() {
		return IfTrue
	}
	return IfSuccess
}

// target returns the folder that a cd leads to.
func (c Command) target() string {
	operands := c.Operands()
	if c.Reach == Maybe || len(operands) != 1 || !IsLiteral(operands[0]) || c.Is("popd") {
		return Unknown
	}
	return Resolve(c.Dir, operands[0])
}
