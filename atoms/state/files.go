package state

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// trackFiles adds the changed files and the commits. It returns the paths of the confirmed
// edits that each step made to the project.
func (r *record) trackFiles(s seed) [][]string {
	tree := newWorkTree()
	tree.usesGit = s.place.branch.Text != "" || slices.ContainsFunc(r.sightings, func(seen sighting) bool {
		return seen.Branch != "" && seen.Branch != "HEAD"
	})
	r.restore(tree, s)
	edits := make([][]string, len(r.Steps))
	for i := range r.Passages {
		if slices.Contains(r.unexplained, i) {
			tree.doubt("")
		}
		p := &r.Passages[i]
		if p.Speaker == User {
			tree.requestedIn = p.Seq
		}
		switch {
		case p.Carried:
		case p.Speaker == Call:
			edits[p.Step] = slices.DeleteFunc(r.applyStep(tree, p.Step), IsScratch)
		case tellsOfSaving(p.Item):
			tree.doubtClaims()
		}
	}
	if slices.Contains(r.unexplained, len(r.Passages)) {
		tree.doubt("")
	}
	r.addWorkTree(tree)
	return edits
}

// applyStep records what a step did to the files, and returns the paths that it changed.
func (r *record) applyStep(tree *workTree, index int) []string {
	step, call := &r.Steps[index], &r.calls[index]
	call.editsUnseen = r.editsUnseen(index)
	tree.usesGit = tree.usesGit || step.Action != Read && strings.HasPrefix(r.output(step), "Created worktree at ")
	if call.editsUnseen {
		account := r.Passages[step.Call].Text
		if step.Action == Delegate {
			account += "\n" + r.output(step)
		}
		tree.doubtNamed(account, r.Root)
	}
	switch {
	case step.Action == Edit || len(call.changes) > 0:
		return r.applyEdit(tree, index)
	case step.Action == Run && r.ran(index):
		return r.applyScript(tree, index)
	case step.Action == Read && r.Facts(index).Outcome == Returned:
		for _, path := range step.Paths {
			tree.exists[path] = true
		}
	case !r.mayHaveSaved(index):
	case step.Action == Delegate && !call.editsUnseen && !speaksOfSaving(text.FirstLine(r.Passages[step.Call].Text)): // as a review does
		tree.doubtClaims()
	default:
		tree.doubt("")
	}
	return nil
}

// applyEdit records the changes of an edit tool.
func (r *record) applyEdit(tree *workTree, index int) (edits []string) {
	step, call := &r.Steps[index], &r.Passages[r.Steps[index].Call]
	for _, change := range r.calls[index].changes {
		path := r.pathOf(step.Dir, change.Path)
		if path == "" || call.Facts.Outcome == DryRun {
			continue
		}
		step.Paths = append(step.Paths, path)
		switch {
		case call.Facts.Outcome == Exited && call.Facts.Exit != 0:
			tree.touch(path, call.Seq).Facts.Attempt = Failed
			continue
		case step.Action == Edit && call.Facts.Outcome != Applied, call.Facts.IsFailure():
			tree.touch(path, call.Seq).Facts.Attempt = call.Facts.Outcome
			continue
		case change.Op == transcript.Modify && text.HasAnyPrefix(r.output(step), creationPhrases...):
			tree.apply(transcript.Create, path, "", call.Seq)
		case change.Op == transcript.Modify && r.calls[index].writesWhole && !strings.HasPrefix(r.output(step), "The file "):
			tree.write(path, call.Seq)
		default:
			tree.apply(change.Op, path, r.pathOf(step.Dir, change.To), call.Seq)
		}
		edits = append(edits, path)
	}
	return edits
}

// creationPhrases open the result of a write that made a new file.
var creationPhrases = []string{"File created", "Created file", "Successfully created and wrote to new file"}

// pathOf returns the path from the root of a file that a tool was given, or "".
func (r *record) pathOf(dir, file string) string {
	full := shell.Resolve(dir, text.FirstLine(text.Plain(file)))
	if file == "" || full == shell.Unknown {
		return ""
	}
	return r.inRoot("", full)
}

// applyScript records what a script's commands are shown to have done.
func (r *record) applyScript(tree *workTree, index int) (edits []string) {
	step := &r.Steps[index]
	for _, c := range step.Script.Commands {
		if effects := c.Effects(); len(effects) > 0 {
			inner, _ := c.Git()
			run := fileCommand{c, r.folderOf(index, inner), r.Passages[step.Call].Seq, r.succeeded(index, c), c.Has("-r", "-R", "--recursive")}
			for _, effect := range effects {
				edits = append(edits, r.applyEffect(tree, &run, effect)...)
			}
		}
		if c.Is("mkdir") && len(c.Operands()) == len(c.Words)-1 && r.succeeded(index, c) { // without -p it fails on a folder that exists
			for _, folder := range c.Operands() {
				tree.fresh[r.pathOf(r.folderOf(index, c), folder)] = true
			}
		}
		if len(step.Script.Commands) <= mostCommands {
			r.applyGit(tree, index, c)
		}
	}
	r.applyUnseenGit(tree, index)
	step.Paths = append(step.Paths, edits...)
	return edits
}

