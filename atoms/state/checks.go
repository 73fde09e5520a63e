package state

import (
	"slices"
	"strings"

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
}

func (l laterRun) settles(earlier check) bool { return l.ended && l.covers(earlier) }

func (l laterRun) bearsOn(earlier check) bool {
	return l.kind != "" && l.isRelated(earlier) || l.shows(earlier)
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

// trackChecks finds the latest run of each check. A later run that covers one replaces it;
// but only a run that came to a verdict replaces a failure.
func (r *record) trackChecks(edits [][]string) {
	const most, mostRuns = 24, 400
	var later []laterRun
	var editedSince []string
	switched, unlisted := false, false
	for i := range slices.Backward(r.Steps) {
		facts := &r.Passages[r.Steps[i].Call].Facts
		carried := *facts
		facts.Latest, facts.Edits, facts.Switched, facts.Unlisted = false, 0, false, false
		checks := r.checksOf(i)
		r.Steps[i].IsCheck = len(checks) > 0
		hasRoom := len(r.Checks) < most && len(later) < mostRuns
		isCandidate := len(checks) > 0 && hasRoom && (carried.Latest || carried.RelatedIn > 0 || !r.calls[i].carried)
		switch {
		case !isCandidate || !r.startedChecks(i) || coversAll(later, checks, laterRun.settles):
		case r.wasMisused(i, checks) && latestRun(later, checks, laterRun.bearsOn) != None:
		case coversAll(later, checks, laterRun.covers) && (!r.cameToVerdict(i) || !r.isFailing(i, checks)):
			later = r.appendRuns(later, i, checks)
		default:
			r.addCheck(i, checks, later)
			facts.Latest = facts.RelatedIn == 0
			facts.Edits, facts.Switched = carried.Edits+countWithin(checks, editedSince), switched || carried.Switched
			facts.Unlisted = unlisted || carried.Unlisted
			later = r.appendRuns(later, i, checks)
		}
		if hasRoom && r.Steps[i].Script.Runs("git", "commit") && r.ran(i) {
			later = r.appendRuns(later, i, []check{{}})
		}
		editedSince = append(editedSince, edits[i]...)
		switched, unlisted = switched || r.calls[i].switches, unlisted || r.calls[i].editsUnseen
	}
}

// misuses are how tools say that they were called wrongly, or found nothing to check.
var misuses = []string{
	"unexpected argument", "unknown option", "unknown flag", "unknown command", "unrecognized argument", "unrecognized option",
	"provided but not defined", "no such command", "missing script", "script not found", "no rule to make target", "could not find `cargo.toml`",
	"file or directory not found", "no such file or directory (os error", "matched no packages", "does not contain main module",
	"did not match any", "no library targets", "no test files found", "no tests found", "can't open file",
}

// wasMisused reports whether a step's checks failed before they had looked at the code.
func (r *record) wasMisused(index int, checks []check) bool {
	const longest = 1500 // bytes
	if len(r.calls[index].printed) > longest {
		return false
	}
	output := strings.ToLower(r.calls[index].printed)
	return text.ContainsAny(output, misuses...) && (r.isFailing(index, checks) || !text.ContainsAny(output, "pass", "ok"))
}

// startedChecks reports whether the tools of a step's checks were found, and allowed to run.
func (r *record) startedChecks(index int) bool {
	const exitNotFound, shortOutput = 127, 200
	facts, output := r.Facts(index), r.calls[index].printed
	if facts.Exit == exitNotFound || facts.Outcome.wasRefused() {
		return false
	}
	if len(output) > shortOutput || strings.Count(output, "\n") > 1 || r.calls[index].exitedZero && facts.Outcome == Exited {
		return true
	}
	return !text.ContainsAny(output, "command not found", "No module named pytest") && (facts.Outcome == Exited || !refuses(output))
}

func (r *record) cameToVerdict(index int) bool {
	outcome := r.Facts(index).Outcome
	return outcome == Returned || outcome == Exited || outcome == Failed && !refuses(r.calls[index].printed)
}

// isFailing reports whether a step's checks failed, by its status or by its output.
func (r *record) isFailing(index int, checks []check) bool {
	facts := r.Facts(index)
	passed := facts.Outcome == Exited && facts.Exit == 0
	isScript := len(checks) == 1 && text.IsFile(checks[0].kind) // its output may say anything
	return facts.IsFailure() || !passed && !isScript && showsFailure(r.calls[index].printed)
}

// countWithin counts the paths that lie in the folder of one of the checks.
func countWithin(checks []check, paths []string) (n int) {
	for _, path := range paths {
		if slices.ContainsFunc(checks, func(c check) bool { return text.Holds(c.dir, path) || c.dir == "" && !text.IsAbsolute(path) }) {
			n++
		}
	}
	return n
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

// addCheck records the latest run of some checks.
func (r *record) addCheck(index int, checks []check, later []laterRun) {
	run := Check{Step: index, Related: None, Failing: r.isFailing(index, checks), Overtaken: coversAll(later, checks, laterRun.overtakes)}
	relation := laterRun.repeats
	if run.Overtaken {
		relation = laterRun.overtakes
	} else if run.Failing {
		relation = laterRun.bearsOn
	}
	related := latestRun(later, checks, relation)
	if related != None {
		r.Passages[r.Steps[index].Call].Facts.RelatedIn = r.Passages[r.Steps[related].Call].Seq
	}
	if run.Failing {
		run.Related = related
	}
	r.Checks = append(r.Checks, run)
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
