package state

import (
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// succeeded reports whether there is evidence that one command of a step's script ran and
// did its work: the script reached it, and neither its status nor its output objects.
func (r *record) succeeded(index int, c shell.Command) bool {
	step, facts := &r.Steps[index], r.Facts(index)
	if facts.Outcome != Returned && facts.Outcome != Exited && facts.Outcome != Failed || c.Reach == shell.Maybe {
		return false
	}
	output := r.output(step)
	if complains(output, c.Program()) || c.Dir != "" && complains(output, "cd") {
		return false
	}
	if c.Reach == shell.IfSuccess && r.calls[index].statusHidden {
		return false
	}
	if !facts.IsFailure() {
		return true
	}
	// Without an exit status the shell may not have started. With one, the failure must
	// lie with a later command, and one that can fail without a word.
	commands := step.Script.Commands
	last := commands[len(commands)-1]
	return facts.Outcome == Exited && c.Reach == shell.Always && (!c.Decisive || !last.HandlesText() && last.Program() != c.Program())
}

var shellComplaints = []string{
	"permission denied", "no such file or directory", "read-only file system", "no space left", "not permitted",
	"is a directory", "syntax error", "parse error", "cannot overwrite", "file exists",
}

// complains reports whether an output holds an error from a program, or from the shell
// on its behalf.
func complains(output, program string) bool {
	const reach = 4 << 10 // bytes at each end
	for _, end := range text.Ends(output, text.Range{End: len(output)}, reach, reach) {
		for line := range strings.Lines(end.Of(output)) {
			switch speaker, _, _ := strings.Cut(line, ":"); {
			case program == "cd":
				if speaker == "cd" || text.ContainsAny(line, ": cd: ", ":cd:") {
					return true
				}
			case program == "git":
				if speaker == "fatal" || speaker == "error" {
					return true
				}
			case speaker == program || strings.HasSuffix(speaker, "/"+program) && text.IsAbsolute(speaker):
				return true
			case isShell(speaker) && text.ContainsAny(strings.ToLower(line), shellComplaints...):
				return true
			}
		}
	}
	return false
}

func isShell(speaker string) bool {
	name := strings.TrimPrefix(speaker[strings.LastIndexByte(speaker, '/')+1:], "-")
	return name == "sh" || name == "bash" || name == "zsh" || name == "dash" || name == "(eval)"
}
