package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// A branchChange is what the commands of a script do to the current branch, and ask about it.
type branchChange struct {
	// dir is where they ran, or [shell.Unknown] if in several folders.
	dir string
	// switches counts the commands that may leave the branch. After the last, it is name, or
	// unknown if that is "".
	switches int
	name     string
	// asksBefore and asksAfter report a command that shows the branch before the last switch,
	// and after it.
	asksBefore, asksAfter bool
}

// followBranch records the branch that a command reports or switches to. After a switch
// whose end is not shown, the branch is unknown.
func (r *record) followBranch(p *place, index int) {
	change := r.branchChange(p, index)
	if change.switches == 0 && !change.asksAfter {
		return
	}
	name, known := change.result(&r.Steps[index].Script, r.calls[index].printed)
	if !known {
		return
	}
	branch := Item{Seq: r.Passages[r.Steps[index].Call].Seq, Text: name}
	if _, isWorktree := p.worktrees[change.dir]; isWorktree {
		p.worktrees[change.dir] = branch
	}
	switch {
	case change.dir != shell.Unknown && (p.dir.Text == "" || text.Holds(change.dir, p.dir.Text)):
		if name != p.branch.Text || p.branchDir == "" || !isSameTree(p.branchDir, change.dir) {
			p.branchDir = change.dir
		}
		p.branch = branch
	case change.switches > 0 && p.mayShareTree(change.dir):
		p.branch.Text = ""
	}
}

// mayShareTree reports whether a folder may lie in the working tree of the directory.
func (p *place) mayShareTree(dir string) bool {
	_, isOther := p.worktrees[dir]
	return dir == shell.Unknown || text.Holds(p.dir.Text, dir) && !isOther && !isWorktree(dir)
}

func (r *record) branchChange(p *place, index int) (change branchChange) {
	commands, output := r.Steps[index].Script.Commands, r.calls[index].printed
	var dirs []string
	for _, c := range commands[:min(len(commands), mostCommands)] {
		git, isGit := c.Git()
		switch {
		case !isGit && !c.Is("gh"):
			continue
		case isGit && git.Is("worktree", "add"):
			r.addWorktree(p, index, c)
			continue
		case isGit && git.Is("worktree", "remove") && len(git.Operands()) > 1 && !complains(output, "git"):
			p.removed = append(p.removed, r.respell(shell.Resolve(r.folderOf(index, git), git.Operands()[1])))
			continue
		case isGit && asksBranch(git):
			change.asksAfter = true
		case !mayLeaveBranch(c, output):
			continue
		case isGit && complains(output, "git") && r.Facts(index).IsFailure() && len(branchesShown(output)) == 0:
			continue // git refused
		default:
			change.switches++
			change.asksBefore, change.asksAfter, change.name = change.asksBefore || change.asksAfter, false, ""
			if isGit && r.succeeded(index, c) {
				change.name = branchNamed(git)
			}
			r.calls[index].switches = r.calls[index].switches || !git.Is("branch") && !startsHere(git, p.branch.Text)
		}
		dirs = append(dirs, r.folderOf(index, git))
	}
	change.dir = shell.Unknown
	if len(slices.Compact(dirs)) == 1 {
		change.dir = dirs[0]
	}
	return change
}

// result returns the branch after a script with that output, and whether that is news.
func (change branchChange) result(script *shell.Script, output string) (name string, isNews bool) {
	shown := branchesShown(output)
	if len(shown) == 0 && change.switches == 0 {
		return bareBranch(script, output)
	}
	switches := 0
	for _, branch := range shown {
		if branch.isSwitch {
			switches++
		}
	}
	// A quiet switch leaves the last line out of date.
	isCurrent := switches >= change.switches || change.asksAfter && !change.asksBefore && switches == 0
	if len(shown) > 0 && isCurrent {
		return shown[len(shown)-1].name, true
	}
	return change.name, true
}

// bareBranch returns the branch that the first command of a script prints on a
// line of its own.
func bareBranch(script *shell.Script, output string) (string, bool) {
	commands := slices.DeleteFunc(slices.Clone(script.Commands), func(c shell.Command) bool { return c.Is("cd") })
	git, _ := commands[0].Git()
	line := text.FirstLine(output)
	switch {
	case strings.Contains(strings.TrimPrefix(line, "## "), " ") || line == "" || git.Reach == shell.Maybe:
		return "", false
	case git.Is("status"):
		return strings.CutPrefix(line, "## ")
	}
	// On a detached head it prints nothing, and the line would be the next command's.
	return line, git.Has("--show-current") && len(commands) == 1 || git.Is("rev-parse", "HEAD") && git.Has("--abbrev-ref")
}

