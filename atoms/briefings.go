package atoms

import (
	"path"
	"slices"
	"strings"
)

// isBriefing reports whether a step reads a document that the request of its turn
// names, or a short one that the turn opens with, as when the user attached it.
func (x *extraction) isBriefing(index int) bool {
	st := &x.steps[index]
	turn := x.turnAt(x.Passages[st.first].Seq)
	if turn == none || !strings.HasSuffix(st.path, ".md") && !strings.HasSuffix(st.path, ".txt") {
		return false
	}
	request := x.turns[turn].request
	if opens := index == 0 || x.steps[index-1].first < request; opens && x.isShortDocument(st) {
		return true
	}
	return slices.ContainsFunc(x.Passages[max(0, request-1):request+2], func(p Passage) bool {
		return (p.Speaker == User || p.Speaker == Host) && strings.Contains(prefix(p.Text, shortRequest), path.Base(st.path))
	})
}

func (x *extraction) isShortDocument(st *step) bool {
	return fits(x.Text(x.body(st)), 2*shortRequest)
}

// extractBriefings adds the documents that the user pointed the agent to. They say what
// the work is, so they age by turns alone, and a short one is as good as the request.
func (x *extraction) extractBriefings() {
	const most = 8
	found := 0
	for i := len(x.steps) - 1; i >= x.firstStep && found < most; i-- {
		st := &x.steps[i]
		if st.state != finished || st.action == Edit || !x.isBriefing(i) {
			continue
		}
		p := &x.Passages[st.result]
		style := proseStyle{section: CriticalContext, tier: TierOpen, importance: x.w.Report * x.turnRecency(p.Seq)}
		if x.turnAt(p.Seq) == len(x.turns)-1 && x.isShortDocument(st) {
			style.tier, style.importance = TierUser, x.w.Request
		}
		first, end := x.addProse(st.result, style)
		for a := first; a < end; a++ {
			x.Atoms[a].Context = append(x.Atoms[a].Context, x.opening(st.mainArg(), blockTokens))
		}
		x.takeStep(st)
		found++
	}
}
