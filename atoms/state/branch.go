package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// followBranch records the branch that a command reports or switches to. After a switch
// whose end is not shown, the branch is unknown.
func (r *record) followBranch(p *place, index int) {
	step := &r.Steps[index]
	output := r.output(step)
	branch, dirs, known := "", map[string]bool{}, false
	reports := false
	for _, c := range step.Script.Commands {
		git, isGit := c.Git()
		if !isGit && !c.Is("gh", "pr", "checkout") && !c.Is("gh", "pr", "merge") {
			continue
		}
		dirs[resolve(step.Dir, git.Dir)] = true
		reports = reports || !isGit || slices.Contains([]string{"status", "commit", "checkout", "switch"}, git.Program())
		switch created := git.Value("-b", "-B", "-c", "-C"); {
		case (git.Is("checkout") || git.Is("switch")) && shell.IsLiteral(created) && r.succeeded(index, c):
			branch, known = created, true
		case switchesBranch(git) && !r.Facts(index).IsFailure(), !isGit && (c.Is("gh", "pr", "checkout") || c.Has("-d", "--delete-branch")):
			branch, known, r.calls[index].switches = "", true, true
		case git.Is("branch") && git.Has("-m", "-M"):
			branch, known = "", true
		case git.Is("branch") && git.Has("--show-current") && len(step.Script.Commands) == 1 && !strings.ContainsAny(output, " \n"):
			branch, known = output, true
		}
	}
	if reports {
		if shown, found := branchShown(output); found {
			branch, known = shown, true
		}
	}
	if !known {
		return
	}
	if len(dirs) > 1 || dirs[shell.Unknown] { // it could be any of them
		return
	}
	for dir := range dirs {
		if p.dir.Text == "" || text.Holds(dir, p.dir.Text) { // another working tree has its own branch
			p.branch, p.branchDir = Item{Seq: r.Passages[step.Call].Seq, Text: branch}, dir
		}
	}
}

// switchesBranch reports whether a git command may leave the branch, and not only restore files.
func switchesBranch(git shell.Command) bool {
	operands := git.Operands()
	namesFiles := git.Has("--", "--ours", "--theirs") || len(operands) != 1 || operands[0] == "." || text.IsFile(operands[0])
	return git.Is("switch") || git.Is("checkout") && (!namesFiles || git.Has("-", "-b", "-B"))
}

// branchShown returns the last branch that git's output names as the current one. It is
// empty for a detached head.
func branchShown(output string) (branch string, found bool) {
	const reach = 8 << 10
	for line := range strings.Lines(text.Head(output, reach)) {
		line = strings.TrimRight(line, "\n")
		for _, opening := range []string{"On branch ", "Switched to branch ", "Switched to a new branch ", "Already on "} {
			if name, ok := strings.CutPrefix(line, opening); ok && !strings.Contains(name, " ") {
				branch, found = strings.Trim(name, "'"), true
			}
		}
		if name, ok := strings.CutPrefix(line, "## "); ok && strings.Contains(name, "...") && strings.Contains(name, "/") {
			branch, _, _ = strings.Cut(name, "...")
			found = true
		}
		if name, ok := committedOn(line); ok {
			branch, found = name, true
		}
		if text.HasAnyPrefix(line, "HEAD detached ", "Note: switching to ", "## HEAD (no branch)") {
			branch, found = "", true
		}
	}
	return branch, found
}

// committedOn returns the branch in git's line "[branch 1a2b3c4] subject", and whether line
// is one. It is empty for a detached head.
func committedOn(line string) (branch string, ok bool) {
	const shortestHash = 7
	inside, _, closed := strings.Cut(line, "] ")
	words := strings.Fields(strings.TrimPrefix(inside, "["))
	if !closed || !strings.HasPrefix(line, "[") || len(words) < 2 || len(words) > 3 {
		return "", false
	}
	hash := words[len(words)-1]
	if words[0] != "detached" {
		branch = words[0]
	}
	return branch, len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == ""
}
