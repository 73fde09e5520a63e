package atoms

import (
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Parts of the note on the latest run of a check.
const (
	noteLatestRun = "latest run"
	noteCommitted = "a commit followed"
)

// extractChecks adds the latest run of each check. A failure stays open, as a
// support, until a later run covers it.
func (x *extraction) extractChecks() {
	const most, mostPinned, exitNotFound = 16, 2, 127
	var later, passed []check
	shown, pinned, committed := 0, 0, false
	for i := len(x.steps) - 1; i >= 0 && shown < most; i-- {
		st := &x.steps[i]
		if st.action != Run || st.state == declined || st.exit == exitNotFound {
			continue
		}
		checks := x.checksOf(st.shell)
		committedLater := committed || strings.Contains(x.Passages[st.first].Note, noteCommitted)
		committed = committed || st.state == finished && st.shell.runs("git", "commit")
		if coversAll(later, checks, check.covers) {
			continue
		}
		_, failing := x.excerpt(st)
		style := x.noteCheck(i, failing, coversAll(passed, checks, check.mayCover))
		if committedLater && style.pin == PinOpenLoop { // still shown, but the work has moved on
			x.Passages[st.mainArg()].addNote(noteCommitted)
			style.pin = Unpinned
		}
		if st.state == finished || st.state == failed { // a run without a verdict settles nothing
			later = append(later, checks...)
		}
		if st.state == finished && !failing {
			passed = append(passed, checks...)
		}
		shown++
		if style.pin == PinOpenLoop {
			if pinned++; pinned > mostPinned {
				style.pin = Unpinned
			}
		}
		if i == len(x.steps)-1 {
			style.pin = PinState
		}
		x.addStep(i, style)
	}
	x.totals.checked = x.totals.checked || shown > 0
}

func coversAll(later, checks []check, covers func(later, earlier check) bool) bool {
	return !slices.ContainsFunc(checks, func(c check) bool {
		return !slices.ContainsFunc(later, func(l check) bool { return covers(l, c) })
	})
}

// noteCheck notes the outcome of the latest run of a check, and returns the style
// in which to show it. A broader check that passed since has overtaken it.
func (x *extraction) noteCheck(index int, failing, overtaken bool) stepStyle {
	st := &x.steps[index]
	call := &x.Passages[st.mainArg()]
	call.Note = noteLatestRun
	call.addNote(st.status())
	if failing && st.state != failed {
		call.addNote("output shows errors")
	}
	edits := st.editsSince + x.editsAfter(index)
	if edits > 0 {
		call.addNote(count(edits, "edit") + " since")
	}
	style := stepStyle{section: CurrentWork, tier: TierChecks, importance: x.w.State * x.recency(call.Seq)}
	style.brief = st.exit == 0 || edits > nowSteps // the status says it all, or the output is stale
	switch {
	case overtaken && !failing:
		style.tier, style.importance = TierOpen, style.importance/x.w.Cue/x.w.Cue
	case overtaken:
		call.addNote("a broader check passed later")
		style.importance /= x.w.Cue
	case failing:
		style.pin, style.importance = PinOpenLoop, style.importance*x.w.Cue
		x.lastFailure = max(x.lastFailure, call.Seq)
		if len(x.steps)-index > nowSteps {
			style.section = ErrorsAndFixes
		}
	}
	return style
}

// editsAfter counts the changes to files that were applied after a step.
func (x *extraction) editsAfter(step int) int {
	first := sort.Search(len(x.changes), func(i int) bool { return x.changes[i].step > step })
	n := 0
	for _, c := range x.changes[first:] {
		if x.steps[c.step].state == finished && !isPlanPath(c.path) {
			n++
		}
	}
	return n
}

// count returns a phrase such as "1 edit" or "3 edits".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// countIn returns the number that stands before noun in text, or 0.
func countIn(text, noun string) int {
	before, _, found := strings.Cut(text, " "+noun)
	if !found {
		return 0
	}
	n, _ := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:])
	return n
}
