package state

import (
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

type commit struct {
	Item
	// branch and dir say where it was made; each may be unknown.
	branch, dir string
	order       int
}

// applyGit records what one command does to version control. Where it may have committed
// or pushed without showing so, the claims that nothing did are withdrawn.
func (r *record) applyGit(tree *workTree, index int, c shell.Command) {
	git, isGit := c.Git()
	if !isGit {
		if mayCommit(c) {
			tree.doubt("")
		} else if c.Is("gh", "pr", "create") {
			tree.doubtPushes()
		}
		return
	}
	step := &r.Steps[index]
	output := r.output(step)
	tree.usesGit = tree.usesGit || !strings.Contains(text.Head(output, 200), "not a git repository")
	dir := resolve(step.Dir, git.Dir)
	if git.Has("--dry-run") {
		return
	}
	named := func() []*file { return r.filesNamed(tree, dir, git.Operands()) }
	switch git.Program() {
	case "add":
		if r.succeeded(index, c) || c.Reach != shell.Maybe && len(commitLines(output)) > 0 {
			r.stage(tree, dir, git)
		}
	case "commit":
		r.commit(tree, index, c, dir)
	case "push":
		tree.push(r.inRoot(dir, ""), output)
	case "status":
		if strings.Contains(output, "working tree clean") {
			tree.doubtFiles(r.inRoot(dir, ""))
		}
	case "checkout", "restore":
		if git.Is("restore") && git.Has("--staged", "-S") && !git.Has("--worktree", "-W") {
			settle(named(), Staged, Uncommitted)
		} else if r.succeeded(index, c) && !git.Has("-b", "-B", "-p") {
			revert(named(), r.Passages[step.Call].Seq, Uncommitted)
		}
	case "reset":
		r.reset(tree, index, c, dir)
	case "stash":
		r.stash(tree, index, c, dir)
	case "clean":
		tree.doubtFiles("")
	case "merge", "rebase", "cherry-pick", "am", "revert":
		if git.Has("--continue") {
			tree.doubtFiles("")
		}
	}
}

// applyUnread records the commit and the push of a script that could not be parsed.
func (r *record) applyUnread(tree *workTree, index int) {
	step := &r.Steps[index]
	script := r.Passages[step.Call].Text
	if !strings.Contains(script, "git ") {
		return
	}
	if strings.Contains(script, " commit") {
		r.commit(tree, index, shell.Command{Words: []string{"git", "commit"}}, step.Dir)
	}
	if strings.Contains(script, " push") {
		tree.push(r.inRoot(step.Dir, ""), r.output(step))
	}
	tree.doubtFiles("")
}

// mayCommit reports whether a program other than git commits or pushes, by its name.
func mayCommit(c shell.Command) bool {
	if c.HandlesText() || c.Is("gh") || c.Is("pre-commit") {
		return false
	}
	words := append([]string{c.Program()}, c.Operands()...)
	return slices.Contains([]string{"jj", "gt", "hg", "svn", "but", "cz"}, c.Program()) || slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
		return !strings.Contains(word, " ") && text.ContainsAny(word, "commit", "push", "release", "ship") && !strings.Contains(word, "pre-")
	})
}

// doubt withdraws the claims that nothing was committed or pushed.
func (t *workTree) doubt(folder string) {
	t.doubtFiles(folder)
	t.doubtPushes()
}

func (t *workTree) doubtFiles(folder string) {
	for _, f := range t.files {
		if (f.Facts.Saved == Uncommitted || f.Facts.Saved == Staged) && (folder == "" || text.Holds(folder, f.Text)) {
			f.Facts.Saved = 0
		}
	}
}

func (t *workTree) doubtPushes() {
	for _, c := range t.commits {
		if c.Facts.Saved == Unpushed {
			c.Facts.Saved = 0
		}
	}
}

// filesNamed returns the changed files that the paths name or hold.
func (r *record) filesNamed(tree *workTree, dir string, paths []string) []*file {
	var files []*file
	for _, path := range paths {
		if full := shell.Resolve(dir, path); shell.IsLiteral(path) && full != shell.Unknown {
			files = append(files, tree.below(r.inRoot("", full))...)
		}
	}
	return files
}

// settle moves the files that are at one stage to another.
func settle(files []*file, from, to Saved) {
	for _, f := range files {
		if f.Facts.Saved == from {
			f.Facts.Saved = to
		}
	}
}

// revert records that git discarded the changes at the given stages. It leaves new files alone.
func revert(files []*file, seq int, stages ...Saved) {
	for _, f := range files {
		if slices.Contains(stages, f.Facts.Saved) && f.Facts.Fate != Created {
			f.Seq, f.Facts = seq, Facts{Fate: Reverted}
		}
	}
}

func (r *record) stage(tree *workTree, dir string, add shell.Command) {
	paths := add.Operands()
	if add.Has("-p", "-n", "-N") {
		return
	}
	if len(paths) == 0 && add.Has("-A", "--all", "-u") {
		paths = []string{"."}
	}
	for _, f := range r.filesNamed(tree, dir, paths) {
		isPending := f.commit == nil && f.Facts.Saved != Stashed && f.Facts.Fate != Reverted && f.Facts.Attempt == Returned
		if isPending && (f.Facts.Fate != Created || !add.Has("-u")) {
			f.named = slices.ContainsFunc(paths, func(path string) bool { return r.inRoot(dir, path) == f.Text })
			if f.named || f.Facts.Saved == Uncommitted && f.Facts.Fate != Deleted {
				f.Facts.Saved = Staged
			}
			f.swept = f.Facts.Saved == 0 && f.Facts.Fate != Deleted
		}
	}
}

