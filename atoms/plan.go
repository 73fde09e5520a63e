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
	for i := len(x.steps) - 1; i >= x.firstStep; i-- {
		st := &x.steps[i]
		plan := st.arg([]string{"plan"})
		switch {
		case st.state == declined || st.state == failed:
		case st.action == Propose && plan != none:
			x.takeStep(st)
			p := &x.Passages[plan]
			p.Speaker, p.Tag, p.Note = Plan, "", "proposed"
			if st.result != none && strings.Contains(prefix(x.Passages[st.result].Text, blockTokens), "approved") {
				p.Note = "approved"
			}
			x.addPlan(plan)
			return
		case isPlanFile(st) && !x.wasDeclined(i):
			x.addPlan(st.arg(newTextKeys))
			x.takeStep(st)
			return
		}
	}
	for i := range x.firstPassage {
		if x.Passages[i].Speaker == Plan {
			x.addPlan(i)
		}
	}
}

// isPlanFile reports whether a step writes a whole document that is named as a plan.
func isPlanFile(st *step) bool {
	return st.action == Edit && strings.HasSuffix(st.path, ".md") && strings.Contains(strings.ToLower(st.path), "plan") &&
		st.arg(oldTextKeys) == none && st.arg(newTextKeys) != none
}

// wasDeclined reports whether the user declined the next proposal after a step.
func (x *extraction) wasDeclined(index int) bool {
	next := slices.IndexFunc(x.steps[index:], func(st step) bool { return st.action == Propose })
	return next >= 0 && x.steps[index+next].state == declined
}

// extractPlanningMode adds the host's restrictions, if the agent has entered a
// planning mode and not left it.
func (x *extraction) extractPlanningMode() {
	for i := len(x.steps) - 1; i >= x.firstStep; i-- {
		st := &x.steps[i]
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

func (x *extraction) addPlan(passage int) {
	verifying := false
	style := proseStyle{section: PendingJobs, tier: TierOpen, importance: x.w.Prose * x.turnRecency(x.Passages[passage].Seq), literal: true}
	style.adjust = func(a *Atom, b block, cues cue) float64 {
		if b.shape == heading {
			verifying = cues&cueVerification != 0
		}
		// A heading of a word or two, such as "Context", outlines nothing.
		const shortestHeading = 5 // tokens
		if b.shape == heading && a.Size < shortestHeading {
			return 0
		}
		if b.shape == heading || verifying {
			a.Tier = TierOpenWork
			return 1
		}
		return 1 / x.w.Cue
	}
	x.addProse(passage, style)
}
