package state

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// A gitRun is one git command of a step.
type gitRun struct {
	// Command has the subcommand as its program.
	shell.Command
	r    *record
	tree *workTree
	step int
	// whole is the command as the script has it.
	whole shell.Command
	// dir is where it ran, or [shell.Unknown].
	dir string
	// output is that of the whole script.
	output string
}

// applyGit records what one command does to version control. Where it may have committed
// or pushed without showing so, the claims that nothing did are withdrawn.
func (r *record) applyGit(tree *workTree, index int, c shell.Command) {
	git, isGit := c.Git()
	if !isGit {
		if mayCommit(c) {
			tree.doubt("")
		} else if c.Is("gh", "pr", "create") || c.Is("gh", "repo") {
			tree.doubtPushes()
		}
		return
	}
	g := gitRun{git, r, tree, index, c, r.folderOf(index, git), r.calls[index].printed}
	tree.usesGit = tree.usesGit || !strings.Contains(text.Head(g.output, 200), "not a git repository")
	if g.Has("--dry-run", "--help") || g.Has("-n") && !g.Is("commit") {
		return
	}
	if len(tree.reported) > 0 && !c.OnlyLooks() && !slices.Contains(leavesFiles, g.Program()) {
		tree.reported = nil
	}
	switch g.Program() {
	case "add", "stage":
		g.add()
	case "commit":
		g.commit()
	case "revert", "cherry-pick", "merge", "rebase", "am":
		g.replay()
	case "push":
		g.push()
	case "status":
		g.status()
		g.noteReported()
	case "checkout", "restore", "switch":
		g.restore()
	case "reset":
		g.reset()
	case "stash":
		g.stash()
	case "clean":
		g.clean()
	case "init", "clone":
		tree.hasTrial = tree.hasTrial || g.dir == shell.Unknown || strings.Contains(r.Passages[r.Steps[index].Call].Text, "mktemp")
	case "worktree":
		if operands := g.Operands(); len(operands) > 1 && operands[0] == "remove" {
			tree.doubtFiles(g.folder(operands[1]))
		}
	default:
		if !c.OnlyLooks() && !slices.Contains(savesNothing, g.Program()) { // an alias may do anything
			tree.doubt(g.repository())
		}
	}
}

// savesNothing lists the other subcommands that are known not to commit edits or to push.
var savesNothing = strings.Fields("rm mv branch tag remote config pull apply submodule bisect gc archive format-patch")

// leavesFiles lists the subcommands that do more than look, but change no file of the working tree.
var leavesFiles = strings.Fields("add stage push branch tag remote config")

func (g gitRun) seq() int { return g.r.Passages[g.r.Steps[g.step].Call].Seq }

func (g gitRun) succeeded() bool { return g.r.succeeded(g.step, g.whole) }

// folder returns a path, given from where g ran, as a path from the root. It is "" for a
// folder that holds the root in its own working tree.
func (g gitRun) folder(name string) string {
	full := g.r.respell(shell.Resolve(g.dir, name))
	if below, holdsRoot := text.Relative(full, g.r.Root); holdsRoot && !isWorktree(below) {
		return ""
	}
	return g.r.inRoot("", full)
}

// repository returns the folder of g if that is plainly not the project's own working tree, or "".
func (g gitRun) repository() string {
	if folder := g.folder("."); IsScratch(folder) || isWorktree(folder) {
		return folder
	}
	return ""
}

// filesAt returns the unsaved files that the paths name, hold or match.
func (g gitRun) filesAt(paths ...string) []*file {
	var folders []string
	for _, name := range paths[:min(len(paths), mostFollowed)] {
		folders = append(folders, g.folder(name))
	}
	var files []*file
	for _, f := range g.tree.unsaved() {
		if slices.ContainsFunc(folders, f.liesAt) {
			files = append(files, f)
		}
	}
	return files
}

// liesAt reports whether a path from the root, or a pattern, takes in f. The root does not
// take in the working trees that are kept below it.
func (f *file) liesAt(place string) bool {
	switch {
	case place == "":
		return !text.IsAbsolute(f.Text) && !isWorktree(f.Text)
	case strings.Contains(place, "*"):
		matches, _ := path.Match(place, f.Text)
		return matches
	}
	return text.Holds(place, f.Text)
}

// isWorktree reports whether a path lies where agents keep further working trees.
func isWorktree(file string) bool {
	return strings.HasPrefix(file, "worktrees/") || text.ContainsAny(file, ".worktrees/", ".claude/worktrees/")
}

// names returns a test for whether one of the paths is a file's own.
func (g gitRun) names(paths []string) func(*file) bool {
	own := map[string]bool{}
	for _, name := range paths {
		own[g.folder(name)] = true
	}
	return func(f *file) bool { return own[f.Text] }
}

// settle moves the files that are at one stage to another.
func settle(files []*file, from, to Saved) {
	for _, f := range files {
		if f.Facts.Saved == from {
			f.Facts.Saved = to
		}
	}
}
