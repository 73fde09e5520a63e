package state

import (
	"slices"

	"github.com/structural-compression/continuum/internal/text"
)

// trackChecks finds the latest run of each check. Only a later run that covers it, and
// that came to a verdict, replaces a run.
func (r *record) trackChecks(edits [][]string) {
	const most, exitNotFound = 24, 127
	var later []laterRun
	var editedSince []string
	switched := false
	for i := len(r.Steps) - 1; i >= 0; i-- {
		step := &r.Steps[i]
		facts := &r.Passages[step.Call].Facts
		carried := *facts
		facts.Latest, facts.Edits, facts.Switched = false, 0, false
		checks := r.checksOf(step)
		step.IsCheck = len(checks) > 0
		wasStarted := facts.Exit != exitNotFound && facts.Outcome != Declined && facts.Outcome != Unconfirmed && facts.Outcome != NeverRan
		if len(r.Checks) < most && wasStarted && (carried.Latest || !r.calls[i].carried) && !coversAll(later, checks, check.covers) {
			facts.Latest, facts.Edits, facts.Switched = true, carried.Edits+countWithin(checks, editedSince), switched || carried.Switched
			later = r.addCheck(i, checks, later)
		}
		editedSince, switched = append(editedSince, edits[i]...), switched || r.calls[i].switches
	}
}

// countWithin counts the paths that lie in the folder of one of the checks.
func countWithin(checks []check, paths []string) int {
	return len(slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.ContainsFunc(checks, func(c check) bool { return text.Holds(c.dir, path) || c.dir == "" && !text.IsAbsolute(path) })
	}))
}

// A laterRun is a check that came to a verdict.
type laterRun struct {
	check
	step    int
	failing bool
}

// coversAll reports whether each of the checks has a later run that stands in a relation to it.
func coversAll(later []laterRun, checks []check, relation func(later, earlier check) bool) bool {
	return !slices.ContainsFunc(checks, func(c check) bool {
		return !slices.ContainsFunc(later, func(l laterRun) bool { return relation(l.check, c) })
	})
}

// addCheck records the latest run of some checks, and returns later with it.
func (r *record) addCheck(index int, checks []check, later []laterRun) []laterRun {
	step := &r.Steps[index]
	facts := &r.Passages[step.Call].Facts
	passed := facts.Outcome == Exited && facts.Exit == 0
	isScript := len(checks) == 1 && text.IsFile(checks[0].kind) // its output may say anything
	run := Check{Step: index, Related: None, Failing: facts.IsFailure() || !passed && !isScript && showsFailure(r.output(step))}
	passes := slices.DeleteFunc(slices.Clone(later), func(l laterRun) bool { return l.failing })
	run.Overtaken = coversAll(passes, checks, check.mayCover)
	for _, l := range later {
		if run.Failing && slices.ContainsFunc(checks, l.isRelated) {
			run.Related, facts.RelatedIn = l.step, r.Passages[r.Steps[l.step].Call].Seq
			break
		}
	}
	r.Checks = append(r.Checks, run)
	if facts.Outcome == Returned || facts.Outcome == Exited || facts.Outcome == Failed {
		for _, c := range checks {
			later = append(later, laterRun{c, index, run.Failing})
		}
	}
	return later
}
