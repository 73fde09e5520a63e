package state

import (
	"cmp"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// addEdit adds an edit's path and new text, and returns the change that it tries. Its
// parts leave out the lines that the old text has too. An editor that names no file
// works on the one that is open.
func (c *callText) addEdit(call transcript.Call, openFile func() string) []transcript.FileChange {
	args := call.Args
	if from, to := movedPaths(call); from != "" {
		c.add("", from)
		c.add("\n", to)
		return []transcript.FileChange{{Op: transcript.Move, Path: from, To: to}}
	}
	file := value(args, pathKeys)
	if file != "" {
		c.add("", file)
	} else {
		file = openFile()
	}
	olds := values(args, oldTextKeys)
	for i, written := range values(args, newTextKeys) {
		r := c.add("\n", written)
		if i < len(olds) {
			c.parts[len(c.parts)-1] = changedLines(c.String(), r, strings.TrimSpace(olds[i]))
		}
	}
	if file == "" {
		return nil
	}
	change := transcript.FileChange{Op: transcript.Modify, Path: file}
	switch foldName(cmp.Or(value(args, []string{"type"}), value(args, commandKeys), shortToolName(call.Name))) {
	case "create", "createfile":
		change.Op = transcript.Create
	case "delete", "deletefile", "removefile":
		change.Op = transcript.Delete
	}
	return []transcript.FileChange{change}
}

// movedPaths returns the two paths of a call that moves a file, or "" twice.
func movedPaths(call transcript.Call) (from, to string) {
	if name := shortToolName(call.Name); !foldsTo(name, "movefile") && !foldsTo(name, "renamefile") {
		return "", ""
	}
	from = value(call.Args, []string{"source", "sourcepath", "src", "from", "oldpath", "path"})
	to = value(call.Args, []string{"destination", "destinationpath", "dest", "dst", "to", "newpath"})
	if from == "" || to == "" {
		return "", ""
	}
	return from, to
}

// changedLines returns r without the whole lines at its ends that old has there too.
func changedLines(s string, r text.Range, old string) text.Range {
	written, before := strings.Split(r.Of(s), "\n"), strings.Split(old, "\n")
	for len(written) > 0 && len(before) > 0 && written[0] == before[0] {
		r.Start = min(r.End, r.Start+len(written[0])+1)
		written, before = written[1:], before[1:]
	}
	for len(written) > 0 && len(before) > 0 && written[len(written)-1] == before[len(before)-1] {
		r.End = max(r.Start, r.End-len(written[len(written)-1])-1)
		written, before = written[:len(written)-1], before[:len(before)-1]
	}
	return r.Trim(s)
}

// patchOf returns the argument that is a patch, alone or given to apply_patch, or "".
func patchOf(args []transcript.Arg) string {
	const reach = 200 // bytes, for a cd and the command
	for _, arg := range args {
		before, _, found := strings.Cut(text.Head(arg.Value, reach), transcript.PatchStart)
		if !found || hasKey(arg, newTextKeys) {
			continue
		}
		if strings.TrimSpace(before) == "" || text.ContainsAny(before, "apply_patch <<", "apply_patch '") {
			return arg.Value
		}
	}
	return ""
}

var patchHeads = []struct {
	opening string
	op      transcript.FileOp
}{{"*** Update File: ", transcript.Modify}, {"*** Add File: ", transcript.Create}, {"*** Delete File: ", transcript.Delete}}

// addPatch adds a patch, and returns the changes that it tries. Its parts are the line
// that names each file, and the first run of added lines below that.
func (c *callText) addPatch(patch string) []transcript.FileChange {
	c.add("", patch)
	c.parts = nil
	var changes []transcript.FileChange
	at, added := 0, text.Range{}
	for line := range strings.Lines(c.String()) {
		r := text.Range{Start: at, End: at + len(line)}
		at = r.End
		for _, head := range patchHeads {
			if file, ok := strings.CutPrefix(line, head.opening); ok {
				changes = append(changes, transcript.FileChange{Op: head.op, Path: strings.TrimSpace(file)})
				c.parts, added = append(c.parts, r), text.Range{}
			}
		}
		if len(changes) == 0 {
			continue
		}
		switch to, moves := strings.CutPrefix(line, "*** Move to: "); {
		case moves:
			last := &changes[len(changes)-1]
			last.Op, last.To = transcript.Move, strings.TrimSpace(to)
		case line[0] == '+' && added.End == 0:
			c.parts, added = append(c.parts, r), r
		case line[0] == '+' && added.End == r.Start:
			added.End, c.parts[len(c.parts)-1].End = r.End, r.End
		}
	}
	for i, part := range c.parts {
		c.parts[i] = part.Trim(c.String())
	}
	return changes
}
