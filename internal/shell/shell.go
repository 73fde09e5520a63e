// Package shell reads a shell script as the simple commands that it runs, and says how
// sure it is that each of them ran. It runs nothing, and expands no variable.
package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// A Script is the commands of a command line, in order.
type Script struct {
	Commands []Command
	// Dir is the folder that the script's own shell ends in, as in [Command].
	Dir string
}

// Unknown is the folder after a cd whose target the script does not spell out.
const Unknown = "?"

// Reach says when a command runs.
type Reach uint8

// The reaches, from the surest.
const (
	Always    Reach = iota
	IfSuccess       // it ran if the script ended with status 0; otherwise something would complain
	IfTrue          // the same, but it follows a test, which fails without a word
	Maybe           // it lies in a branch or a loop
)

// Parse reads a script. One that is not valid Bash, or is longer than 256 KiB, has no commands.
func Parse(source string) Script {
	var w walker
	dir := w.script(source, scope{decisive: true})
	return Script{w.commands, dir}
}

// All reports whether s was understood, and each of its commands passes a test.
func (s Script) All(passes func(Command) bool) bool {
	return len(s.Commands) > 0 && !slices.ContainsFunc(s.Commands, func(c Command) bool { return !passes(c) })
}

// OnlyLooks reports whether s was understood, and only shows things.
func (s Script) OnlyLooks() bool { return s.All(Command.OnlyLooks) }

// IsSilent reports whether s was understood, and prints nothing when all goes well.
func (s Script) IsSilent() bool { return s.All(Command.IsSilent) }

// Runs reports whether some command of s [Command.Is] program with the operands.
func (s Script) Runs(program string, operands ...string) bool {
	return slices.ContainsFunc(s.Commands, func(c Command) bool { return c.Is(program, operands...) })
}

// Resolve returns a path as seen from outside dir, or [Unknown].
func Resolve(dir, file string) string {
	const longest = 4096 // bytes, as in Linux
	if file == Unknown || dir == Unknown && !text.IsAbsolute(file) || len(dir)+len(file) > longest {
		return Unknown
	}
	return text.Within(dir, file)
}

// InnerScript returns the script of a command such as "bash -lc SCRIPT".
func InnerScript(words []string) (script string, wraps bool) {
	if len(words) != 3 || !strings.HasPrefix(words[1], "-") || !strings.HasSuffix(words[1], "c") {
		return "", false
	}
	return words[2], slices.Contains([]string{"sh", "bash", "zsh", "dash"}, path.Base(words[0]))
}

// IsLiteral reports whether a word names one thing, with no variable or pattern in it.
// A name that opens with a bracket, as in "app/[id]/page.tsx", is taken to be meant so.
func IsLiteral(word string) bool {
	return word != "" && !strings.ContainsAny(word, "$*?{}\n") && strings.Count(word, "[") == strings.Count(word, "/[")
}
