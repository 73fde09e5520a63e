package state

import (
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/transcript"
)

// revert takes f back to the version that the last commit holds.
func (t *workTree) revert(f *file, seq int) {
	if f.head == nil {
		f.Seq, f.Facts = seq, Facts{Fate: Reverted}
	} else {
		f.version = *f.head
		t.follow(f)
	}
	f.index, f.named, f.swept = nil, false, false
}

// leavesAlone reports whether a sweep of tracked files may pass over f, and withdraws what
// is said of it unless it surely does.
func (f *file) leavesAlone() bool {
	isUntracked := f.mayBeNew && f.Facts.Saved != Staged && f.index == nil
	if isUntracked && f.Facts.Fate != Created && f.Facts.Saved == Uncommitted {
		f.Facts.Saved = 0
	}
	return isUntracked
}

// discard records that git threw away the changes at some paths: those that were not
// staged, or all.
func (g gitRun) discard(paths []string, stagedToo bool) {
	isNamed := g.names(paths) // git refuses the name of a file that it does not track
	for _, f := range g.filesAt(paths...) {
		switch {
		case f.Facts.Saved == Stashed, f.Facts.Saved == Staged && !stagedToo:
		case f.Facts.Saved == 0: // it may have been committed
			if isNamed(f) {
				f.Seq, f.Facts = g.seq(), Facts{Fate: Reverted}
			}
		case f.index != nil && !stagedToo:
			f.version, f.index = *f.index, nil
		case isNamed(f) || !f.leavesAlone():
			g.tree.revert(f, g.seq())
		}
	}
}

// restore records a checkout, a restore or a switch.
func (g gitRun) restore() {
	paths, source := g.Operands("-s", "--source"), g.Value("-s", "--source")
	switch {
	case g.Has("-b", "-B", "-c", "-C", "-p", "--patch") || !g.succeeded():
		return
	case !g.Is("restore") && g.Has("-f", "--force", "--discard-changes") && (len(paths) == 0 || g.leavesBranch()):
		g.discard([]string{"."}, true)
		return
	case g.leavesBranch():
		return
	case g.Is("restore") && g.Has("--staged", "-S") && !g.Has("--worktree", "-W"):
		settle(g.filesAt(paths...), Staged, Uncommitted)
		return
	case g.Is("checkout") && g.namesSource():
		source, paths = paths[0], paths[1:]
	}
	if source != "" && source != "HEAD" || g.Has("--ours", "--theirs") { // it is another version, not the old one
		for _, name := range paths {
			if f := g.tree.byPath[g.folder(name)]; f != nil {
				g.tree.change(f.Text, g.seq()).Facts = Facts{Edits: 1, Saved: Uncommitted}
			}
		}
		return
	}
	g.discard(paths, source == "HEAD" || g.Has("--staged", "-S"))
}

// namesSource reports whether the first operand of a checkout of files is a commit.
func (g gitRun) namesSource() bool {
	operands := g.Operands()
	if at := slices.Index(g.Words, "--"); at != None {
		return len(operands) > len(g.Words[at+1:])
	}
	return len(operands) > 1 && !g.isPath(operands[0])
}

// isPath reports whether an operand names files, and not a commit.
func (g gitRun) isPath(operand string) bool {
	place := g.folder(operand)
	return looksLikePath(operand) || g.tree.knows(place) || len(g.tree.entries[place]) > 0
}

func (g gitRun) leavesBranch() bool { return switchesBranch(g.Command, g.output) }

// reset records a git reset. One that names a commit undoes those after it.
func (g gitRun) reset() {
	operands := g.Operands()
	target := "HEAD"
	onlyPaths := g.Has("--") && !g.namesSource()
	if len(operands) > 0 && !onlyPaths && !g.isPath(operands[0]) {
		target, operands = operands[0], operands[1:]
	}
	if len(operands) > 0 {
		settle(g.filesAt(operands...), Staged, Uncommitted)
		return
	}
	isHard := g.Has("--hard") && (g.succeeded() || strings.Contains(g.output, "HEAD is now at "))
	if isHard {
		g.discard([]string{"."}, true)
	}
	if !g.Has("--soft") {
		settle(g.filesAt("."), Staged, Uncommitted)
	}
	if target != "HEAD" && !complains(g.output, "git") {
		g.undoCommits(target, isHard)
	}
}

// undoCommits drops the commits after a target. If it is not known which those are, it
// drops all that were not pushed, and says nothing of their files.
func (g gitRun) undoCommits(target string, isHard bool) {
	count, isCounted := stepsBack(target)
	for ; len(g.tree.commits) > 0 && (count > 0 || !isCounted); count-- {
		last := g.tree.commits[len(g.tree.commits)-1]
		isTarget := last.hash != "" && (strings.HasPrefix(target, last.hash) || strings.HasPrefix(last.hash, target))
		if isTarget || !isCounted && last.Facts.Saved == Pushed || !maySharePlace(last.dir, g.folder(".")) {
			return
		}
		g.tree.commits = g.tree.commits[:len(g.tree.commits)-1]
		for _, f := range last.files {
			if f.commit != last {
				continue
			}
			f.commit, f.Facts.Saved = nil, 0
			g.tree.follow(f)
			if isHard && isCounted {
				g.tree.revert(f, g.seq())
			}
		}
	}
}

// stepsBack returns how many commits lie after a target such as "HEAD~2" or "HEAD^", and
// whether it is of that form.
func stepsBack(target string) (int, bool) {
	back, found := strings.CutPrefix(target, "HEAD")
	if found && strings.Trim(back, "^~") == "" {
		return len(back), true
	}
	n, err := strconv.Atoi(strings.TrimPrefix(back, "~"))
	return n, found && err == nil && back[0] == '~'
}

// clean records the known files that git says it removed.
func (g gitRun) clean() {
	for line := range strings.Lines(g.output) {
		name, found := strings.CutPrefix(strings.TrimSpace(line), "Removing ")
		if !found || g.dir == shell.Unknown {
			continue
		}
		if place := g.folder(name); place != "" && (g.tree.byPath[place] != nil || len(g.tree.entries[place]) > 0) {
			g.tree.apply(transcript.Delete, place, "", g.seq())
		}
	}
	if !g.Has("-q", "--quiet") {
		return
	}
	for _, f := range g.filesAt(".") {
		if f.mayBeNew && f.Facts.Saved == Uncommitted {
			f.Facts.Saved, f.Facts.Attempt = 0, Unconfirmed
		}
	}
}