// mostCommands is the length past which a script is a program of its own, whose output
// cannot be matched with its commands.
const mostCommands = 100

var shellOps = map[shell.Op]transcript.FileOp{shell.Change: transcript.Modify, shell.Remove: transcript.Delete, shell.Move: transcript.Move}

// A fileCommand is a command with effects on files, as it ran in message seq.
type fileCommand struct {
	shell.Command
	dir                    string
	seq                    int
	succeeded, isRecursive bool
}

// applyEffect records one effect of a command, and returns the paths that it changed.
func (r *record) applyEffect(tree *workTree, c *fileCommand, effect shell.Effect) []string {
	from, to, seq := r.pathOf(c.dir, effect.Path), r.pathOf(c.dir, effect.To), c.seq
	tree.dropReported(from)
	isUnseen := len(tree.entries[from]) == 0 && !tree.knows(from)
	// A folder that holds no changed file is most likely build output.
	isOutput := isUnseen && effect.Op == shell.Remove && c.isRecursive && !text.IsFile(from) && !c.Is("git")
	// Where an error would not show, the file may never have existed.
	mayBeAbsent := isUnseen && c.Muted && !c.Decisive && effect.Op != shell.Write
	if effect.Op == shell.Remove && c.succeeded && from != "" {
		tree.dropRepository(from)
	}
	if from == "" || isOutput || mayBeAbsent {
		return nil
	}
	isLost := effect.Op == shell.Displace || effect.Op == shell.Move && to == ""
	switch {
	case isLost || !c.succeeded:
		if known := tree.byPath[from]; known != nil {
			known.Seq, known.Facts.Attempt = seq, Unconfirmed
		}
		return nil
	case effect.Op == shell.RemoveMatches:
		return tree.removeMatches(from, c.isRecursive, seq)
	case effect.Op == shell.Write:
		tree.write(from, seq)
	default:
		tree.apply(shellOps[effect.Op], from, to, seq)
	}
	if moved := tree.byPath[to]; moved != nil && c.Is("git") {
		moved.Facts.Saved, moved.named = Staged, true
	}
	if effect.Op == shell.Remove && c.Is("git") {
		tree.stageRemoval(from, seq)
	}
	return []string{from}
}

// stageRemoval records that git itself deleted what lay at a path, in message seq.
func (t *workTree) stageRemoval(path string, seq int) {
	for _, f := range t.unsaved() {
		if f.Seq == seq && f.Facts.Fate == Deleted && text.Holds(path, f.Text) {
			f.Facts.Saved, f.named = Staged, true
		}
	}
}

// removeMatches deletes the known files whose last name matches a pattern's, and returns their paths.
func (t *workTree) removeMatches(pattern string, withFolders bool, seq int) (removed []string) {
	entries := t.entries[pattern[:max(0, strings.LastIndexByte(pattern, '/'))]]
	for _, entry := range entries[max(0, len(entries)-mostFollowed):] {
		f := t.byPath[entry]
		exists := f != nil && f.Facts.Fate != Deleted || withFolders && len(t.entries[entry]) > 0
		isHidden := strings.HasPrefix(path.Base(entry), ".")
		if matches, _ := path.Match(pattern, entry); matches && exists && !isHidden {
			t.apply(transcript.Delete, entry, "", seq)
			removed = append(removed, entry)
		}
	}
	return removed
}

// addWorkTree adds the passages of the files and the commits.
func (r *record) addWorkTree(tree *workTree) {
	r.addReported(tree)
	slices.SortStableFunc(tree.files, func(a, b *file) int { return a.Seq - b.Seq })
	for _, f := range tree.files {
		if r.wasLetGo(f, tree.movedOnIn()) {
			f.Facts.Attempt = Returned
		}
		if tree.byPath[f.Text] != f || f.Facts == (Facts{}) {
			continue
		}
		if f.commit != nil && f.commit.Facts.Saved == Pushed {
			f.Facts.Saved = Pushed
		}
		if f.Facts.Saved == Uncommitted && r.mayBeUnversioned(tree, f) {
			f.Facts.Saved = 0
		}
		r.Files = append(r.Files, r.add(f.Item, None))
	}
	for _, c := range tree.commits {
		if r.Root != "" && c.dir != shell.Unknown && !strings.Contains(c.dir+r.Root, "worktree") {
			c.Facts.Dir = c.dir
		}
		passage := r.add(c.Item, None)
		r.Passages[passage].Order = c.order
		r.Commits = append(r.Commits, passage)
	}
}

// mayBeUnversioned reports whether there may be no repository to commit a file to. One that is deleted may never have been in it.
func (r *record) mayBeUnversioned(tree *workTree, f *file) bool {
	return !tree.usesGit || r.isOutside(f.Text) || f.Facts.Fate == Deleted
}

// isOutside reports whether a path from the root lies outside the project.
func (r *record) isOutside(path string) bool {
	return text.IsAbsolute(path) && r.Root != "" || IsScratch(path)
}
