package state

import "strings"

func (g gitRun) stash() {
	verb, operands := "push", g.Operands("-m", "--message")
	if len(operands) > 0 && !strings.HasPrefix(g.Words[1], "-") {
		verb, operands = operands[0], operands[1:]
	}
	switch {
	case verb == "pop" || verb == "apply" || verb == "drop":
		g.unstash(verb, len(operands) == 0 || operands[0] == "stash@{0}")
	case verb == "clear" || verb == "branch":
		g.unstash(verb, false)
	case verb != "push" && verb != "save":
	case strings.Contains(g.output, "No local changes to save"):
		g.tree.doubtFiles(g.repository())
	case g.Has("-p", "--patch", "-S", "--staged") || !g.succeeded() && !strings.Contains(g.output, "Saved working directory"):
		g.tree.stashes = append(g.tree.stashes, nil)
	case verb == "push" && len(operands) > 0:
		g.putAway(operands)
	default:
		g.putAway([]string{"."})
	}
}

// putAway records a new stash of the changes at some paths.
func (g gitRun) putAway(paths []string) {
	takesNew, keepsStaged := g.Has("-u", "--include-untracked", "-a", "--all"), g.Has("-k", "--keep-index")
	var stashed []*file
	for _, f := range g.filesAt(paths...) {
		isDirty := f.Facts.Saved == Uncommitted || f.Facts.Saved == Staged && !keepsStaged
		if isDirty && (takesNew || !f.leavesAlone()) {
			f.Facts.Saved, f.index = Stashed, nil
			stashed = append(stashed, f)
		}
	}
	g.tree.stashes = append(g.tree.stashes, stashed)
}

// unstash records the use of the latest stash. After that of another, or one that is not
// confirmed, it is unknown which changes are still put away.
func (g gitRun) unstash(verb string, isLatest bool) {
	last := len(g.tree.stashes) - 1
	if !isLatest || last < 0 || !g.succeeded() && !strings.Contains(g.output, "Dropped ") {
		settle(g.tree.unsaved(), Stashed, 0)
		g.tree.stashes = nil
		return
	}
	for _, f := range g.tree.stashes[last] {
		switch {
		case f.Facts.Saved != Stashed:
		case verb == "drop":
			g.tree.revert(f, g.seq())
		default:
			f.Facts.Saved = Uncommitted
		}
	}
	if verb != "apply" {
		g.tree.stashes = g.tree.stashes[:last]
	}
}
