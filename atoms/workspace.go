package atoms

import (
	"slices"
	"strings"
)

// noteRoot marks a directory that is also the root.
const noteRoot = "root"

// extractWorkspace adds the directory, the branch, commits, things that were
// created elsewhere, and commands that worked.
func (x *extraction) extractWorkspace() {
	dir, root := x.place.dir, x.place.root
	if dir.Text == root.Text {
		dir.Note, root.Text = noteRoot, ""
	}
	for _, fact := range []Passage{root, dir, x.place.branch} {
		if fact.Text != "" {
			x.addFact(fact, CriticalContext, TierWorkspace, PinState, x.w.State)
		}
	}
	const most = 24
	first := len(x.Atoms)
	seen := map[string]bool{}
	for i := len(x.steps) - 1; i >= x.firstStep && len(x.Atoms)-first < most; i-- {
		st := &x.steps[i]
		call := x.Whole(st.mainArg())
		if st.state != finished || seen[x.Text(call)] {
			continue
		}
		seen[x.Text(call)] = true
		importance := x.w.State * x.recency(x.Passages[call.Passage].Seq)
		switch outcome, section := x.lastingOutcome(st); {
		case outcome.End > 0 && section == Anchors:
			x.addQuote(section, TierWorkspace, Unpinned, importance*x.w.Cue, x.clip(call, blockTokens/2), outcome)
		case outcome.End > 0:
			x.addQuote(section, TierWorkspace, Unpinned, importance*x.w.Cue, outcome)
		case st.action == Run && !x.taken[call.Passage] && !st.shell.onlyLooks() && len(checksOf(st.shell)) == 0 &&
			len(x.changesOf(i)) == 0 && x.clip(call, blockTokens) == call:
			x.addQuote(CriticalContext, TierOpen, Unpinned, importance/x.w.Cue, call)
		}
	}
}

// lastingOutcome returns the part of a result that names something the step made,
// such as a commit or a pull request, and the section for it. The span is empty
// if there is none.
func (x *extraction) lastingOutcome(st *step) (Span, Section) {
	commits := st.shell.runs("git", "commit")
	creates := st.action == Other && strings.Contains(strings.ToLower(x.Passages[st.first].Tag), "create") ||
		slices.ContainsFunc(st.shell, func(c command) bool { return slices.Contains(c[:min(len(c), 3)], "create") })
	if !commits && !creates {
		return Span{}, 0
	}
	text := x.Passages[st.result].Text
	if at := strings.Index(text, "https://"); creates && at >= 0 {
		end := at + strings.IndexAny(text[at:]+" ", " \n\"')>")
		return x.clip(Span{st.result, at, end}, blockTokens), Anchors
	}
	for at := st.body; at < len(text); {
		line := lineAt(text, at)
		span := x.clip(Span{st.result, at, at + len(line)}, blockTokens)
		if commits && isCommitLine(line) {
			return span, CriticalContext
		}
		if !commits && len(x.AppendNames(nil, span)) > 0 {
			return span, Anchors
		}
		at += len(line)
	}
	return Span{}, 0
}
