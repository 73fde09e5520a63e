package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// addEdit adds an edit's path and new text, and returns the change that it tries. Its
// parts leave out the lines that the old text has too. An editor that names no file
// works on the one that is open.
func (c *callText) addEdit(args []transcript.Arg, openFile func() string) []transcript.FileChange {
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
	switch cmp.Or(value(args, []string{"type"}), value(args, commandKeys)) {
	case "create", "create_file":
		change.Op = transcript.Create
	case "delete_file":
		change.Op = transcript.Delete
	}
	return []transcript.FileChange{change}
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
		isContent := len(values([]transcript.Arg{arg}, newTextKeys)) > 0
		if found && !isContent && (strings.TrimSpace(before) == "" || text.ContainsAny(before, "apply_patch <<", "apply_patch '")) {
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

// The words by which an edit's result is judged.
var (
	confirmations = text.NewVocabulary(`ok done true success successful successfully succeeded updated created edited modified replaced applied
		patched wrote written saved overwritten inserted 成功 完成 已更 已写 已寫 已创 已修 已保`)
	doubts = text.NewVocabulary(`false fail failed failure error errors unable unsuccessful skipped rejected denied refused blocked aborted
		would will could should must if once until since pending awaiting preview dry proposed already unchanged identical 0
		未成 未完 未能 未修 未更 未保 未写 不成 失败 失敗 错误 錯誤 无法 無法`)
	undoings = text.NewVocabulary("rolled_back reverted undone discarded not_applied not_saved not_written dry_run")
)

// judgeEdit returns the outcome of an edit from its result. It is applied only if the
// result's first sentence speaks of success and raises no doubt, or the host vouches for it.
func judgeEdit(args []transcript.Arg, result string, vouched bool) Outcome {
	const reach = 300 // bytes
	if slices.Contains([]string{"true", "1"}, value(args, []string{"dryrun", "preview"})) {
		return DryRun
	}
	if reportsError(result) {
		return Failed
	}
	head := strings.TrimSpace(text.Head(result, reach))
	opening := text.FirstLine(head)
	if strings.HasPrefix(head, "{") {
		head = strings.NewReplacer(`"error":null`, "", `"error":""`, "").Replace(strings.Join(strings.Fields(head), ""))
		opening = strings.NewReplacer(",", " ", ":", " ", ".", " ").Replace(head)
	}
	claim, _, _ := strings.Cut(opening, ". ")
	claim, _, _ = strings.Cut(claim, " (file state ")
	// A path may hold any word.
	claim = strings.Join(slices.DeleteFunc(strings.Fields(claim), func(word string) bool {
		return strings.ContainsAny(strings.TrimRight(word, ".:,"), `/\.`)
	}), " ")
	afterwards, _, _ := strings.Cut(opening, "All occurrences of")
	if text.Negations.In(claim) || doubts.In(claim) || undoings.In(afterwards) || !vouched && !confirmations.In(claim) {
		return Unconfirmed
	}
	return Applied
}
