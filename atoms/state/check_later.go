package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/shell"
	"github.com/structural-compression/continuum/internal/text"
)

// A laterRun is a check that ran after the step at hand. A commit stands as one without a kind, for its hooks.
type laterRun struct {
	check
	step int
	// ended reports that it came to a verdict.
	ended, failing bool
	// tasks is the start of what it printed, if it may have run other tools.
	tasks string
	// passedHooks reports a commit that went through after hooks had run, in the folder hookDir.
	passedHooks bool
	hookDir     string
}

func (l laterRun) settles(earlier check) bool { return l.ended && l.covers(earlier) }

func (l laterRun) bearsOn(earlier check) bool {
	return l.kind != "" && l.isRelated(earlier) || l.shows(earlier) || l.passedHooks && !areApart(l.hookDir, earlier.dir)
}

// repeats reports whether l may be a check again, if with other flags or from a folder that is not known.
func (l laterRun) repeats(earlier check) bool {
	if l.dir != earlier.dir {
		return l.kind == earlier.kind && l.isPlaced != earlier.isPlaced
	}
	return l.kind == earlier.kind && l.runsAllOf(earlier)
}

func (l laterRun) overtakes(earlier check) bool {
	return l.ended && !l.failing && (l.kind != "" && l.mayCover(earlier) || l.shows(earlier))
}

// shows reports whether a hook or a task says that it ran the tool of another check.
func (l laterRun) shows(earlier check) bool {
	name := earlier.kind
	if name == "pre-commit" {
		name = "...Passed"
	}
	isNamed := checkTools[earlier.kind] || strings.Contains(earlier.kind, " ")
	if !isNamed || l.kind == earlier.kind || earlier.tests() && (earlier.dir != "" || len(earlier.modes) > 0) || !strings.Contains(l.tasks, name) {
		return false
	}
	for line := range strings.Lines(l.tasks) {
		// Hooks list their results, and task runners echo their commands.
		isReport := strings.Contains(line, "...Passed") || text.HasAnyPrefix(line, "> ", "$ ", "✔", "✓") || strings.Contains(line, "] $ ")
		if isReport && strings.Contains(line, name) {
			return true
		}
	}
	return false
}

// coversAll reports whether each of the checks has a later run that stands in a relation to it.
func coversAll(later []laterRun, checks []check, relation func(laterRun, check) bool) bool {
	return !slices.ContainsFunc(checks, func(c check) bool {
		return !slices.ContainsFunc(later, func(l laterRun) bool { return relation(l, c) })
	})
}

// latestRun returns the step of the latest run that stands in a relation to one of the checks, or None.
func latestRun(later []laterRun, checks []check, relation func(laterRun, check) bool) int {
	for _, l := range later {
		if slices.ContainsFunc(checks, func(c check) bool { return relation(l, c) }) {
			return l.step
		}
	}
	return None
}

// appendRuns returns later with the checks of a step.
func (r *record) appendRuns(later []laterRun, index int, checks []check) []laterRun {
	const reach = 2 << 10 // bytes
	ended, failing := r.cameToVerdict(index) && !r.wasMisused(index, checks), r.isFailing(index, checks)
	for _, c := range checks {
		run := laterRun{check: c, step: index, ended: ended && !c.isUnseen, failing: failing}
		if len(c.targets) == 0 && len(c.filters) == 0 && c.dir == "" {
			run.tasks = text.Head(r.calls[index].printed, reach)
		}
		later = append(later, run)
	}
	return later
}

// appendCommit returns later with the hooks of a step that commits.
func (r *record) appendCommit(later []laterRun, index int) []laterRun {
	later = r.appendRuns(later, index, []check{{}})
	commands, run := r.Steps[index].Script.Commands, &later[len(later)-1]
	at := slices.IndexFunc(commands, func(c shell.Command) bool { return c.Is("git", "commit") })
	run.passedHooks = passedHooks(commands[:at], r.calls[index].printed)
	run.hookDir = r.inRoot("", r.folderOf(index, commands[at]))
	return later
}

// hookMarks are printed by the usual runners of hooks.
var hookMarks = []string{"[pre-commit]", "...Passed", "husky", "lint-staged", "[STARTED] ", "lefthook"}

// passedHooks reports whether git's line for a commit follows output that is not of the commands before it.
func passedHooks(before []shell.Command, output string) bool {
	mayPrint := slices.ContainsFunc(before, func(c shell.Command) bool { return !c.IsSilent() && !c.Is("git", "add") })
	hasHooks := false
	for line := range strings.Lines(output) {
		if _, isCommit := readCommitLine(line); isCommit {
			return hasHooks
		}
		switch {
		case hasHooks:
		case mayPrint:
			hasHooks = text.ContainsAny(line, hookMarks...)
		default:
			hasHooks = strings.TrimSpace(line) != "" && !text.HasAnyPrefix(line, "warning: ", "hint: ", "The file will have", "Auto packing")
		}
	}
	return false
}
