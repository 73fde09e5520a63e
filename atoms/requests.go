package atoms

import (
	"math"
	"slices"
	"strings"
)

const (
	mostRequests = mostAtoms / 2
	mostRules    = 2000
	// mostRulesInOne is how many of a long message's rules rank with those of short ones.
	mostRulesInOne = 2
	// shortRequest is the size in tokens above which a request may hold a paste.
	shortRequest = 300
)

// extractRequests adds the user's words, newest first. The live request is the
// next step, and standing rules are supports whatever their age.
func (x *extraction) extractRequests() {
	x.totals.requests += len(x.turns)
	task := x.task()
	ruled := map[string]bool{}
	for i := range slices.Backward(x.turns) {
		t := &x.turns[i]
		whole := x.Whole(t.request)
		live := i == len(x.turns)-1
		style := x.requestStyle(i, live || i == task, ruled)
		if len(x.Atoms) >= mostRequests && i != 0 && i != task {
			x.addRules(whole, style)
			continue
		}
		t.atom = len(x.Atoms)
		if fits(x.Text(whole), blockTokens*1.5) {
			x.addBlocks(t.request, []block{{start: whole.Start, end: whole.End, lead: none}}, style)
		} else {
			x.addProse(t.request, style)
		}
		if t.atom == len(x.Atoms) { // nothing but rules and dividers
			x.addQuote(style.section, style.tier, Unpinned, style.importance, x.clip(whole, blockTokens))
		}
		if style.section == NextStep {
			x.pinNextStep(t.atom, len(x.Atoms), live)
		}
		if windows := x.windows(t.request, proseBytes); len(windows) > 1 {
			x.addRules(Span{t.request, windows[0].End, windows[1].Start}, style)
		}
	}
	x.pinRepeals()
}

// pinRepeals makes a support of each request that allows something in the words of an
// earlier rule, so that the rule is not shown without it.
func (x *extraction) pinRepeals() {
	ruled := map[int]bool{}                   // terms
	for i := range slices.Backward(x.Atoms) { // oldest first
		a := &x.Atoms[i]
		if a.Pin == Unpinned && slices.ContainsFunc(a.Terms, func(t int) bool { return ruled[t] }) && readCues(x.Show(a), nil)&cueRepeal != 0 {
			a.Pin, a.Load = PinRule, x.w.Request*a.Size
		} else if a.Pin == PinRule {
			for _, t := range a.Terms {
				ruled[t] = true
			}
		}
	}
}

func (x *extraction) requestStyle(turn int, next bool, ruled map[string]bool) proseStyle {
	p := &x.Passages[x.turns[turn].request]
	style := proseStyle{section: Intent, tier: TierUser, importance: x.w.Request, literal: true}
	if next {
		style.section = NextStep
	} else if turn > 0 { // the first request usually states the goal, and does not age
		style.importance *= x.turnRecency(p.Seq)
	}
	long := !fits(p.Text, shortRequest)
	found := 0
	style.adjust = func(a *Atom, b block, cues cue) float64 {
		text := x.Text(a.Spans[0])
		rule := cues&cueRule != 0 && b.shape != code && (!long || !looksPasted(text))
		if long && (b.shape == code || looksPasted(text)) { // it waits until all the user's own words are in
			a.Tier = TierOpen
		}
		switch key := strings.Trim(text, Cut+" "); {
		case rule && !ruled[key]:
			ruled[key] = true
			x.rules++
			a.Pin = PinRule
			const ownWords = 4 * shortRequest // bytes at either end of a message
			if found++; long && found > mostRulesInOne || b.start > ownWords && b.end < len(p.Text)-ownWords {
				a.Pin = PinLongRule
			}
			return x.w.Request / style.importance
		case long && b.start > shortRequest && b.end < len(p.Text)-shortRequest:
			return 1 / x.w.Cue // people put their own words before and after a paste
		case turn < len(x.turns)-1 && a.Size <= smallestSize: // "yes" or "hm", long after
			return 1 / x.w.Cue
		case cues&cueWish != 0 && style.importance < x.w.Request: // it ages more slowly
			return math.Sqrt(x.w.Request / style.importance)
		}
		return 1
	}
	return style
}

// pinNextStep makes supports of a next step's atoms: all of a short one, and the
// start and the end of a long one.
func (x *extraction) pinNextStep(first, end int, live bool) {
	size := 0.0
	for i := first; i < end; i++ {
		a := &x.Atoms[i]
		if size += a.Size; i == first || (size <= shortRequest/2 || i == end-1) && !looksPasted(x.Show(a)) {
			a.Pin = PinFrame
		}
	}
	if live {
		x.Atoms[first].Pin = PinNextStep
	}
}

// addRules adds only the standing rules in span.
func (x *extraction) addRules(span Span, style proseStyle) {
	adjust := style.adjust
	style.adjust = func(a *Atom, b block, cues cue) float64 {
		if factor := adjust(a, b, cues); a.Pin != Unpinned {
			return factor
		}
		return 0
	}
	text := x.Passages[span.Passage].Text[:span.End]
	for at := span.Start; at < span.End && x.rules < mostRules; {
		line := prefix(lineAt(text[:min(len(text), at+proseBytes)], at), proseBytes/8)
		if !x.quoted[strings.TrimSpace(line)] && readCues(line, nil)&cueRule != 0 {
			x.addBlocks(span.Passage, splitBlocks(text, at, at+len(line)), style)
		}
		at += len(line)
	}
}

// extractAnswers adds what the user said through tools: answers to questions, and
// reasons for declining a call. They stay labelled as output.
func (x *extraction) extractAnswers() {
	const answerTokens, reasonMarker = 200, "the user said:"
	for i := x.firstStep; i < len(x.steps); i++ {
		st := &x.steps[i]
		if st.result == none || st.state != declined && (st.action != Ask || st.state != finished) {
			continue
		}
		answer := x.Whole(st.result)
		if st.state == declined {
			_, reason, ok := strings.Cut(x.Text(answer), reasonMarker)
			if !ok {
				continue
			}
			answer.Start = answer.End - len(reason) - len(reasonMarker)
		}
		spans := []Span{x.clip(answer, answerTokens)}
		if st.state == declined {
			spans = slices.Insert(spans, 0, x.opening(st.mainArg(), blockTokens/3))
		} else {
			spans = append(x.unrepeatedQuestions(st, x.Text(spans[0])), spans...)
		}
		x.Passages[st.result].addNote("the user's answer")
		seq, pin := x.Passages[st.result].Seq, Unpinned
		if st.action == Ask && x.turnAt(seq) == len(x.turns)-1 {
			pin = PinOpenLoop
		}
		x.addQuote(Intent, TierUser, pin, x.w.Request*x.turnRecency(seq), spans...)
		x.takeStep(st)
	}
}

// unrepeatedQuestions returns the questions of a step that its answer does not
// repeat.
func (x *extraction) unrepeatedQuestions(st *step, answer string) []Span {
	var questions []Span
	for i, arg := range st.args {
		question := x.opening(st.first+i, blockTokens)
		asks := strings.HasSuffix(arg.Key, "question") || len(st.args) == 1
		if asks && !strings.Contains(answer, x.Text(question)) {
			questions = append(questions, question)
		}
	}
	return questions
}

// takeStep keeps later extractors from showing a step again.
func (x *extraction) takeStep(st *step) {
	for i := range st.args {
		x.taken[st.first+i] = true
	}
	if st.result != none {
		x.taken[st.result] = true
	}
}
