package atoms

import "strings"

// isUserAction reports whether a host's message stands for something that the user did
// without typing a request: invoking a bare command, or attaching files.
func isUserAction(text string) bool {
	opening := prefix(text, blockTokens)
	return strings.HasPrefix(opening, "<") && (strings.Contains(opening, "<command-name>") || strings.Contains(opening, "user has attached"))
}

// extractUserActions adds the latest such action, if it belongs to the live request or
// came after it, and the assistant has not merely passed over it.
func (x *extraction) extractUserActions() {
	from := x.firstPassage
	if len(x.turns) > 0 {
		from = max(from, x.turns[len(x.turns)-1].request-1)
	}
	for i := len(x.taken) - 2; i >= from; i-- {
		if p := &x.Passages[i]; p.Speaker == Host && isUserAction(p.Text) && !strings.HasPrefix(x.Passages[i+1].Text, "<local-command") {
			x.addQuote(CurrentWork, TierNow, Unpinned, x.w.Request, x.opening(i, blockTokens))
			return
		}
	}
}

// isHostReport reports whether injected text brings news, such as a background agent's
// result, or is the body of a command or skill that one of the last two turns invoked. The rest is
// boilerplate that the host will inject again.
func (x *extraction) isHostReport(passage int) bool {
	text := strings.TrimSpace(x.Passages[passage].Text)
	if hasAnyPrefix(text, "<task-", "<teammate", "<subagent") {
		return true
	}
	if passage == 0 || strings.HasPrefix(text, "<") || x.turnAt(x.Passages[passage].Seq) < len(x.turns)-2 {
		return false
	}
	before := &x.Passages[passage-1]
	if call := x.callOf[passage-1]; call != none {
		return foldsTo(x.Passages[call].Tag, "skill")
	}
	return before.Speaker == User && strings.HasPrefix(before.Text, "/") || before.Speaker == Host && isUserAction(before.Text)
}
