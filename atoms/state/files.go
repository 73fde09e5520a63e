package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// A workTree is the changed files and the commits, as the steps so far leave them.
type workTree struct {
	files   []*file
	byPath  map[string]*file
	commits []*commit
	// usesGit reports that the conversation shows a repository.
	usesGit bool
}

type file struct {
	Item
	// commit is the one that holds its last change, or nil.
	commit *commit
	// named reports that it was staged by its own path, not swept up with a folder.
	named bool
	// swept reports that it was staged after it may have been committed unseen.
	swept bool
}

// trackFiles adds the changed files and the commits. It returns the paths of the confirmed
// edits that each step made to the project.
func (r *record) trackFiles(s seed) [][]string {
	tree := workTree{byPath: map[string]*file{}, usesGit: s.place.branch.Text != ""}
	for _, seen := range r.sightings {
		tree.usesGit = tree.usesGit || seen.Branch != "" && seen.Branch != "HEAD"
	}
	r.restore(&tree, s)
	edits := make([][]string, len(r.Steps))
	for i := range r.Steps {
		switch step := &r.Steps[i]; {
		case r.calls[i].carried:
		case step.Action == Edit || len(r.calls[i].changes) > 0:
			edits[i] = r.applyEdit(&tree, i)
		case step.Action == Run && r.ran(i):
			edits[i] = r.applyScript(&tree, i)
		case step.Action == Delegate && r.mayHaveSaved(i), step.Action == Act && strings.Contains(foldName(r.calls[i].Name), "commit"):
			tree.doubt("") // another agent, or the tool, may have committed or pushed
		}
		edits[i] = slices.DeleteFunc(edits[i], IsScratch)
	}
	r.addWorkTree(&tree)
	return edits
}

// mayHaveSaved reports whether another agent may have committed or pushed: its task or its
// report speaks of that, or it has not reported.
func (r *record) mayHaveSaved(index int) bool {
	step := &r.Steps[index]
	said := strings.ToLower(r.Passages[step.Call].Text + r.output(step))
	return step.Output.Len() == 0 || text.ContainsAny(said, "commit", "push")
}

// applyEdit records the changes of an edit tool.
func (r *record) applyEdit(tree *workTree, index int) (edits []string) {
	step, call := &r.Steps[index], &r.Passages[r.Steps[index].Call]
	for _, change := range r.calls[index].changes {
		path := r.inRoot(step.Dir, text.FirstLine(text.Plain(change.Path)))
		if path == "" || call.Facts.Outcome == DryRun {
			continue
		}
		step.Paths = append(step.Paths, path)
		if step.Action == Edit && call.Facts.Outcome != Applied || call.Facts.IsFailure() {
			tree.touch(path, call.Seq).Facts.Attempt = failureOr(call.Facts)
			continue
		}
		if strings.HasPrefix(r.output(step), "File created") {
			change.Op = transcript.Create
		}
		tree.apply(change.Op, path, r.inRoot(step.Dir, text.FirstLine(text.Plain(change.To))), call.Seq)
		edits = append(edits, path)
	}
	return edits
}

func failureOr(f Facts) Outcome {
	if f.Outcome == Exited {
		return Failed
	}
	return f.Outcome
}

var shellOps = [...]transcript.FileOp{shell.Write: transcript.Modify, shell.Remove: transcript.Delete, shell.Move: transcript.Move}

// applyScript records what a script's commands are shown to have done.
func (r *record) applyScript(tree *workTree, index int) (edits []string) {
	step := &r.Steps[index]
	if len(step.Script.Commands) == 0 { // it is not Bash, so only git's own output tells
		r.applyUnread(tree, index)
	}
	for _, c := range step.Script.Commands {
		dir := resolve(step.Dir, c.Dir)
		for _, effect := range c.Effects() {
			from, to := shell.Resolve(dir, effect.Path), shell.Resolve(dir, effect.To)
			if from == shell.Unknown || effect.To != "" && to == shell.Unknown {
				continue
			}
			path := r.inRoot("", from)
			switch known := tree.byPath[path]; {
			case path == "", effect.Op == shell.Remove && c.Has("-r", "-R") && !text.IsFile(path) && len(tree.below(path)) == 0:
				// A folder that holds no changed file is most likely build output.
			case r.succeeded(index, c):
				tree.apply(shellOps[effect.Op], path, r.inRoot("", to), r.Passages[step.Call].Seq)
				step.Paths, edits = append(step.Paths, path), append(edits, path)
			case known != nil:
				known.Seq, known.Facts.Attempt = r.Passages[step.Call].Seq, Unconfirmed
			}
		}
		r.applyGit(tree, index, c)
	}
	return edits
}

