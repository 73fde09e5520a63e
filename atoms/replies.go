package atoms

import (
	"math"
	"slices"
	"strings"
)

// extractReplies adds the message that ended each turn, beside its request, and
// the assistant's latest words.
func (x *extraction) extractReplies() {
	live := len(x.turns) - 1
	for i, t := range slices.Backward(x.turns) {
		if t.reply == none || len(x.Atoms) >= mostAtoms {
			continue
		}
		seq := x.Passages[t.reply].Seq
		// A reply sums up its turn: it is worth more the more work there was, and it ages
		// more slowly than that work.
		const usualCalls = 10
		importance := x.w.Reply * math.Sqrt(x.recency(seq)*x.turnRecency(seq)*(1+math.Log1p(float64(t.calls)/usualCalls)))
		if i == live-1 { // the live request responds to it, and often works through its list
			importance = max(importance, x.w.Request/math.Sqrt(1+float64(x.turns[live].calls)/usualCalls))
		}
		style := proseStyle{section: Intent, tier: TierOpen, importance: importance, adjust: x.dropDisproved(seq)}
		latest := i == live || i == live-1 && x.turns[live].calls <= nowSteps
		// After much work, a report that asked nothing is no longer what "continue" means.
		proposal := i == live-1 && x.isGoAhead(x.turns[live]) &&
			(x.turns[live].calls <= recentSteps || strings.ContainsAny(x.Passages[t.reply].Text, "?？"))
		if latest || proposal {
			style.tier, style.importance = TierNow, x.w.Request
		}
		if i == live || proposal {
			style.section = NextStep
		}
		if i < live && x.isRefusal(x.turns[i+1]) {
			style.importance /= x.w.Cue
		}
		first, end := x.addProse(t.reply, style)
		if first == end {
			continue
		}
		// The opening gives the verdict, and the close asks or offers what comes next.
		x.Atoms[first].Load *= x.w.Cue
		if style.section == NextStep {
			x.Atoms[end-1].Pin = PinState
		}
		response := x.shortResponse(i)
		for a := first; a < end; a++ {
			// A proposal without the user's verdict on it would mislead.
			x.Atoms[a].Context = append(x.Atoms[a].Context, response...)
			if len(response) > 0 && pointsAt(x.Text(response[0]), x.Show(&x.Atoms[a])) {
				x.Atoms[a].Load *= x.w.Cue * x.w.Cue
			}
			x.link(AnswerSprings, t.atom, a)
			if i < live && !x.isRefusal(x.turns[i+1]) {
				x.link(ProposalSprings, x.turns[i+1].atom, a)
			}
		}
	}
	x.extractLatestWords()
}

// shortResponse returns the request after a turn, if there is one and it is short.
func (x *extraction) shortResponse(turn int) []Span {
	if turn+1 < len(x.turns) {
		if whole := x.Whole(x.turns[turn+1].request); whole.Start < whole.End && fits(x.Text(whole), blockTokens*1.5) {
			return []Span{whole}
		}
	}
	return nil
}

// pointsAt reports whether a response names, by its letter or number, an option or a
// question that starts a line of text, as "B, and skip 3" does.
func pointsAt(response, text string) bool {
	for line := range strings.Lines(text) {
		label := leadingWord(strings.TrimPrefix(strings.TrimLeft(line, "|*-# "), "Option "))
		isLabel := len(label) == 1 && 'A' <= label[0] && label[0] <= 'F' || label != "" && len(label) <= 2 && isDigit(label[0])
		if isLabel && slices.Contains(strings.FieldsFunc(response, func(r rune) bool { return r > 0x7f || !isWordByte(byte(r)) }), label) {
			return true
		}
	}
	return false
}

// dropDisproved returns an adjustment that drops the claims of success in message
// seq, if a check has failed since.
func (x *extraction) dropDisproved(seq int) func(*Atom, block, cue) float64 {
	if seq >= x.lastFailure {
		return nil
	}
	return func(_ *Atom, _ block, cues cue) float64 {
		if cues&cueSuccess != 0 {
			return 0
		}
		return 1
	}
}

// extractLatestWords adds what the assistant last said in a turn that has not
// ended. Narration is kept here: it tells what was about to happen.
func (x *extraction) extractLatestWords() {
	const most, window = 3, 12 // messages
	found := 0
	for i := len(x.taken) - 1; i >= 0 && found < most; i-- {
		p := x.Passages[i]
		if p.Speaker == User && found > 0 || p.Speaker == Assistant && (x.taken[i] || found > 0 && x.Last-p.Seq > window) {
			break
		}
		if p.Speaker != Assistant {
			continue
		}
		style := proseStyle{section: CurrentWork, tier: TierNow, importance: x.w.Request * x.recency(p.Seq), literal: true, adjust: x.dropDisproved(p.Seq)}
		if found > 0 {
			style.importance /= x.w.Cue
		} else if x.turnAt(p.Seq) == len(x.turns)-1 {
			style.section = NextStep
		}
		first, end := x.addProse(i, style)
		if first < end && found == 0 {
			x.Atoms[end-1].Pin = PinState
		}
		x.linkFix(p.Seq, first, end)
		found++
	}
	x.ensureNextStep()
}

// ensureNextStep gives a span without a request its next step: the assistant's
// latest state, or failing that a host's summary.
func (x *extraction) ensureNextStep() {
	if len(x.turns) > 0 {
		return
	}
	for i := range slices.Backward(x.Atoms) {
		if x.Atoms[i].Section == NextStep {
			x.Atoms[i].Pin = PinNextStep
			return
		}
	}
	for _, speaker := range []Speaker{Assistant, Call, Summary} {
		for i := len(x.taken) - 1; i >= 0; i-- {
			if x.Passages[i].Speaker == speaker {
				taken := x.taken[i]
				x.addQuote(NextStep, TierNow, PinNextStep, x.w.Request, x.opening(i, blockTokens))
				x.taken[i] = taken
				return
			}
		}
	}
}

// linkFix joins the atoms of message seq to a failure just before it.
func (x *extraction) linkFix(seq, first, end int) {
	if failure, ok := x.failures[seq-1]; ok {
		for a := first; a < end; a++ {
			x.link(FixSprings, failure, a)
		}
	}
}
