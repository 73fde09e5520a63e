package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

type commit struct {
	Item
	// branch and dir say where it was made; each may be unknown.
	branch, dir string
	hash        string
	order       int
	files       []*file
}

func (t *workTree) recentCommits() []*commit { return t.commits[max(0, len(t.commits)-mostFollowed):] }

// addCommit appends a commit.
func (t *workTree) addCommit(c *commit) {
	if recent := t.recentCommits(); len(recent) == mostFollowed && recent[0].Facts.Saved == Unpushed {
		recent[0].Facts.Saved = 0
	}
	if n := len(t.commits); n > 0 {
		t.commits[n-1].Facts.Unlisted = false
	}
	t.commits = append(t.commits, c)
}

// dropRepository forgets the commits that were made in a folder that is gone. Those of a working tree outlast it.
func (t *workTree) dropRepository(folder string) {
	recent := t.recentCommits()
	kept := slices.DeleteFunc(recent, func(c *commit) bool {
		return text.Holds(folder, c.dir) && text.IsAbsolute(c.dir) && !strings.Contains(c.dir, "worktree") && c.Facts.Saved != Pushed
	})
	t.commits = t.commits[:len(t.commits)-len(recent)+len(kept)]
}

// hold records that c holds the last change to a file.
func (c *commit) hold(f *file) {
	f.commit, f.index, f.mayBeNew, f.swept, f.Facts.Saved = c, nil, false, false, Committed
	c.files = append(c.files, f)
}

func (g gitRun) add() {
	isShown := g.succeeded() || g.Reach != shell.Maybe && len(commitLines(g.output)) > 0 || g.wasFollowedByMisuse()
	if !isShown || g.Has("-p", "--patch", "-i", "-N", "--intent-to-add") {
		return
	}
	paths := g.Operands()
	if len(paths) == 0 && g.Has("-A", "--all", "-u", "--update") {
		paths = []string{"."}
	}
	isNamed, onlyTracked := g.names(paths), g.Has("-u", "--update")
	isIgnored := strings.Contains(g.output, "ignored by one of your .gitignore")
	for _, f := range g.filesAt(paths...) {
		if f.Facts.Saved == Stashed || f.mayBeNew && onlyTracked || isIgnored {
			continue
		}
		f.named, f.index = isNamed(f), nil
		if f.named || f.Facts.Saved == Uncommitted && f.Facts.Fate != Deleted {
			f.Facts.Saved = Staged
		}
		f.swept = f.Facts.Saved == 0 && f.Facts.Fate != Deleted
	}
}

// wasFollowedByMisuse reports whether git printed the usage of a later command, which the script reached only if g succeeded.
func (g gitRun) wasFollowedByMisuse() bool {
	return g.Reach == shell.Always && slices.ContainsFunc(g.r.Steps[g.step].Script.Commands, func(c shell.Command) bool {
		later, isGit := c.Git()
		isChained := isGit && c.Reach == shell.IfSuccess && !later.Is(g.Program())
		return isChained && strings.Contains(g.output, "usage: git "+later.Program()) && !strings.Contains(g.output, "fatal:")
	})
}

// newCommit returns the first commit in the output that has not been seen, or nil.
func (g gitRun) newCommit() (*commit, commitLine) {
	const longestLine = 160
	step := &g.r.Steps[g.step]
	lines := commitLines(g.output)
	if len(lines) == 0 && g.Is("commit") {
		lines = loggedCommits(g.output, g.r.Passages[step.Call].Text)
	}
	for _, shown := range lines {
		if g.tree.hashes[shown.hash] {
			continue
		}
		g.tree.hashes[shown.hash] = true
		line := text.Whole(shown.line).Clip(shown.line, longestLine).Of(shown.line)
		return &commit{
			Item: Item{Seq: g.r.Passages[step.Result].Seq, Speaker: Commit, Text: line, Facts: Facts{Saved: Unpushed}},
			hash: shown.hash, branch: shown.branch, dir: g.folder("."), order: g.r.Passages[step.Call].Order + 1,
		}, shown
	}
	return nil, commitLine{}
}

// commit records a commit that git's own line confirms, with the files that it took. One in
// a temporary folder outside the project is a trial, and is left out.
func (g gitRun) commit() {
	made, shown := g.newCommit()
	if IsScratch(g.folder(".")+"/") && g.r.Root != "" || g.dir == shell.Unknown && g.tree.hasTrial {
		g.tree.doubtFiles(g.repository())
		return
	}
	if made == nil {
		if !g.committedNothing() {
			g.tree.doubtCommits(g.repository())
		}
		return
	}
	last := len(g.tree.commits) - 1
	if g.Has("--amend") && last >= 0 && made.mayShareBranch(g.tree.commits[last]) {
		made.files = g.tree.commits[last].files
		*g.tree.commits[last] = *made
		made = g.tree.commits[last]
	} else {
		g.tree.addCommit(made)
	}
	for _, f := range g.filesTaken(shown.filesChanged()) {
		made.hold(f)
	}
	for _, f := range g.tree.unsaved() {
		f.swept = false
	}
	g.tree.doubtFiles(g.repository())
}

func (c *commit) mayShareBranch(other *commit) bool {
	return c.branch == other.branch || c.branch == "" || other.branch == ""
}

