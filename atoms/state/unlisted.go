package state

import (
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// The words by which another agent's task is told to be one of changing files.
var (
	editingTasks = text.NewVocabulary(`implement implementing fix update add refactor write rewrite create migrate apply rename remove
		port edit simplify wire 实现 實作 修复 修正 修改`)
	readingTasks = text.NewVocabulary("review reviewer explore find read search research analyze analyse audit investigate plan design commit commits")
)

var (
	packageManagers = setOf("npm pnpm yarn bun uv poetry cargo go bundle composer")
	manifestChanges = setOf("add remove uninstall get update upgrade require lock")
)

// editsUnseen reports whether a step probably changes files that it does not spell out.
func (r *record) editsUnseen(index int) bool {
	step, call := &r.Steps[index], r.Passages[r.Steps[index].Call].Text
	if step.Action == Delegate {
		const title, task = 40, 200 // bytes
		isReading := r.onlyReads(index) || readingTasks.In(text.FirstLine(text.Head(call, title)))
		return !r.Facts(index).Outcome.wasRefused() && !isReading && editingTasks.In(text.Head(call, task))
	}
	commands := step.Script.Commands
	if step.Action != Run || !r.ran(index) || step.Script.OnlyLooks() {
		return false
	}
	// The text shows what lies inside another program, or in a script that could not be read.
	isSpelledOut := slices.ContainsFunc(commands, func(c shell.Command) bool { return len(c.Effects()) > 0 || c.Is("git") || c.Is("gh") })
	isRun := slices.ContainsFunc(commands, func(c shell.Command) bool { return interpreters[c.Program()] })
	if (isRun || !isSpelledOut) && text.ContainsAny(call, writings...) {
		return true
	}
	if slices.ContainsFunc(commands, func(c shell.Command) bool { return r.mayHaveWritten(index, c) }) {
		return true
	}
	return !isSpelledOut && text.ContainsAny(call, "sed -i", "perl -pi") || slices.ContainsFunc(commands, choosesFiles)
}

// mayHaveWritten reports whether a command writes to the project in a branch, and nothing shows whether that was taken.
func (r *record) mayHaveWritten(index int, c shell.Command) bool {
	return c.Reach == shell.Maybe && c.Unless == "" && slices.ContainsFunc(c.Effects(), func(effect shell.Effect) bool {
		file := r.pathOf(r.folderOf(index, c), effect.Path)
		return effect.Op == shell.Write && file != "" && !r.isOutside(file)
	})
}

// onlyReads reports whether a task went to one of Claude Code's agents that may change nothing.
func (r *record) onlyReads(index int) bool {
	agent := value(r.calls[index].Args, []string{"subagenttype"})
	return agent == "Explore" || agent == "Plan"
}

// writings are the usual ways in which a throwaway program rewrites a file.
var writings = []string{".write_text(", ").write(", " f.write", "writeFileSync(", "File.write("}

// choosesFiles reports whether a command edits files that its words do not name.
func choosesFiles(c shell.Command) bool {
	switch program := c.Program(); {
	case c.EditsInPlace():
		return len(c.Effects()) == 0 || c.Reach == shell.Maybe
	case program == "patch", c.Is("git", "apply"):
		return !c.Has("--check", "--stat", "--dry-run", "--cached")
	}
	return changesDependencies(c)
}

// changesDependencies reports whether a package manager rewrites a manifest or a lock file.
func changesDependencies(c shell.Command) bool {
	program := c.Program()
	if !packageManagers[program] || c.Has("-g", "--global", "--dry-run", "--check", "--locked", "--help") {
		return false
	}
	operands := c.Operands()
	addsByName := len(operands) > 1 && (operands[0] == "install" || operands[0] == "i") && program != "go" && program != "cargo"
	return addsByName || len(operands) > 0 && manifestChanges[operands[0]] || c.Is("go", "mod", "tidy") || c.Is("npm", "audit", "fix")
}

// doubtNamed withdraws what is said of the latest state of each known file that a text names.
func (t *workTree) doubtNamed(s, root string) {
	const reach = 32 << 10 // bytes
	named, inRoot := map[string]bool{}, root+"/"
	for word := range strings.FieldsFuncSeq(text.Head(s, reach), partsPaths) {
		named[strings.TrimPrefix(strings.TrimPrefix(word, "./"), inRoot)] = true
	}
	for _, f := range t.files[max(0, len(t.files)-mostFollowed):] {
		saved := f.Facts.Saved
		if t.byPath[f.Text] != f || f.Facts.Fate == Deleted || saved == Stashed || !named[f.Text] && !named[path.Base(f.Text)] {
			continue
		}
		f.Facts.Unlisted, f.Facts.Attempt = f.Facts.Unlisted || f.wasChanged(), Returned
		if saved != Uncommitted {
			f.commit, f.Facts.Saved = nil, 0
			t.follow(f)
		}
	}
}

// partsPaths reports whether a character stands between paths in a script.
func partsPaths(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '"', '\'', '`', '(', ')', '*', ',', ':', ';', '=':
		return true
	}
	return false
}

// wasLetGo reports whether the agent came back to a file after its edit failed, to compare it, or to leave
// it as it was for a commit or another request. The change was there already, or was made in another way.
func (r *record) wasLetGo(f *file, movedOnIn int) bool {
	const reach = 40 // steps
	if f.Facts.Attempt != Failed && f.Facts.Attempt != NeverRan {
		return false
	}
	next, _ := slices.BinarySearchFunc(r.Steps, f.Seq+1, func(step Step, seq int) int { return r.Passages[step.Call].Seq - seq })
	return slices.ContainsFunc(r.Steps[next:min(len(r.Steps), next+reach)], func(step Step) bool {
		call := &r.Passages[step.Call]
		isSettled := call.Seq < movedOnIn || step.Script.Runs("diff") || step.Script.Runs("cmp")
		return isSettled && step.Action != Edit && strings.Contains(call.Text, path.Base(f.Text))
	})
}
