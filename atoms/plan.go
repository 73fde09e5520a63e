package atoms

import "strings"

// extractPlan adds the latest plan that the user did not decline. Its headings and
// verification steps are open work; the rest competes as prose.
func (x *extraction) extractPlan() {
	for i := len(x.steps) - 1; i >= x.firstStep; i-- {
		st := &x.steps[i]
		plan := st.arg([]string{"plan"})
		if st.action != Propose || plan == none || st.state == declined || st.state == failed {
			continue
		}
		x.takeStep(st)
		p := &x.Passages[plan]
		p.Speaker, p.Tag, p.Note = Plan, "", "proposed"
		if st.result != none && strings.Contains(prefix(x.Passages[st.result].Text, blockTokens), "approved") {
			p.Note = "approved"
		}
		x.addPlan(plan)
		return
	}
	for i := range x.firstPassage {
		if x.Passages[i].Speaker == Plan {
			x.addPlan(i)
		}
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
