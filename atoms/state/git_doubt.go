package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// doubt withdraws the claims that nothing was committed in a folder, or pushed. The folder
// "" stands for everywhere.
func (t *workTree) doubt(folder string) {
	t.doubtCommits(folder)
	t.doubtPushes()
}

// doubtClaims only withdraws the claims, for hearsay that is too weak to be mentioned.
func (t *workTree) doubtClaims() {
	t.doubtFiles("")
	t.doubtPushes()
}

// doubtCommits records that there may be a commit in a folder that the log does not show.
func (t *workTree) doubtCommits(folder string) {
	t.doubtFiles(folder)
	if n := len(t.commits); n > 0 && !IsScratch(folder) {
		t.commits[n-1].Facts.Unlisted = true
	}
}

func (t *workTree) doubtFiles(folder string) {
	t.reported = nil
	for _, f := range t.unsaved() {
		if f.Facts.Saved != Stashed && (folder == "" || text.Holds(folder, f.Text)) {
			f.Facts.Saved = 0
		}
	}
}

func (t *workTree) doubtPushes() {
	for _, c := range t.recentCommits() {
		if c.Facts.Saved == Unpushed {
			c.Facts.Saved = 0
		}
	}
}

// mayCommit reports whether a program other than git commits or pushes, by its name.
func mayCommit(c shell.Command) bool {
	if c.HandlesText() || c.Is("gh") || c.Is("pre-commit") || len(c.Effects()) > 0 {
		return false
	}
	isOtherSystem := slices.Contains([]string{"jj", "gt", "hg", "sl", "svn", "but", "cz"}, c.Program())
	if isOtherSystem {
		return !slices.ContainsFunc([]string{"log", "st", "status", "diff", "show", "help"}, func(verb string) bool { return c.Is(c.Program(), verb) })
	}
	if c.Is("npm", "version") || c.Is("xargs", "git") {
		return true
	}
	words := append([]string{c.Program()}, c.Operands()...)
	return slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
		return !text.ContainsAny(word, " ", "pre-") && text.ContainsAny(word, "commit", "push", "release", "ship") && word != "pushd"
	})
}

// applyUnseenGit records a commit or a push that none of a script's commands stands for,
// because the script could not be read or because a program of its own ran git.
func (r *record) applyUnseenGit(tree *workTree, index int) {
	step := &r.Steps[index]
	script, output := r.Passages[step.Call].Text, r.calls[index].printed
	if n := len(step.Script.Commands); n > 0 && n <= mostCommands {
		if !step.Script.OnlyLooks() && !step.Script.Runs("git") && (showsSaving(output) || runsSaving(script)) {
			tree.doubt("")
		}
		return
	}
	if !strings.Contains(script, "git ") {
		return
	}
	for _, subcommand := range []string{"commit", "push"} {
		if strings.Contains(script, " "+subcommand) {
			r.applyGit(tree, index, shell.Command{Words: []string{"git", subcommand}, Reach: shell.Maybe})
		}
	}
	tree.doubtFiles("")
}

// showsSaving reports whether an output holds git's report of a commit or a push.
func showsSaving(output string) bool {
	return strings.Contains(output, " changed") && len(commitLines(output)) > 0 ||
		strings.Contains(output, " -> ") && len(pushedBranches(output)) > 0
}

func runsSaving(script string) bool { return text.ContainsAny(script, "git commit", "git push") }

// mayHaveSaved reports whether a step whose effects are not seen may have committed or pushed.
func (r *record) mayHaveSaved(index int) bool {
	step, call := &r.Steps[index], &r.Passages[r.Steps[index].Call]
	switch {
	case call.Facts.Outcome == Declined, call.Facts.Outcome == NeverRan:
		return false
	case step.Action == Delegate && r.onlyReads(index):
		return false
	case step.Action == Delegate: // its task or its report speaks of that, or it has not reported
		return step.Output.Len() == 0 || speaksOfSaving(call.Text) || speaksOfSaving(r.output(step))
	case step.Action == Act && text.ContainsAny(foldName(call.Tag), "commit", "push"):
		return true
	}
	isUnread := step.Action == Act || step.Action == Other || step.Action == Run && call.Facts.Outcome == NoResult
	return isUnread && runsSaving(call.Text)
}

func speaksOfSaving(s string) bool { return text.ContainsAny(s, "ommit", "push", "Push") }

// tellsOfSaving reports whether the user says that they have committed or pushed, or does so
// through the host's shell.
func tellsOfSaving(item Item) bool {
	switch item.Speaker {
	case User:
		return text.ContainsAny(item.Text, "ommitted", "ommited", "pushed", "Pushed", "已提交", "已推送")
	case Host:
		return strings.HasPrefix(item.Text, "<bash-input>") && speaksOfSaving(text.FirstLine(item.Text))
	default:
		return false
	}
}