// touch returns the file at a path, as last mentioned in message seq.
func (t *workTree) touch(path string, seq int) *file {
	f := t.byPath[path]
	if f == nil {
		f = &file{Item: Item{Speaker: File, Text: path}}
		t.files, t.byPath[path] = append(t.files, f), f
	}
	f.Seq = seq
	return f
}

// change returns the file at a path, with a change that no commit holds.
func (t *workTree) change(path string, seq int) *file {
	f := t.touch(path, seq)
	f.commit, f.named, f.swept, f.Facts.Saved, f.Facts.Attempt = nil, false, false, Uncommitted, Returned
	return f
}

// apply records a confirmed change.
func (t *workTree) apply(op transcript.FileOp, path, to string, seq int) {
	switch op {
	case transcript.Create:
		f := t.change(path, seq)
		f.Facts.Fate, f.Facts.Edits, f.Facts.From = Created, 0, ""
	case transcript.Modify:
		f := t.change(path, seq)
		f.Facts.Edits++
		if f.Facts.Fate == Deleted {
			f.Facts.Fate, f.Facts.Edits = Created, 0
		} else if f.Facts.Fate == Reverted {
			f.Facts.Fate = 0
		}
	case transcript.Delete:
		gone := t.below(path)
		if len(gone) == 0 {
			gone = []*file{t.touch(path, seq)}
		}
		for _, f := range gone {
			t.change(f.Text, seq).Facts = Facts{Fate: Deleted, Saved: Uncommitted}
		}
	case transcript.Move:
		t.move(path, to, seq)
	}
}

// below returns the files inside a folder, of which "" is the root.
func (t *workTree) below(folder string) []*file {
	var inside []*file
	for _, f := range t.files {
		if t.byPath[f.Text] == f && (text.Holds(folder, f.Text) || folder == "" && !text.IsAbsolute(f.Text)) {
			inside = append(inside, f)
		}
	}
	return inside
}

// move gives a file, or the files of a folder, their new paths.
func (t *workTree) move(from, to string, seq int) {
	moved := t.below(from)
	if len(moved) == 0 {
		moved = []*file{t.touch(from, seq)}
	}
	for _, old := range moved {
		delete(t.byPath, old.Text)
		f := t.change(to+strings.TrimPrefix(old.Text, from), seq)
		f.Facts.Fate, f.Facts.Edits, f.Facts.From = old.Facts.Fate, old.Facts.Edits, old.Text
	}
}

// addWorkTree adds the passages of the files and the commits.
func (r *record) addWorkTree(tree *workTree) {
	slices.SortStableFunc(tree.files, func(a, b *file) int { return a.Seq - b.Seq })
	for _, f := range tree.files {
		if tree.byPath[f.Text] != f {
			continue
		}
		if f.commit != nil && f.commit.Facts.Saved == Pushed {
			f.Facts.Saved = Pushed
		}
		isOutside := text.IsAbsolute(f.Text) && r.Root != "" || IsScratch(f.Text)
		// A file that is deleted may never have been in the repository.
		if f.Facts.Saved == Uncommitted && (!tree.usesGit || isOutside || f.Facts.Fate == Deleted) {
			f.Facts.Saved = 0
		}
		r.Files = append(r.Files, r.add(f.Item, None))
	}
	for _, c := range tree.commits {
		passage := r.add(c.Item, None)
		r.Passages[passage].Order = c.order
		r.Commits = append(r.Commits, passage)
	}
}
