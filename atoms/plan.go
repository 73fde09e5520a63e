package atoms

import (
	"slices"
	"strings"
)

// extractPlan adds the latest plan that the user did not decline, whether it was put
// up for approval or written to a file. Its headings and verification steps are open
// work; the rest competes as prose.
func (x *extraction) extractPlan() {
	x.extractPlanningMode()
	declinedNext := false
	for i := len(x.steps) - 1; i >= x.firstStep; i-- {
		st := &x.steps[i]
		plan := st.arg([]string{"plan"})
		switch {
		case st.state == declined || st.state == failed:
			declinedNext = declinedNext || st.action == Propose
		case st.action == Propose && plan != none:
			x.takeStep(st)
			p := &x.Passages[plan]
			p.Speaker, p.Tag, p.Note = Plan, "", "awaiting approval"
			importance := x.w.Prose
			if st.result != none && isApproval(x.Passages[st.result].Text) {
				p.Note = "approved"
			} else if st.result != none {
				p.Note, importance = "not approved", x.w.Prose/x.w.Cue
				x.addQuote(PendingJobs, TierOpenWork, PinOpenLoop, x.w.State, x.opening(plan, blockTokens/3), x.opening(st.result, blockTokens))
			}
			x.addPlan(plan, i, importance)
			return
		case isPlanFile(st) && !declinedNext:
			x.addPlan(st.arg(newTextKeys), i, x.w.Prose)
			x.takeStep(st)
			return
		}
	}
	for i := range x.firstPassage {
		if x.Passages[i].Speaker == Plan {
			x.addPlan(i, len(x.steps), x.w.Prose)
		}
	}
}

// isPlanFile reports whether a step writes a whole document that is named as a plan.
func isPlanFile(st *step) bool {
	return st.action == Edit && isPlanPath(st.path) && st.arg(oldTextKeys) == none && st.arg(newTextKeys) != none
}

func isPlanPath(path string) bool {
	return strings.HasSuffix(path, ".md") && strings.Contains(strings.ToLower(path), "plan")
}

// isApproval reports whether the first sentence of a result says that a plan is approved.
func isApproval(result string) bool {
	sentence, _, _ := strings.Cut(prefix(result, blockTokens), ".")
	said := slices.Collect(words(sentence))
	return slices.Contains(said, "approved") && !slices.ContainsFunc(said, func(word string) bool { return word == "not" || strings.HasSuffix(word, "n't") })
}

// extractPlanningMode adds the host's restrictions, if the agent has entered a
// planning mode and has neither left it nor begun to edit.
func (x *extraction) extractPlanningMode() {
	for i := len(x.steps) - 1; i >= x.firstStep; i-- {
		st := &x.steps[i]
		leftEarlier := st.action == Propose && st.state == declined && x.turnAt(x.Passages[st.first].Seq) < len(x.turns)-1
		if leftEarlier || st.action == Edit && st.state == finished && !isPlanPath(st.path) {
			return
		}
		if st.action != Propose || st.state != finished {
			continue
		}
		if !strings.HasPrefix(foldName(x.Passages[st.first].Tag), "enter") {
			return
		}
		spans := []Span{x.Whole(st.first)}
		text := x.Passages[st.result].Text
		for _, b := range splitBlocks(text, 0, len(prefix(text, shortRequest))) {
			if readCues(text[b.start:b.end], nil)&cueRule != 0 {
				spans = append(spans, Span{st.result, b.start, b.end})
			}
		}
		x.addQuote(CriticalContext, TierOpenWork, PinOpenLoop, x.w.State, spans...)
		return
	}
}

// addPlan adds the plan of a step. One that was revised since is only prose.
func (x *extraction) addPlan(passage, step int, importance float64) {
	revisions := 0
	for _, c := range x.changes {
		if c.step > step && isPlanPath(c.path) && x.steps[c.step].state == finished {
			revisions++
		}
	}
	if revisions > 0 {
		x.Passages[passage].addNote(count(revisions, "revision") + " since")
		importance /= x.w.Cue
	}
	verifying := false
	style := proseStyle{section: PendingJobs, tier: TierOpen, importance: importance * x.turnRecency(x.Passages[passage].Seq), literal: true, outline: true}
	style.adjust = func(a *Atom, b block, cues cue) float64 {
		if b.shape == heading {
			verifying = cues&cueVerification != 0
		}
		// A heading of a word or two, such as "Context", outlines nothing.
		const shortestHeading = 5 // tokens
		if b.shape == heading && a.Size < shortestHeading {
			return 0
		}
		// To-dos, where there are any, outline the work better than headings do.
		if (b.shape == heading && x.totals.todos == 0 || verifying) && importance >= x.w.Prose {
			a.Tier = TierOpenWork
			return 1
		}
		return 1 / x.w.Cue
	}
	x.addProse(passage, style)
}
