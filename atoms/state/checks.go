package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// trackChecks finds the latest run of each check. A later run that covers one replaces it;
// but only a run that came to a verdict replaces a failure.
func (r *record) trackChecks(edits [][]string) {
	const most, mostRuns = 24, 400
	var later []laterRun
	var editedSince, removedSince []string
	switched, unlisted := false, false
	for i := range slices.Backward(r.Steps) {
		facts := &r.Passages[r.Steps[i].Call].Facts
		carried := *facts
		facts.Latest, facts.Edits, facts.Switched, facts.Unlisted = false, 0, false, false
		checks := r.checksOf(i)
		r.Steps[i].IsCheck = len(checks) > 0
		if len(checks) == 0 { // nothing else tells of a package manager's edits, if its request is not shown
			facts.Unlisted = carried.Unlisted || r.calls[i].editsUnseen && slices.ContainsFunc(r.Steps[i].Script.Commands, changesDependencies)
		}
		hasRoom := len(r.Checks) < most && len(later) < mostRuns
		isCandidate := len(checks) > 0 && hasRoom && (carried.Latest || carried.RelatedIn > 0 || !r.calls[i].carried)
		switch {
		case isCandidate && slices.ContainsFunc(removedSince, func(folder string) bool { return text.Holds(folder, checks[0].dir) }):
		case !isCandidate || !r.startedChecks(i) || coversAll(later, checks, laterRun.settles):
		case r.wasMisused(i, checks) && latestRun(later, checks, laterRun.bearsOn) != None:
		case coversAll(later, checks, laterRun.covers) && (!r.cameToVerdict(i) || !r.isFailing(i, checks)):
			later = r.appendRuns(later, i, checks)
		default:
			r.addCheck(i, checks, later)
			facts.Latest = facts.RelatedIn == 0
			facts.Edits, facts.Switched = carried.Edits+r.countWithin(checks, editedSince), switched || carried.Switched
			facts.Unlisted = unlisted || carried.Unlisted
			later = r.appendRuns(later, i, checks)
		}
		if hasRoom && r.Steps[i].Script.Runs("git", "commit") && r.ran(i) {
			later = r.appendCommit(later, i)
		}
		if hasRoom && len(removedSince) < mostRuns {
			removedSince = append(removedSince, r.trialsRemoved(i)...)
		}
		editedSince = append(editedSince, edits[i]...)
		switched, unlisted = switched || r.calls[i].switches, unlisted || r.calls[i].editsUnseen
	}
}

// trialsRemoved returns the temporary folders that a step removes. What was checked there was a trial.
func (r *record) trialsRemoved(index int) (folders []string) {
	for _, c := range r.Steps[index].Script.Commands {
		if !c.Is("rm") || !r.succeeded(index, c) {
			continue
		}
		for _, effect := range c.Effects() {
			if folder := r.pathOf(r.folderOf(index, c), effect.Path); IsScratch(folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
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
	return facts.IsFailure() || !passed && !isScript && ShowsFailure(r.calls[index].printed)
}

// countWithin counts the paths that lie in the folder of one of the checks. Without a root, any may.
func (r *record) countWithin(checks []check, paths []string) (n int) {
	for _, path := range paths {
		isInRoot := !text.IsAbsolute(path) || r.Root == ""
		if slices.ContainsFunc(checks, func(c check) bool { return text.Holds(c.dir, path) || c.dir == "" && isInRoot }) {
			n++
		}
	}
	return n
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
