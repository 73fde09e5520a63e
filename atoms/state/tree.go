package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// A workTree is the changed files and the commits, as the steps so far leave them.
type workTree struct {
	files  []*file
	byPath map[string]*file
	// entries lists what each folder holds, as far as it may still exist; listed has the same paths.
	entries map[string][]string
	listed  map[string]bool
	// exists marks the files that were read, and fresh the folders that the conversation made.
	exists, fresh map[string]bool

	// pending has the files that no known commit holds; see [workTree.unsaved].
	pending []*file
	// reported has the files that the latest git status showed as changed, and of which nothing else is known.
	reported []Item
	stashes  [][]*file
	commits  []*commit
	// hashes marks the commits that were seen.
	hashes map[string]bool
	// pushes has the step that stands as the latest push of each branch.
	pushes map[string]*Step
	// usesGit reports that the conversation shows a repository.
	usesGit bool
	// hasTrial reports that another was set up in a folder that is not spelled out.
	hasTrial bool
	// requestedIn is the message of the latest request.
	requestedIn int
}

// movedOnIn returns the message of the latest request or commit.
func (t *workTree) movedOnIn() int {
	if n := len(t.commits); n > 0 {
		return max(t.requestedIn, t.commits[n-1].Seq)
	}
	return t.requestedIn
}

// mostFollowed bounds the uncommitted files, and the commits, that a git command is applied to.
// Nothing is said of how far older ones have got.
const mostFollowed = 512

// A version is a file as it stood at some time.
type version struct {
	Item
	// commit is the one that holds its last change, or nil.
	commit *commit
	// head is the version before it that a commit holds or may hold. It is nil for the
	// file as it was before the conversation.
	head *version
}

type file struct {
	version
	// index is the version that was staged, if the file has changed since.
	index *version
	// mayBeNew reports that git may not track it.
	mayBeNew bool
	// named reports that it was staged by its own path, not swept up with a folder.
	named bool
	// swept reports that it was staged after it may have been committed unseen.
	swept     bool
	isPending bool
}

func newWorkTree() *workTree {
	return &workTree{
		byPath: map[string]*file{}, entries: map[string][]string{}, pushes: map[string]*Step{},
		listed: map[string]bool{}, exists: map[string]bool{}, fresh: map[string]bool{}, hashes: map[string]bool{},
	}
}

// wasChanged reports whether a confirmed change to f stands.
func (f *file) wasChanged() bool {
	return f.Facts.Fate != Reverted && (f.Facts.Fate != 0 || f.Facts.Edits > 0 || f.Facts.From != "")
}

// knows reports whether the conversation has shown a file at a path.
func (t *workTree) knows(path string) bool { return t.exists[path] || t.byPath[path] != nil }

// touch returns the file at a path, as last mentioned in message seq.
func (t *workTree) touch(path string, seq int) *file {
	f := t.byPath[path]
	if f == nil {
		f = &file{version: version{Item: Item{Speaker: File, Text: path}}}
		t.files, t.byPath[path] = append(t.files, f), f
	}
	f.Seq = seq
	t.dropReported(path)
	t.list(path)
	return f
}

// list enters a path in the folders above it.
func (t *workTree) list(path string) {
	for path != "" && !t.listed[path] {
		folder := path[:max(0, strings.LastIndexByte(path, '/'))]
		t.entries[folder], t.listed[path] = append(t.entries[folder], path), true
		path = folder
	}
}

// take returns the file at a path or the files below it, which are about to go.
func (t *workTree) take(path string) []*file {
	var files []*file
	for paths := []string{path}; len(paths) > 0; paths = paths[1:] {
		if f := t.byPath[paths[0]]; f != nil && f.Facts.Fate != Deleted {
			files = append(files, f)
		}
		for _, entry := range t.entries[paths[0]] {
			paths = append(paths, entry)
			delete(t.listed, entry)
		}
		delete(t.entries, paths[0])
	}
	return files
}