// committedNothing reports whether a commit that git did not report is known to have failed.
func (g gitRun) committedNothing() bool {
	commands, facts := g.r.Steps[g.step].Script.Commands, g.r.Facts(g.step)
	if g.Decisive && facts.IsFailure() && facts.Outcome != TimedOut && commands[len(commands)-1].Is("git", "commit") {
		return true
	}
	return text.ContainsAny(g.output, "no changes added to commit", "nothing added to commit")
}

// filesTaken returns the files that a commit of count files is known to hold.
func (g gitRun) filesTaken(count int) []*file {
	paths := g.Operands("-m", "--message", "-F", "--file", "-C", "-c", "--author", "--date", "--fixup", "--squash", "--trailer")
	isNamed, takesAll := g.names(paths), g.Has("-a", "--all")
	if g.Has("-p", "--patch") || g.Has("-o", "--only") && len(paths) == 0 {
		return nil
	}
	var named, swept, doubted []*file
	if len(paths) == 0 {
		paths = []string{"."}
	} else {
		takesAll = true
	}
	for _, f := range g.filesAt(paths...) {
		switch {
		case f.Facts.Saved == Stashed:
		case isNamed(f), f.Facts.Saved == Staged && f.named:
			named = append(named, f)
		case f.Facts.Saved == Staged, takesAll && f.Facts.Saved == Uncommitted && !f.mayBeNew && f.Facts.Fate != Deleted:
			swept = append(swept, f)
		case f.swept:
			doubted = append(doubted, f)
		}
	}
	// A sweep passes over ignored files, so it counts only if git took as many as that.
	if count < max(1, len(named)+len(swept)) {
		return named
	}
	return slices.Concat(named, swept, doubted)
}

// replay records a command that makes commits of other commits.
func (g gitRun) replay() {
	if g.Is("revert") || g.Is("cherry-pick") {
		if made, shown := g.newCommit(); made != nil {
			g.tree.addCommit(made)
			for _, path := range shown.deleted() {
				if f := g.tree.byPath[path]; f != nil && made.dir == "" {
					g.tree.apply(transcript.Delete, path, "", g.seq())
					made.hold(f)
				}
			}
		}
	}
	if g.Has("--continue", "--abort", "--skip") {
		g.tree.doubtFiles(g.repository())
	}
	if text.ContainsAny(g.output, "Merge made by", "Successfully rebased") {
		g.tree.doubtCommits(g.repository())
	}
}

// push marks the commits of each branch that git says it updated. A branch's latest push is
// an action of its own if it shows in no commit.
func (g gitRun) push() {
	branches, marked := pushedBranches(g.output), false
	for _, branch := range branches[:min(len(branches), mostFollowed)] {
		marked = g.markPushed(branch) || marked
	}
	if len(branches) > 0 {
		if earlier := g.tree.pushes[branches[0]]; earlier != nil {
			earlier.Lasting = publishes(earlier.Script)
		}
		step := &g.r.Steps[g.step]
		step.Lasting, g.tree.pushes[branches[0]] = step.Lasting || !marked, step
	}
	wasRefused := text.ContainsAny(g.output, "[rejected]", "[remote rejected]", "failed to push", "no upstream", "unable to access")
	if len(branches) > 0 || !wasRefused {
		g.tree.doubtPushes()
	}
}

// markPushed marks the commits of a branch, and reports whether any was not marked yet.
func (g gitRun) markPushed(branch string) (marked bool) {
	commits, dir := g.tree.recentCommits(), g.folder(".")
	if branch == "HEAD" && len(commits) > 0 {
		branch = commits[len(commits)-1].branch
	}
	// A folder below another may be a repository of its own, with a branch of the same name.
	tip := slices.IndexFunc(commits, func(c *commit) bool { return c.branch == branch && strings.Contains(g.output, ".."+c.hash+" ") })
	isNew := strings.Contains(g.output, "[new branch]") && branch != "main" && branch != "master"
	for _, c := range commits {
		isSame := c.dir == dir || tip != None && c.dir == commits[tip].dir
		isLikely := (isNew || strings.Contains(c.dir+dir, "worktree")) && maySharePlace(c.dir, dir)
		isShown := c.branch == "" && strings.Contains(g.output, ".."+c.hash+" ") // a quiet commit names no branch
		if c.Facts.Saved != Pushed && (isShown || c.branch == branch && (isSame || isLikely)) {
			c.Facts.Saved, marked = Pushed, true
		}
	}
	return marked
}

// maySharePlace reports whether two folders, given from the root, may be of one repository.
func maySharePlace(a, b string) bool {
	if a == "" || b == "" {
		return !text.IsAbsolute(a+b) || strings.Contains(a+b, "worktree")
	}
	return text.Holds(a, b) || text.Holds(b, a)
}

// status withdraws what git's own account contradicts. A file that it does not list is ignored, or has no change left.
func (g gitRun) status() {
	const reach = 16 << 10 // bytes
	if len(g.Operands()) == 0 && len(g.output) < reach && !strings.Contains(g.output, "usage: git status") {
		for _, f := range g.filesAt(".") {
			if f.Facts.Saved != 0 && f.Facts.Saved != Stashed && !listsFile(g.output, f.Text) {
				f.Facts.Saved = 0
			}
		}
	}
	if text.ContainsAny(g.output, "working tree clean", "working directory clean") {
		g.tree.doubtFiles(g.repository())
	}
	// Where the script commits too, the line may be from before that.
	if strings.Contains(g.output, "Your branch is up to date with") && len(commitLines(g.output)) == 0 {
		g.tree.doubtPushes()
	}
}
