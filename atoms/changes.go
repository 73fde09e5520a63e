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
	// text is what the change puts in the file, and removed what it takes out. Each is
	// empty if unknown.
	text, removed Span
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
	c := change{step: index, path: st.path}
	if st.result != none && strings.HasPrefix(x.Passages[st.result].Text, "File created") {
		c.fate = noteCreated
	}
	x.Passages[st.mainArg()].addNote(st.editStatus())
	describe := func(keys []string, what string) Span {
		p := st.arg(keys)
		if p == none {
			return Span{}
		}
		x.Passages[p].addNote(what + path.Join(path.Base(path.Dir(st.path)), path.Base(st.path)) + ", " + st.editStatus())
		return Span{p, 0, len(x.Passages[p].Text)}
	}
	c.text, c.removed = describe(newTextKeys, "new text for "), describe(oldTextKeys, "text to remove from ")
	if c.text.End > 0 && c.removed.End > 0 {
		start, end := sharedLines(x.Text(c.removed), x.Text(c.text))
		c.text.Start, c.text.End = start, c.text.End-end
		c.removed.Start, c.removed.End = start, c.removed.End-end
	}
	x.changes = append(x.changes, c)
}

// sharedLines returns the lengths of the whole lines that two texts share at their
// start and, beyond those, at their end.
func sharedLines(a, b string) (start, end int) {
	atLineEnd := func(text string, at int) bool { return at == len(text) || text[at] == '\n' }
	for i := 0; i <= min(len(a), len(b)); i++ {
		if atLineEnd(a, i) && atLineEnd(b, i) {
			start = i
		}
		if i == min(len(a), len(b)) || a[i] != b[i] {
			break
		}
	}
	atLineStart := func(text string, n int) bool {
		return n == len(text) || text[len(text)-n-1] == '\n' || text[len(text)-n] == '\n'
	}
	for n := 1; n <= min(len(a), len(b))-start && a[len(a)-n] == b[len(b)-n]; n++ {
		if atLineStart(a, n) && atLineStart(b, n) {
			end = n
		}
	}
	return start, end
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
	if slices.ContainsFunc(st.shell, func(c command) bool { return slices.Contains(interpreters, c.program()) }) {
		for _, file := range scriptWrites(x.Passages[st.mainArg()].Text) {
			x.changes = append(x.changes, change{step: index, path: file})
		}
	}
	for folder, c := range st.shell.withFolders() {
		files, fate := c.writes(), ""
		switch {
		case slices.Contains(c, "--cached"), slices.Contains(c, "--staged"): // only the index changes
			continue
		case c[0] == "rm", c.isGit("rm"):
			files, fate = c.operands(), noteDeleted
		case c.isGit("checkout", "restore"):
			files, fate = c.operands(), noteReverted
		case !c.handlesText(): // a log of what it printed
			continue
		}
		for _, file := range files {
			if isPath(file) {
				x.changes = append(x.changes, change{step: index, path: within(folder, file), fate: fate})
			}
		}
	}
	// Without an exit status, the shell's complaint is the only sign that a write failed.
	if len(x.changesOf(index)) > 0 && st.state == finished && st.exit == noExit {
		output := x.Text(x.clip(x.body(st), blockTokens))
		if containsAny(output, writeErrors...) {
			st.state = failed
			x.Passages[st.mainArg()].addNote(st.status())
		}
	}
}

var writeErrors = []string{"Permission denied", "No such file or directory", "Read-only file system", "No space left", "not permitted"}

// scriptWrites returns the files that an inline Python script opens for writing by name.
func scriptWrites(script string) []string {
	var files []string
	for line := range strings.Lines(script) {
		_, call, _ := strings.Cut(line, "open(")
		file, mode, _ := strings.Cut(call, ",")
		if file = strings.Trim(file, `'"\`); isPath(file) && strings.HasPrefix(strings.TrimLeft(mode, ` \'"`), "w") {
			files = append(files, file)
		}
	}
	return files
}

// changesOf returns the changes of one step.
func (x *extraction) changesOf(step int) []change {
	from := func(step int) int {
		return sort.Search(len(x.changes), func(i int) bool { return x.changes[i].step >= step })
	}
	return x.changes[from(step):from(step+1)]
}
