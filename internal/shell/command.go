package shell

import (
	"path"
	"slices"
	"strings"
)

// A Command is one simple command.
type Command struct {
	// Words are the program and its arguments, without quotes. A part that the shell
	// would expand is "$".
	Words []string
	// Outputs are the files that its output is redirected to.
	Outputs []string
	// Dir is the folder that it runs in: absolute, relative to where the script starts,
	// empty for that folder itself, or [Unknown].
	Dir   string
	Reach Reach
	// Decisive reports that the script fails if the command does.
	Decisive bool
	// Piped reports that it reads another command's output.
	Piped bool
}

// Program returns the name of the program, without its folder.
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return path.Base(c.Words[0])
}

// Is reports whether c runs program, with the given operands first.
func (c Command) Is(program string, operands ...string) bool {
	if c.Program() != program {
		return false
	}
	own := c.Operands()
	return len(own) >= len(operands) && slices.Equal(own[:len(operands)], operands)
}

// Operands returns the arguments that are not flags. Every word after "--" is one.
func (c Command) Operands() []string {
	var operands []string
	for i := 1; i < len(c.Words); i++ {
		if c.Words[i] == "--" {
			return append(operands, c.Words[i+1:]...)
		}
		if !strings.HasPrefix(c.Words[i], "-") {
			operands = append(operands, c.Words[i])
		}
	}
	return operands
}

// Has reports whether c has one of the flags. A short one, such as "-a", is also found
// in a group, such as "-am".
func (c Command) Has(flags ...string) bool {
	return slices.ContainsFunc(c.Words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		isGroup := len(word) > 1 && word[0] == '-' && word[1] != '-' && !strings.Contains(word, " ")
		return slices.ContainsFunc(flags, func(flag string) bool {
			return name == flag || isGroup && len(flag) == 2 && strings.Contains(name, flag[1:])
		})
	})
}

// Value returns the value that follows one of the flags, or "".
func (c Command) Value(flags ...string) string {
	for i, word := range c.Words {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(flags, name):
		case joined:
			return value
		case i+1 < len(c.Words):
			return c.Words[i+1]
		}
	}
	return ""
}

// Git returns a git command as if its subcommand were the program, in the folder that
// -C names, and whether c is one.
func (c Command) Git() (Command, bool) {
	if c.Program() != "git" {
		return c, false
	}
	c.Words = c.Words[1:]
	for len(c.Words) > 1 && strings.HasPrefix(c.Words[0], "-") {
		flag := c.Words[0]
		c.Words = c.Words[1:]
		switch {
		case flag == "-C" && IsLiteral(c.Words[0]):
			c.Dir = Resolve(c.Dir, c.Words[0])
		case flag == "-C":
			c.Dir = Unknown
		case flag != "-c":
			continue
		}
		c.Words = c.Words[1:]
	}
	return c, len(c.Words) > 0
}

// mayFail reports whether c fails often enough to doubt that "c && next" reached next.
func (c Command) mayFail() bool {
	return !slices.Contains([]string{"cd", "mkdir", "echo", "printf", "export", "set", "true", "pwd"}, c.Program())
}

// OnlyLooks reports whether c shows or filters text, and changes nothing.
func (c Command) OnlyLooks() bool {
	if git, isGit := c.Git(); isGit {
		return slices.Contains([]string{
			"status", "diff", "log", "show", "grep", "rev-parse", "rev-list", "ls-files", "fetch", "blame", "remote", "branch", "merge-base",
		}, git.Program())
	}
	return c.HandlesText() && len(c.Effects()) == 0
}

// HandlesText reports whether c is a utility that shows, filters or writes text.
func (c Command) HandlesText() bool {
	switch c.Program() {
	case "", "cat", "sed", "nl", "head", "tail", "less", "grep", "rg", "ls", "find", "fd", "tree", "wc", "echo", "printf", "tee", "tr",
		"cd", "pwd", "awk", "sort", "uniq", "cut", "jq", "which", "[", "true", "sleep", "diff", "date", "stat", "set", "export":
		return true
	}
	return c.Words[0] == "test"
}

// OnlyLooks reports whether s was understood, and only shows things.
func (s Script) OnlyLooks() bool {
	return len(s.Commands) > 0 && !slices.ContainsFunc(s.Commands, func(c Command) bool { return !c.OnlyLooks() })
}

// Runs reports whether some command of s [Command.Is] program with the operands.
func (s Script) Runs(program string, operands ...string) bool {
	return slices.ContainsFunc(s.Commands, func(c Command) bool { return c.Is(program, operands...) })
}
