package transcript

import "strings"

// KeepsFolder reports whether a cd in one call of a tool holds for the next. That is so
// for these tools of Claude Code and OpenHands; most hosts start each command afresh.
func KeepsFolder(tool string) bool {
	return tool == "Bash" || tool == "PowerShell" || tool == "execute_bash"
}

// ReadMove returns where a tool's result says that the session now works, and whether the
// tool is one that moves it, as Claude Code's for working trees do.
func ReadMove(tool, result string) (to Place, moves bool) {
	switch tool {
	case "EnterWorktree":
		_, rest, _ := strings.Cut(result, " worktree at ")
		rest, _, _ = strings.Cut(rest, ". The session is now")
		to.Dir, to.Branch, _ = strings.Cut(rest, " on branch ")
		return to, true
	case "ExitWorktree":
		_, rest, _ := strings.Cut(result, "Session is now back in ")
		rest, _, _ = strings.Cut(rest, ". ")
		return Place{Dir: strings.TrimSuffix(strings.TrimSpace(rest), ".")}, true
	}
	return Place{}, false
}