// change returns the file at a path, with a change that no commit holds.
func (t *workTree) change(path string, seq int) *file {
	if f := t.byPath[path]; f != nil && f.wasChanged() && f.Facts.Saved != Uncommitted {
		before := f.version
		before.Facts.Attempt = Returned
		if f.Facts.Saved == Staged {
			f.index = &before
		} else if f.Facts.Saved != Stashed {
			f.head, f.index = &before, nil
			f.forgetOrigin()
			f.Facts.Edits = 0 // beside "no commit since", those that a commit may hold would mislead
		}
	}
	f := t.touch(path, seq)
	f.commit, f.named, f.swept, f.Facts.Saved, f.Facts.Attempt = nil, false, false, Uncommitted, Returned
	t.follow(f)
	return f
}

// forgetOrigin drops a creation or a move that a commit may hold, lest it read as part of a later change that none does.
func (f *file) forgetOrigin() {
	f.Facts.From, f.mayBeNew = "", false
	if f.Facts.Fate == Created {
		f.Facts.Fate = 0
	}
}

// follow makes git commands apply to a file.
func (t *workTree) follow(f *file) {
	if !f.isPending {
		t.pending, f.isPending = append(t.pending, f), true
	}
}

// unsaved returns the changed files that no known commit holds.
func (t *workTree) unsaved() []*file {
	t.pending = slices.DeleteFunc(t.pending, func(f *file) bool {
		f.isPending = f.commit == nil && f.wasChanged()
		return !f.isPending
	})
	for ; len(t.pending) > mostFollowed; t.pending = t.pending[1:] {
		t.pending[0].isPending, t.pending[0].Facts.Saved = false, 0
	}
	return t.pending
}

// write records that a file was written whole, which may have created it.
func (t *workTree) write(path string, seq int) {
	isNew := !t.knows(path)
	if end := strings.LastIndexByte(path, '/'); isNew && end > 0 && t.fresh[path[:end]] {
		t.apply(transcript.Create, path, "", seq)
		return
	}
	t.apply(transcript.Modify, path, "", seq)
	t.byPath[path].mayBeNew = t.byPath[path].mayBeNew || isNew
}

// apply records a confirmed change.
func (t *workTree) apply(op transcript.FileOp, path, to string, seq int) {
	switch op {
	case transcript.Create:
		f := t.change(path, seq)
		f.Facts.Fate, f.Facts.Edits, f.Facts.From, f.mayBeNew = Created, 0, "", true
	case transcript.Modify:
		f := t.change(path, seq)
		f.Facts.Edits++
		switch f.Facts.Fate {
		case Deleted:
			f.Facts.Fate, f.Facts.Edits, f.mayBeNew = Created, 0, true
		case Reverted:
			f.Facts.Fate = 0
		}
	case transcript.Delete:
		for _, f := range t.takeOrTouch(path, seq) {
			t.change(f.Text, seq).Facts = Facts{Fate: Deleted, Saved: Uncommitted}
		}
	case transcript.Move:
		if to != "" && to != path {
			t.move(path, to, seq)
		}
	}
}

func (t *workTree) takeOrTouch(path string, seq int) []*file {
	if files := t.take(path); len(files) > 0 {
		return files
	}
	return []*file{t.touch(path, seq)}
}

// move gives a file, or the files of a folder, their new paths. What is moved to a known
// folder goes inside it.
func (t *workTree) move(from, to string, seq int) {
	if len(t.entries[to]) > 0 {
		to += "/" + from[strings.LastIndexByte(from, '/')+1:]
	}
	for _, old := range t.takeOrTouch(from, seq) {
		was := old.Facts
		old.Facts = Facts{}
		delete(t.byPath, old.Text)
		f := t.change(to+strings.TrimPrefix(old.Text, from), seq)
		f.Facts.Fate, f.Facts.Edits, f.Facts.From, f.mayBeNew = 0, was.Edits, old.Text, true
		if was.Fate == Created {
			f.Facts.Fate = Created
		}
	}
}
