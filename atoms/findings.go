package atoms

import (
	"slices"
	"strings"
)

// currentWindow is the number of latest messages that count as current work.
const currentWindow = 40

// extractFindings adds the prose that no other extractor took: what the assistant
// said between calls, other agents' reports, documents that it wrote, and
// what the host injected.
func (x *extraction) extractFindings() {
	afterFailure := map[int]bool{}
	reports := map[int]bool{}
	for i := x.firstStep; i < len(x.steps); i++ {
		st := &x.steps[i]
		switch {
		case st.state == failed:
			afterFailure[x.Passages[st.result].Seq+1] = true
		case st.state == finished && st.action == Delegate: // unless it only says that an agent has started
			reports[st.result] = !strings.Contains(lineAt(x.Passages[st.result].Text, 0), "launched")
		case st.state == finished && st.action == Edit && strings.HasSuffix(st.path, ".md"):
			reports[st.arg(newTextKeys)] = true
		}
	}
	for i := range slices.Backward(x.taken) {
		if len(x.Atoms) >= mostAtoms {
			return
		}
		p := &x.Passages[i]
		if x.taken[i] || p.Speaker != Assistant && p.Speaker != Summary && p.Speaker != Host && !reports[i] {
			continue
		}
		style := proseStyle{section: CriticalContext, tier: TierOpen, importance: x.w.Report * x.recency(p.Seq), adjust: x.dropDisproved(p.Seq)}
		switch p.Speaker {
		case Assistant:
			style.importance = x.w.Prose * x.recency(p.Seq)
			if turn := x.turnAt(p.Seq); turn != none && x.turns[turn].reply != none {
				style.importance /= x.w.Cue // its turn's reply sums it up
			}
			if x.isCurrent(p.Seq) {
				style.section = CurrentWork
			} else if afterFailure[p.Seq] {
				style.section = ErrorsAndFixes
			}
		case Summary: // it stands for a whole span, so it does not age
			style.importance = x.w.Reply
		case Host:
			if !x.isHostReport(i) {
				continue
			}
		default:
		}
		first, end := x.addProse(i, style)
		x.linkFix(p.Seq, first, end)
	}
}

// isCurrent reports whether message seq is a recent part of work that no reply has
// summed up.
func (x *extraction) isCurrent(seq int) bool {
	turn := x.turnAt(seq)
	return x.Last-seq <= currentWindow && (turn == none || x.turns[turn].answeredIn == 0)
}
