package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// succeeded reports whether there is evidence that one command of a step's script ran and
// did its work: the script reached it, and neither its status nor its output objects.
func (r *record) succeeded(index int, c shell.Command) bool {
	call, facts := &r.calls[index], r.Facts(index)
	if facts.Outcome != Returned && facts.Outcome != Exited || c.Reach == shell.Maybe && !call.tookBranchOf(c) || c.Detached {
		return false
	}
	const longestRead = 1 << 10 // bytes of output, for each command of a long script
	if len(r.Steps[index].Script.Commands) > mostCommands && len(call.printed) > longestRead {
		return false
	}
	if complains(call.printed, c.Program()) || c.Dir != "" && complains(call.printed, "cd") {
		return false
	}
	switch {
	case call.exitedZero:
		return true
	case refuses(call.printed):
		return false
	case facts.IsFailure():
		return c.Reach == shell.Always && (!c.Decisive || failedLater(r.Steps[index].Script, c))
	case c.Reach == shell.IfTrue, c.Reach == shell.IfSuccess && (call.driver != "" || ShowsFailure(call.printed)):
		return false
	}
	// With no status, the words of a host that did not run it are all that could show.
	if call.isSilent {
		return call.printed == "" || confirms(call.printed)
	}
	return !reportsError(call.printed)
}

// tookBranchOf reports whether an output is whole, and lacks what the script prints where it passes over c.
func (call *callRecord) tookBranchOf(c shell.Command) bool {
	const longestWhole = 1 << 10 // bytes
	return c.Unless != "" && call.driver == "" && len(call.printed) < longestWhole && !strings.Contains(call.printed, c.Unless)
}

// failedLater reports whether the failure of a script in which c does not complain lies with
// its last command. A utility such as grep fails without a word, and so might c.
func failedLater(script shell.Script, c shell.Command) bool {
	last := script.Commands[len(script.Commands)-1]
	isOther := last.Program() != c.Program() || c.Is("git") && !slices.Equal(last.Words, c.Words)
	return isOther && !c.Muted && !last.HandlesText()
}

var shellComplaints = []string{
	"permission denied", "no such file or directory", "read-only file system", "no space left", "not permitted",
	"is a directory", "syntax error", "parse error", "cannot overwrite", "cannot create", "file exists", "no matches found",
}

// complains reports whether an output holds an error from a program, or from the shell
// on its behalf.
func complains(output, program string) bool {
	const reach = 4 << 10 // bytes at each end
	for _, end := range text.Ends(output, text.Range{End: len(output)}, reach, reach) {
		for line := range strings.Lines(end.Of(output)) {
			if isComplaint(line, program) {
				return true
			}
		}
	}
	return false
}

func isComplaint(line, program string) bool {
	speaker, rest, found := strings.Cut(line, ":")
	name := strings.TrimPrefix(speaker[strings.LastIndexByte(speaker, '/')+1:], "-")
	isShell := name == "sh" || name == "bash" || name == "zsh" || name == "dash" || name == "(eval)"
	switch {
	case !found:
		return false
	case program == "cd":
		return speaker == "cd" || isShell && text.ContainsAny(rest, " cd: ", "cd:")
	case program == "git":
		return speaker == "fatal" || speaker == "error"
	case speaker == program, speaker == "sudo", name == program && text.IsAbsolute(speaker):
		return true
	}
	return isShell && (text.ContainsAny(strings.ToLower(rest), shellComplaints...) || strings.Contains(rest, " "+program+": "))
}

// gatherOutputs notes all that each command printed, for use as evidence.
func (r *record) gatherOutputs() {
	for i := range r.Steps {
		if call := &r.calls[i]; r.Steps[i].Action == Run {
			if !call.isEncoded {
				call.printed = r.output(&r.Steps[i])
			}
			if len(call.earlier) > 0 {
				call.printed = strings.Join(append(call.earlier, call.printed), "\n")
			}
		}
	}
}
