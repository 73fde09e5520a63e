package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// A laterRun is a check that ran after the step at hand.
type laterRun struct {
	check
	step int
	// ended reports that it came to a verdict.
	ended, failing bool
}

func (l laterRun) settles(earlier check) bool { return l.ended && l.covers(earlier) }

// trackChecks finds the latest run of each check. A later run that covers one replaces it;
// but only a run that came to a verdict replaces a failure.
func (r *record) trackChecks(edits [][]string) {
	const most, mostRuns = 24, 400
	var later []laterRun
	var editedSince []string
	switched := false
	for i := range slices.Backward(r.Steps) {
		facts := &r.Passages[r.Steps[i].Call].Facts
		carried := *facts
		facts.Latest, facts.Edits, facts.Switched = false, 0, false
		checks := r.checksOf(i)
		r.Steps[i].IsCheck = len(checks) > 0
		hasRoom := len(r.Checks) < most && len(later) < mostRuns
		isCandidate := len(checks) > 0 && hasRoom && (carried.Latest || carried.RelatedIn > 0 || !r.calls[i].carried)
		switch {
		case !isCandidate || !r.startedChecks(i) || coversAll(later, checks, laterRun.settles):
		case coversAll(later, checks, laterRun.covers) && (!r.cameToVerdict(i) || !r.isFailing(i, checks)):
			later = r.appendRuns(later, i, checks)
		default:
			facts.Latest = !coversAll(later, checks, laterRun.covers) // a failure outlasts a later run without a verdict
			facts.Edits, facts.Switched = carried.Edits+countWithin(checks, editedSince), switched || carried.Switched
			r.addCheck(i, checks, later)
			later = r.appendRuns(later, i, checks)
		}
		editedSince, switched = append(editedSince, edits[i]...), switched || r.calls[i].switches
	}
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

// addCheck records the latest run of some checks.
func (r *record) addCheck(index int, checks []check, later []laterRun) {
	run := Check{Step: index, Related: None, Failing: r.isFailing(index, checks)}
	run.Overtaken = coversAll(later, checks, func(l laterRun, c check) bool { return l.ended && !l.failing && l.mayCover(c) })
	related := slices.IndexFunc(later, func(l laterRun) bool { return slices.ContainsFunc(checks, l.isRelated) })
	if run.Failing && related != None {
		run.Related = later[related].step
		r.Passages[r.Steps[index].Call].Facts.RelatedIn = r.Passages[r.Steps[run.Related].Call].Seq
	}
	r.Checks = append(r.Checks, run)
}

// appendRuns returns later with the checks of a step.
func (r *record) appendRuns(later []laterRun, index int, checks []check) []laterRun {
	ended, failing := r.cameToVerdict(index), r.isFailing(index, checks)
	for _, c := range checks {
		later = append(later, laterRun{c, index, ended && !c.isUnseen, failing})
	}
	return later
}
