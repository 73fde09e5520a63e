package atoms

import (
	"slices"
	"strings"
)

// noteRoot marks a directory that is also the root.
const noteRoot = "root"

const pullRequestPath = "/pull/"

// extractWorkspace adds the directory, the branch, commits, things that were
// created elsewhere, and commands that worked.
func (x *extraction) extractWorkspace() {
	dir, root := x.place.dir, x.place.root
	if dir.Text == root.Text {
		dir.Note, root.Text = noteRoot, ""
	}
	root.Note = "of the paths shown"
	for _, fact := range []Passage{root, dir, x.place.branch} {
		if fact.Text != "" {
			x.addFact(fact, CriticalContext, TierWorkspace, PinFrame, x.w.State)
		}
	}
	x.extractStatus()
	const most = 24
	first := len(x.Atoms)
	seen := map[string]bool{}
	commitPin, hasPullRequest := PinAnchor, false // only the latest commit is pinned
	for i := len(x.steps) - 1; i >= x.firstStep && len(x.Atoms)-first < most; i-- {
		st := &x.steps[i]
		call := x.Whole(st.mainArg())
		outcome, section := x.lastingOutcome(st)
		if st.state != finished && outcome.End == 0 || seen[x.Text(call)] || outcome.End > 0 && seen[x.Text(outcome)] {
			continue
		}
		seen[x.Text(call)], seen[x.Text(outcome)] = true, true
		importance := x.w.State * x.recency(x.Passages[call.Passage].Seq)
		switch {
		case outcome.End > 0 && strings.Contains(x.Text(outcome), pullRequestPath): // it explains itself
			if !hasPullRequest || st.shell.runs("gh", "pr", "create") {
				x.addQuote(section, TierWorkspace, Unpinned, importance*x.w.Cue, outcome)
			}
			hasPullRequest = true
		case outcome.End > 0 && section == Anchors:
			x.addQuote(section, TierWorkspace, Unpinned, importance*x.w.Cue, x.clip(call, blockTokens/2), outcome)
		case outcome.End > 0:
			x.addQuote(section, TierWorkspace, commitPin, importance*x.w.Cue, outcome)
			commitPin = Unpinned
		case st.action == Run && !x.taken[call.Passage] && !st.shell.onlyLooks() && !st.shell.runs("git", "stash") && len(x.checksOf(st.shell)) == 0 &&
			len(x.changesOf(i)) == 0 && fits(x.Text(call), blockTokens):
			if _, failing := x.excerpt(st); !failing {
				x.addQuote(CriticalContext, TierOpen, Unpinned, importance/x.w.Cue, call)
			}
		}
	}
}

// extractStatus adds the latest listing of uncommitted files, unless a commit followed.
// It shows changes that no edit tool made.
func (x *extraction) extractStatus() {
	for i := len(x.steps) - 1; i >= x.firstStep && !x.steps[i].shell.runs("git", "commit"); i-- {
		if st := &x.steps[i]; st.shell.runs("git", "status") && st.state == finished {
			if call := &x.Passages[st.mainArg()]; !x.taken[st.mainArg()] {
				x.addStep(i, stepStyle{section: CurrentWork, tier: TierOpen, importance: x.w.State * x.recency(call.Seq)})
			}
			return
		}
	}
}

// lastingOutcome returns the part of a result that names something that outlasts the
// step, such as a commit or a pull request, and the section for it. The span is empty
// if there is none.
func (x *extraction) lastingOutcome(st *step) (Span, Section) {
	commits := st.shell.runs("git", "commit")
	creates := st.action == Other && strings.Contains(strings.ToLower(x.Passages[st.first].Tag), "create") ||
		slices.ContainsFunc(st.shell, func(c command) bool { return slices.Contains(c[:min(len(c), 3)], "create") })
	reviews := (st.shell.runs("gh", "pr") || st.shell.runs("gh", "api")) && !st.shell.runs("gh", "pr", "list")
	if st.result == none || !commits && !creates && !reviews {
		return Span{}, 0
	}
	body := x.clip(x.body(st), outputBytes/4)
	text := x.Passages[st.result].Text[:body.End]
	var id Span
	for at := body.Start; at < len(text); {
		line := lineAt(text, at)
		_, url, hasURL := strings.Cut(line, "https://")
		end := at + len(line) - len(url) + strings.IndexAny(url+" ", " \n\"')>#\\")
		switch link := (Span{st.result, at + len(line) - len(url) - len("https://"), end}); {
		case commits && isCommitLine(line):
			return x.clip(Span{st.result, at, at + len(line)}, blockTokens), CriticalContext
		case hasURL && (creates && st.state == finished || strings.Contains(x.Text(link), pullRequestPath)):
			return x.clip(link, blockTokens), Anchors
		case creates && st.state == finished && id.End == 0 && (strings.Contains(line, `"id"`) || strings.Contains(strings.ToLower(line), "created ")):
			id = x.clip(Span{st.result, at, at + len(line)}, blockTokens/2)
		}
		at += len(line)
	}
	return id, Anchors
}
