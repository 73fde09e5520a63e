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
	// Env holds the variables that are set for it alone, as "NAME=value".
	Env []string
	// Outputs are the files that its standard output is redirected to.
	Outputs []string
	// Dir is the folder that it runs in: absolute, relative to where the script starts,
	// empty for that folder itself, or [Unknown].
	Dir   string
	Reach Reach
	// Unless is what the script prints in place of running it, as in "test && echo Unless || command", or "".
	Unless string
	// Decisive reports that the script fails if the command does.
	Decisive bool
	// Piped reports that it reads another command's output.
	Piped bool
	// Detached reports that the script does not wait for it.
	Detached bool
	// Muted reports that its errors go to a file, or nowhere.
	Muted bool
	// Limited reports that it runs under the timeout command.
	Limited bool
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
	if len(operands) == 0 {
		return true
	}
	own := c.Operands()
	return len(own) >= len(operands) && slices.Equal(own[:len(operands)], operands)
}

// Operands returns the arguments that are not flags. Every word after "--" is one. The
// word after one of the valued flags is not, also where that flag ends a group, as in "-am".
func (c Command) Operands(valued ...string) []string {
	var operands []string
	for i := 1; i < len(c.Words); i++ {
		switch word := c.Words[i]; {
		case word == "--":
			return append(operands, c.Words[i+1:]...)
		case !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
		case slices.Contains(valued, word), isGroup(word) && slices.Contains(valued, "-"+word[len(word)-1:]):
			i++
		}
	}
	return operands
}

// Has reports whether c has one of the flags. A short one, such as "-a", is also found
// in a group, such as "-am".
func (c Command) Has(flags ...string) bool {
	for _, word := range c.Words {
		if !strings.HasPrefix(word, "-") {
			continue
		}
		name, _, _ := strings.Cut(word, "=")
		for _, flag := range flags {
			if name == flag || len(flag) == 2 && flag != "--" && isGroup(word) && strings.Contains(name, flag[1:]) {
				return true
			}
		}
	}
	return false
}

// isGroup reports whether a word may be several short flags.
func isGroup(word string) bool {
	return len(word) > 1 && word[0] == '-' && word[1] != '-' && !strings.Contains(word, " ")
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
		case flag == "-C", flag == "--git-dir", flag == "--work-tree":
			c.Dir = Unknown
		case strings.HasPrefix(flag, "--git-dir="), strings.HasPrefix(flag, "--work-tree="):
			c.Dir = Unknown
			continue
		case flag != "-c":
			continue
		}
		c.Words = c.Words[1:]
	}
	return c, len(c.Words) > 0
}
