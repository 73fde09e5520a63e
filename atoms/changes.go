package atoms

import (
	"path"
	"slices"
	"sort"
	"strings"
)

// A change is one step's attempt to alter one file.
type change struct {
	step int
	path string
	// text is what the change puts in the file; its passage is none if unknown.
	text Span
	// old is the text that it replaces.
	old string
	// fate is one of the notes below, or "" for an ordinary edit.
	fate string
}

// What a change can do to a file as a whole.
const (
	noteCreated  = "created"
	noteDeleted  = "deleted"
	noteReverted = "reverted"
)

// The lines that structure an apply_patch envelope.
const (
	patchStart  = "*** Begin Patch"
	patchMarker = "*** "
	patchFile   = " File: "
)

// findChanges lists the changes of all steps, and notes the outcome of each edit.
func (x *extraction) findChanges() {
	for i := x.firstStep; i < len(x.steps); i++ {
		st := &x.steps[i]
		switch {
		case st.action == Run:
			x.findShellChanges(i)
		case st.action == Edit && st.path != "":
			x.findEdit(i)
		case st.action == Edit:
			x.findPatchChanges(i)
		}
	}
}

// editStatus words the outcome of an edit.
func (st *step) editStatus() string {
	if st.state == finished {
		return "applied"
	}
	return st.status()
}

func (x *extraction) findEdit(index int) {
	st := &x.steps[index]
	c := change{step: index, path: st.path, text: Span{Passage: none}}
	if old := st.arg(oldTextKeys); old != none {
		c.old = x.Passages[old].Text
	}
	if st.result != none && strings.HasPrefix(x.Passages[st.result].Text, "File created") {
		c.fate = noteCreated
	}
	x.Passages[st.mainArg()].addNote(st.editStatus())
	if p := st.arg(newTextKeys); p != none {
		c.text = x.changedLines(p, c.old)
		x.Passages[p].addNote("new text for " + path.Base(st.path) + ", " + st.editStatus())
	}
	x.changes = append(x.changes, c)
}

// changedLines returns the span of a replacement without the lines that it shares
// with the old text at either end. If that leaves nothing, lines were only removed,
// and what is left around them is all there is to show.
func (x *extraction) changedLines(passage int, old string) Span {
	text := x.Passages[passage].Text
	start, end := 0, len(text)
	for line := lineAt(text, 0); strings.HasSuffix(line, "\n") && strings.HasPrefix(old, line); line = lineAt(text, start) {
		start, old = start+len(line), old[len(line):]
	}
	for {
		at := strings.LastIndexByte(text[start:end], '\n')
		if at < 0 || !strings.HasSuffix(old, text[start+at:end]) {
			break
		}
		old, end = old[:len(old)-(end-start-at)], start+at
	}
	if start, end = trim(text, start, end); start == end || text[start:end] == strings.TrimSpace(old) {
		return x.Whole(passage)
	}
	return Span{passage, start, end}
}

func (x *extraction) findPatchChanges(index int) {
	st := &x.steps[index]
	passage := st.mainArg()
	text := x.Passages[passage].Text
	x.Passages[passage].addNote(st.editStatus())
	first := len(x.changes)
	for at := 0; at < len(text); {
		line := lineAt(text, at)
		if verb, file, ok := strings.Cut(line, patchFile); ok && strings.HasPrefix(verb, patchMarker) {
			fate := map[string]string{"Add": noteCreated, "Delete": noteDeleted}[verb[len(patchMarker):]]
			x.changes = append(x.changes, change{step: index, path: strings.TrimSpace(file), text: Span{passage, at, at}, fate: fate})
		}
		at += len(line)
		if len(x.changes) > first && !strings.HasPrefix(line, patchMarker+"End") {
			x.changes[len(x.changes)-1].text.End = at
		}
	}
}

func (x *extraction) findShellChanges(index int) {
	st := &x.steps[index]
	for _, c := range st.shell {
		files, fate := c.writes(), ""
		switch {
		case c[0] == "rm", c.isGit("rm"):
			files, fate = c.operands(), noteDeleted
		case c.isGit("checkout", "restore") && !slices.Contains(c, "--staged"):
			files, fate = c.operands(), noteReverted
		case !c.handlesText(): // a log of what it printed
			continue
		}
		for _, file := range files {
			if isPath(file) {
				x.changes = append(x.changes, change{step: index, path: file, text: Span{Passage: none}, fate: fate})
			}
		}
	}
}

// changesOf returns the changes of one step.
func (x *extraction) changesOf(step int) []change {
	from := func(step int) int {
		return sort.Search(len(x.changes), func(i int) bool { return x.changes[i].step >= step })
	}
	return x.changes[from(step):from(step+1)]
}