// commitLines returns the lines in which git reports a commit.
func commitLines(output string) []string {
	var lines []string
	for line := range strings.Lines(output) {
		if _, ok := committedOn(line); ok {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// commit records a commit that git's own line confirms, with the files that it took.
func (r *record) commit(tree *workTree, index int, c shell.Command, dir string) {
	step := &r.Steps[index]
	output := r.output(step)
	git, _ := c.Git()
	lines := slices.DeleteFunc(commitLines(output), func(line string) bool {
		return slices.ContainsFunc(tree.commits, func(known *commit) bool { return strings.HasPrefix(line, known.Text) })
	})
	if len(lines) == 0 {
		isLast := c.Decisive && step.Script.Commands[len(step.Script.Commands)-1].Is("git", "commit")
		isEmpty := text.ContainsAny(output, "nothing to commit", "no changes added to commit", "nothing added to commit")
		if !isEmpty && (!isLast || !r.Facts(index).IsFailure()) {
			tree.doubtFiles("")
		}
		return
	}
	const longestLine = 160
	made := &commit{dir: r.inRoot(dir, ""), order: r.Passages[step.Call].Order + 1}
	made.Item = Item{Seq: r.Passages[step.Result].Seq, Speaker: Commit, Text: text.Whole(lines[0]).Clip(lines[0], longestLine).Of(lines[0]), Facts: Facts{Saved: Unpushed}}
	made.branch, _ = committedOn(lines[0])
	if last := len(tree.commits) - 1; git.Has("--amend") && last >= 0 && tree.commits[last].branch == made.branch {
		*tree.commits[last] = *made
		made = tree.commits[last]
	} else {
		tree.commits = append(tree.commits, made)
	}
	taken := slices.DeleteFunc(r.filesNamed(tree, dir, []string{"."}), func(f *file) bool {
		isSwept := git.Has("-a", "--all") && f.Facts.Saved == Uncommitted && f.Facts.Fate == 0
		return f.Facts.Saved != Staged && !isSwept
	})
	// A sweep passes over ignored files, so it counts only if git took as many as that.
	tookAll := filesChanged(output, lines[0]) >= len(taken)
	tree.doubtFiles(made.dir)
	for _, f := range tree.files {
		if f.swept && tookAll || slices.Contains(taken, f) && (f.named || tookAll) {
			f.commit, f.swept, f.Facts.Saved = made, false, Committed
		}
	}
}

// filesChanged returns the number of files that git gives below a commit's line, or 0.
func filesChanged(output, commitLine string) int {
	_, after, _ := strings.Cut(output, commitLine)
	n, _ := strconv.Atoi(countOf(text.Head(after, 300), " file"))
	return n
}

// push marks the commits of each branch that git says it updated.
func (t *workTree) push(dir, output string) {
	pushed := false
	for line := range strings.Lines(output) {
		before, _, isUpdate := strings.Cut(line, " -> ")
		words := strings.Fields(before)
		if !isUpdate || len(words) < 2 || !strings.Contains(before, "..") && !strings.Contains(before, "[new branch]") {
			continue
		}
		branch := words[len(words)-1]
		if len(t.commits) > 0 && branch == "HEAD" {
			branch = t.commits[len(t.commits)-1].branch
		}
		if strings.Contains(line, "-> origin/") || strings.Contains(line, "-> upstream/") { // a fetch
			continue
		}
		pushed = true
		for _, c := range t.commits {
			if c.branch == branch && (c.dir == "" || dir == "" || text.Holds(c.dir, dir) || text.Holds(dir, c.dir)) {
				c.Facts.Saved = Pushed
			}
		}
	}
	if pushed || !text.ContainsAny(output, "[rejected]", "[remote rejected]", "failed to push") {
		t.doubtPushes()
	}
}

// reset records a git reset. One that names a commit may undo commits, so what was said
// of the last is withdrawn.
func (r *record) reset(tree *workTree, index int, c shell.Command, dir string) {
	git, _ := c.Git()
	files := r.filesNamed(tree, dir, []string{"."})
	if git.Has("--hard") && r.succeeded(index, c) {
		revert(files, r.Passages[r.Steps[index].Call].Seq, Uncommitted, Staged)
	}
	settle(files, Staged, Uncommitted)
	operands := git.Operands()
	last := len(tree.commits) - 1
	if len(operands) != 1 || operands[0] == "HEAD" || text.IsFile(operands[0]) || last < 0 || tree.commits[last].Facts.Saved == Pushed {
		return
	}
	for _, f := range tree.files {
		if f.Facts.Saved == Committed && f.commit != nil && f.commit.Facts.Saved != Pushed {
			f.commit, f.Facts.Saved = nil, 0
		}
	}
	tree.commits = tree.commits[:last]
}

func (r *record) stash(tree *workTree, index int, c shell.Command, dir string) {
	git, _ := c.Git()
	files := r.filesNamed(tree, dir, []string{"."})
	switch {
	case git.Is("stash", "list"), git.Is("stash", "show"):
	case git.Is("stash", "pop"), git.Is("stash", "apply"):
		settle(files, Stashed, Uncommitted)
	case git.Is("stash", "drop"), git.Is("stash", "clear"):
		settle(files, Stashed, 0)
	case r.succeeded(index, c) && !git.Has("--", "-p", "-k", "--keep-index"):
		files = slices.DeleteFunc(files, func(f *file) bool { return f.Facts.Fate == Created && !git.Has("-u", "--include-untracked") })
		settle(files, Uncommitted, Stashed)
		settle(files, Staged, Stashed)
	}
}