func asksBranch(git shell.Command) bool {
	return git.Is("status") || git.Is("commit") || git.Is("revert") || git.Is("cherry-pick") || git.Has("--show-current", "--abbrev-ref")
}

// mayLeaveBranch reports whether a command of git or gh may change the current branch, or its name.
func mayLeaveBranch(c shell.Command, output string) bool {
	git, isGit := c.Git()
	switch {
	case !isGit:
		return c.Is("gh", "pr", "checkout") || c.Is("gh", "pr", "merge") && c.Has("-d", "--delete-branch")
	case git.Is("branch"):
		return git.Has("-m", "-M", "--move")
	case git.Is("rebase"):
		return len(git.Operands("--onto", "-x", "--exec", "-X")) > 1
	}
	return switchesBranch(git, output) || git.Is("bisect") && !git.Is("bisect", "log") || git.Is("stash", "branch")
}

// switchesBranch reports whether a checkout or a switch leaves the branch, and does not only
// restore files.
func switchesBranch(git shell.Command, output string) bool {
	if !git.Is("checkout") {
		return git.Is("switch")
	}
	operands := git.Operands()
	switch {
	case git.Has("-", "-b", "-B", "--orphan", "--detach"):
		return true
	case git.Has("--", "--ours", "--theirs", "-p") || len(operands) != 1:
		return false
	}
	restored := strings.Contains(output, " from the index")
	return !restored && !looksLikePath(operands[0]) || strings.Contains(output, " branch '"+operands[0]+"'")
}

// looksLikePath reports whether an operand of git cannot well be the name of a branch.
func looksLikePath(operand string) bool {
	return strings.HasPrefix(operand, ".") || strings.HasSuffix(operand, "/") || strings.Contains(operand, "*") || text.IsFile(operand)
}

// branchNamed returns the branch that a command surely ends on if it succeeds, or "".
func branchNamed(git shell.Command) string {
	name := git.Value("-b", "-B", "-c", "-C", "--create", "--orphan")
	if operands := git.Operands(); len(operands) == 1 && !git.Has("-d", "--detach", "-t", "--track") {
		// A checkout also takes a tag or a commit.
		if git.Is("switch") || slices.Contains([]string{"main", "master", "develop", "dev", "trunk"}, operands[0]) {
			name = cmp.Or(name, operands[0])
		}
	}
	if !git.Is("checkout") && !git.Is("switch") || !shell.IsLiteral(name) {
		return ""
	}
	return name
}

// startsHere reports whether a command makes a branch at the current commit, so that no file changes.
func startsHere(git shell.Command, current string) bool {
	from := git.Operands()[min(1, len(git.Operands())):]
	isHere := len(from) == 0 || len(from) == 1 && (from[0] == "HEAD" || from[0] == current)
	return git.Has("-b", "-B", "-c", "-C") && len(git.Operands()) > 0 && isHere
}

// addWorktree notes the folder and the branch of a new working tree.
func (r *record) addWorktree(p *place, index int, c shell.Command) {
	git, _ := c.Git()
	operands, output := git.Operands("-b", "-B"), r.calls[index].printed
	if len(operands) < 2 || !shell.IsLiteral(operands[1]) || complains(output, "git") {
		return
	}
	name := git.Value("-b", "-B")
	if len(operands) > 2 && strings.Contains(output, "(checking out '"+operands[2]+"')") {
		name = operands[2]
	} else if !shell.IsLiteral(name) || !r.succeeded(index, c) && !strings.Contains(output, "(new branch '"+name+"')") {
		name = ""
	}
	dir := r.respell(shell.Resolve(r.folderOf(index, git), operands[1]))
	if dir != shell.Unknown {
		p.removed = slices.DeleteFunc(p.removed, func(removed string) bool { return removed == dir })
		p.worktrees[dir] = Item{Seq: r.Passages[r.Steps[index].Call].Seq, Text: name}
	}
}
