package atoms

import (
	"math"
	"slices"
	"strings"
)

// nowSteps is the number of latest calls in the first tier, and recentSteps the
// number that can be shown at all on account of being recent.
const nowSteps, recentSteps = 5, 30

// extractWorkInFlight adds the commands that were lately seen running, with the handle
// to poll them by, and the last skill that the agent loaded.
func (x *extraction) extractWorkInFlight() {
	const most = 2
	found, skill := 0, false
	for i := range slices.Backward(x.steps) {
		st := &x.steps[i]
		main := st.mainArg()
		call := &x.Passages[main]
		style := stepStyle{section: CurrentWork, tier: TierOpenWork, importance: x.w.State, brief: true}
		switch {
		case x.taken[main]:
		case st.state == running && x.Last-st.polled <= currentWindow && found < most:
			style.pin, style.brief, found = PinOpenLoop, false, found+1
			x.addStep(i, style)
		case i < x.firstStep && st.result >= x.firstPassage: // it ended after an earlier checkpoint
			style.brief = false
			x.addStep(i, style)
		case !skill && foldsTo(call.Tag, "skill"):
			style.section, style.importance, skill = CriticalContext, x.w.State*x.turnRecency(call.Seq), true
			x.addStep(i, style)
		}
	}
}

// extractRecentSteps adds the last few calls with what they showed.
func (x *extraction) extractRecentSteps() {
	rank := 0
	shown := map[string]bool{}
	for i := len(x.steps) - 1; i >= x.firstStep && rank < recentSteps; i-- {
		st := &x.steps[i]
		call := &x.Passages[st.mainArg()]
		if st.action == Poll || st.action == Track {
			continue
		}
		rank++
		repeated := st.action != Edit && shown[call.Text]
		shown[call.Text] = true
		if x.taken[st.mainArg()] || repeated {
			continue
		}
		style := stepStyle{section: CurrentWork, tier: TierOpen, importance: x.w.Step * x.recency(call.Seq)}
		if turn := x.turnAt(call.Seq); turn != none && x.turns[turn].answeredIn > 0 {
			style.importance /= x.w.Cue // its turn's reply sums it up
		} else if rank <= nowSteps {
			style.tier, style.importance = TierNow, style.importance*x.w.Cue
		}
		if rank == 1 {
			style.pin = PinState
		}
		style.brief = rank > nowSteps || rank > 2 && st.path != "" && st.action != Edit
		x.addStep(i, style)
	}
}

// A stepStyle says how to show a step.
type stepStyle struct {
	section    Section
	tier       Tier
	pin        Pin
	importance float64
	// brief leaves the output of a step that went well out of its first atom.
	brief bool
}

// addStep adds an atom for a call with the gist of what it showed, and further
// atoms for the details.
func (x *extraction) addStep(index int, style stepStyle) {
	st := &x.steps[index]
	calls, details := x.callSpans(index)
	if st.action == Edit && style.tier != TierNow { // as when one rename goes through many files
		if x.quoted[x.Text(calls[0])] {
			return
		}
		x.quoted[x.Text(calls[0])] = true
	}
	excerpt, failing := x.excerpt(st)
	excerpt = slices.DeleteFunc(excerpt, func(span Span) bool { // a later step showed the same
		repeated := x.quoted[x.Text(span)]
		x.quoted[x.Text(span)] = true
		return repeated && style.pin == Unpinned
	})
	gist := calls
	terse := len(excerpt) == 1 && x.clip(excerpt[0], blockTokens/3) == excerpt[0] && st.exit != 0
	if len(excerpt) > 0 && (failing || terse || !style.brief) {
		n := 1
		if failing {
			n = min(len(excerpt), 2)
		}
		gist, excerpt = slices.Concat(calls, excerpt[:n]), excerpt[n:]
	}
	lead := x.addQuote(style.section, style.tier, style.pin, style.importance, gist...)
	if failing && st.result != none {
		x.failures[x.Passages[st.result].Seq] = lead
	}
	detailTier, detailImportance := style.tier, style.importance/x.w.Cue
	if !failing && style.pin == Unpinned {
		detailTier = TierOpen
	}
	for _, spans := range [][]Span{excerpt, details} {
		const most, mostWhenBrief, fade = 16, 2, 0.7
		if spans = spans[:min(len(spans), most)]; style.brief {
			spans = spans[:min(len(spans), mostWhenBrief)]
		}
		for i, span := range spans {
			a, _ := x.draft(style.section, detailTier, span)
			a.Context = calls[:1]
			x.link(ResultSprings, lead, x.add(a, detailImportance/math.Pow(float64(i+1), fade)))
		}
	}
	x.takeStep(st)
}

// callSpans returns the spans that identify a call, and those that show the rest
// of its command or change.
func (x *extraction) callSpans(index int) (calls, details []Span) {
	st := &x.steps[index]
	main := x.Whole(st.mainArg())
	changes := x.changesOf(index)
	if isPlanFile(st) { // the plan is shown as such, unless it was declined or replaced
		changes = nil
	}
	for _, c := range changes {
		added, removed := x.chunks(c.text), x.chunks(c.removed)
		if c.removed.End-c.removed.Start > 2*(c.text.End-c.text.Start) { // mostly a deletion
			added, removed = removed, added
		}
		// The first lines of the other side come next; they tell what changed.
		n := min(1, len(added))
		details = append(details, slices.Concat(added[:n], removed[:min(1, len(removed))], added[n:])...)
	}
	if len(details) > 0 {
		return details[:1], details[1:]
	}
	first := x.clip(main, blockTokens)
	if last := x.lastLine(main); st.action == Run && last.Start > first.End {
		// A long script tends to set things up first, and to act in its last line.
		first = x.clip(main, blockTokens/2)
		return []Span{first, x.clip(last, blockTokens)}, x.chunks(Span{main.Passage, first.End, last.Start})
	}
	return []Span{first}, x.chunks(Span{main.Passage, first.End, main.End})
}

// lastLine returns the last line of span that is longer than the end of a here-document.
func (x *extraction) lastLine(span Span) Span {
	const shortest = 8 // bytes
	text := x.Passages[span.Passage].Text
	for end := span.End; end > span.Start; {
		start := span.Start + strings.LastIndexByte(text[span.Start:end], '\n') + 1
		if from, to := trim(text, start, end); to-from >= shortest {
			return Span{span.Passage, from, to}
		}
		end = start - 1
	}
	return span
}

// chunks divides the start of span into runs of whole lines.
func (x *extraction) chunks(span Span) []Span {
	const most = 1500 // tokens
	span = x.clip(span, most)
	var spans []Span
	for _, piece := range group(x.Passages[span.Passage].Text, span.Start, span.End, lineEnds) {
		spans = append(spans, Span{span.Passage, piece[0], piece[1]})
	}
	return spans
}
