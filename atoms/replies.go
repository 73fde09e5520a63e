package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// latestWords finds what the assistant said last, back to where it said something of substance,
// and the reply that the latest request responds to. Without a request they are the next step.
func latestWords(s *state.State) []Atom {
	const enough, most, stale = 120, 5, 24 // bytes of substance; messages of the assistant's, and of all
	var atoms []Atom
	substance, found := 0, 0
	for passage := len(s.Passages) - 1; passage >= 0 && substance < enough && found < most; passage-- {
		p := &s.Passages[passage]
		if p.Speaker != state.Assistant {
			continue
		}
		isOld := s.Last-p.Seq > stale && len(s.Turns) > 0
		if !s.IsLive(p.Seq) || isOld && found > 0 {
			break
		}
		section := layout.NextStep
		if isOld || found > 0 && wasEditedAfter(s, passage) {
			section = layout.CurrentWork
		}
		blocks := prose(s, passage, kindOf(s, passage), section)
		before := substance
		for i := range blocks {
			if !onlyNarrates(s, &blocks[i]) {
				substance += blocks[i].Spans[0].Len()
			}
		}
		pin := PinState
		if found++; found > 1 {
			pin = PinContext
		}
		if found > 1 && (substance-before < enough/3 || substance-before < enough && strings.HasSuffix(p.Text, ":")) { // it only led over to what has been done since
			continue
		}
		pinEnds(blocks, pin, 250, 250)
		keepListsWhole(blocks, listAtHand)
		inTier(blocks, TierNow)
		atoms = append(atoms, blocks...)
	}
	if s.LatestRequest() == state.None {
		return withNextStep(s, atoms)
	}
	return slices.Concat(atoms, asideAnswered(s), proposal(s))
}

// asideAnswered finds the reply to a latest request that was typed in mid-turn, if the work has
// gone on since. Without it the request looks open.
func asideAnswered(s *state.State) []Atom {
	turn := s.Turns[s.LatestRequest()]
	question := s.Passages[turn.Request].Text
	if !s.Passages[turn.Request].Facts.MidTurn || !text.Asks(question) {
		return nil
	}
	asked := stemsOf(question)
	for passage := turn.Said - 1; passage > turn.Request; passage-- {
		if s.Passages[passage].Speaker != state.Assistant {
			continue
		}
		blocks := prose(s, passage, Prose, layout.NextStep)
		if at := slices.IndexFunc(blocks, func(a Atom) bool { return sharesWords(s.Text(a.Spans[0]), asked) }); at >= 0 {
			for i := range blocks {
				blocks[i].Dependent = true
			}
			blocks[at] = blocks[at].pinned(PinState)
			return blocks
		}
	}
	return nil
}

// sharesWords reports whether a text has most of the stems of a question, and at least two.
func sharesWords(content string, asked []text.Key) bool {
	shared := sharedStems(asked, stemsOf(content))
	return shared >= 2 && 2*shared > len(asked)
}

// wasEditedAfter reports whether a file was changed after a passage, as it may have announced.
func wasEditedAfter(s *state.State, passage int) bool {
	return slices.ContainsFunc(s.Passages[passage:], func(p state.Passage) bool { return p.Facts.Outcome == state.Applied })
}

// lastOf returns the last passage of a speaker that has some text, or None.
func lastOf(s *state.State, speaker state.Speaker) int {
	for i := range slices.Backward(s.Passages) {
		if s.Passages[i].Speaker == speaker && s.Passages[i].Text != "" {
			return i
		}
	}
	return state.None
}

// withNextStep gives a span without a request its next step: a command, the assistant's
// latest words, its last call, or failing those a host's summary.
func withNextStep(s *state.State, latest []Atom) []Atom {
	if len(s.Turns) > 0 {
		command := s.Whole(s.Turns[len(s.Turns)-1].Request)
		return append(latest, quote(Request, layout.NextStep, s.Clip(command, usualCall)).pinned(PinNextStep))
	}
	if len(latest) > 0 {
		latest[0].Pin = PinNextStep
		return latest
	}
	if call := lastOf(s, state.Call); call != state.None {
		return []Atom{callAtom(s, s.Passages[call].Step, layout.NextStep, usualCall).pinned(PinNextStep)}
	}
	if summary := lastOf(s, state.Summary); summary != state.None {
		latest = prose(s, summary, Report, layout.NextStep)
	}
	if len(latest) > 0 {
		latest[0] = latest[0].pinned(PinNextStep)
	}
	return latest
}

// proposal finds the reply before the work at hand. A request such as "yes" or "do 2 and 3"
// means nothing without it.
func proposal(s *state.State) []Atom {
	const short, farOn = 160, 24 // bytes, calls
	if s.Live == 0 || s.Turns[s.Live-1].Said == state.None {
		return nil
	}
	reply, request := s.Turns[s.Live-1].Said, s.Passages[s.Turns[s.Live].Request].Text
	atoms := prose(s, reply, kindOf(s, reply), layout.History)
	inTier(atoms, TierNow)
	keepListsWhole(atoms, listAtHand)
	if len(request) > short {
		return atoms
	}
	last := s.Turns[len(s.Turns)-1]
	wasAsked := slices.ContainsFunc(atoms[max(0, len(atoms)-2):], func(a Atom) bool { return strings.ContainsAny(s.Text(a.Spans[0]), "?？") })
	refers := isGoAhead(request) || wasAsked && approvals.Opens(request) || s.Live == len(s.Turns)-1 && last.Calls <= latestSteps
	isPointedAt := false
	for i := range atoms {
		if pointsAt(request, s.Text(atoms[i].Spans[0])) {
			atoms[i], isPointedAt = atoms[i].pinned(PinOpenLoop), true
		}
	}
	if !refers && !isPointedAt || !isNextStep(s, s.Turns[s.Live].Request) {
		return atoms
	}
	pinEnds(atoms, PinContext, 0, 1000)
	pinEnds(atoms, PinState, 0, 1)
	if len(s.Passages[reply].Text) > longestNextStep && !wasAsked && !isPointedAt { // no part of it stands for the whole
		inTier(atoms, TierAhead)
		return atoms
	}
	isFresh := last.Calls <= farOn // later on, the work may have overtaken all but the question
	for i := range atoms {
		if atoms[i].Pin > PinContext || isFresh && (atoms[i].Pin != Unpinned || len(s.Passages[reply].Text) <= longestNextStep) {
			atoms[i].Section = layout.NextStep
		}
		if i > 0 && atoms[i].Section == layout.NextStep && atoms[i-1].Dependent {
			atoms[i-1].Section = layout.NextStep
		}
	}
	return atoms
}

// pointsAt reports whether a response names, by its letter or number, the option that a
// block starts with, as "B, and skip 3" does.
func pointsAt(response, block string) bool {
	for label := range text.Words(strings.TrimPrefix(strings.TrimLeft(block, "|*-# "), "Option ")) {
		isLetter := len(label) == 1 && 'A' <= label[0] && label[0] <= 'F' && !strings.HasPrefix(block, "A ")
		isNumber := len(label) <= 2 && strings.Trim(label, "0123456789") == ""
		return (isLetter || isNumber) && slices.Contains(slices.Collect(text.Words(response)), label)
	}
	return false
}

// replies finds the assistant's prose. A claim of success in the work at hand is left out
// once a check has failed after it, and so is bare narration. Narration with a detail in it is spare.
func replies(s *state.State) []Atom {
	const lately, mostStressed, plenty = 10, 2, 600 // messages, blocks, blocks
	failedIn, stressed := 0, 0
	for _, check := range s.Checks {
		if check.Failing && check.Related == state.None {
			failedIn = max(failedIn, s.Passages[s.Steps[check.Step].Call].Seq)
		}
	}
	var texts [][]Atom
	for passage, found := len(s.Passages)-1, 0; passage >= 0 && found < mostBlocks; passage-- {
		p := &s.Passages[passage]
		if p.Speaker != state.Assistant || isAcknowledgement(s, passage) {
			continue
		}
		if found > plenty && p.Facts.ReplyTo == 0 && !s.IsLive(p.Seq) && !reasons.In(p.Text) { // far back, only a finding has a chance
			continue
		}
		blocks := prose(s, passage, kindOf(s, passage), layout.Timeline(s, p.Seq))
		turn := s.TurnAt(p.Seq)
		isGreeting := turn != state.None && turn < s.Live-1 && isSmallTalk(s, turn) && askedBefore(s, turn) == nil
		for i := range blocks {
			isDisproved := p.Seq < failedIn && s.IsLive(p.Seq) && claimsOfSuccess.In(s.Text(blocks[i].Spans[0]))
			blocks[i].Spare = onlyNarrates(s, &blocks[i])
			isIdle := blocks[i].Spare && leadsOver(s.Text(blocks[i].Spans[0]), false, false) || s.Last-p.Seq > lately && isGuess(s, &blocks[i])
			blocks[i].Dependent = blocks[i].Dependent || isDisproved || isIdle || isGreeting
		}
		isRecent := s.Last-p.Seq <= 4*lately
		if s.IsLive(p.Seq) && (givesTurnBack(s, passage) || isRecent) || isRecent && givesTurnBack(s, passage) && hasJustBegun(s) {
			inTier(blocks, TierNow)
			keepListsWhole(blocks, listAtHand)
		} else {
			keepListsWhole(blocks, shortList)
		}
		for i := 0; i < len(blocks) && s.IsLive(p.Seq) && stressed < mostStressed; i++ {
			if isStressed(s, &blocks[i]) {
				blocks[i], stressed = blocks[i].pinned(PinContext), stressed+1
				if isRecent {
					asDecision(blocks, i)
				}
			}
		}
		texts, found = append(texts, blocks), found+len(blocks)
	}
	return slices.Concat(texts...)
}

// hasJustBegun reports whether next to nothing has been done on the latest request. What it
// is about then lies in the turns before.
func hasJustBegun(s *state.State) bool {
	return len(s.Turns) > 0 && isUnderWay(s) && s.Turns[len(s.Turns)-1].Calls <= latestSteps
}

// isStressed reports whether a block in mid-turn puts a whole statement in bold, as the
// assistant does with a change of course.
func isStressed(s *state.State, a *Atom) bool {
	const statement = 6 // words
	_, bold, _ := strings.Cut(s.Text(a.Spans[0]), "**")
	bold, _, isClosed := strings.Cut(bold, "**")
	return isClosed && a.Kind == Prose && !a.Dependent && !a.Spare && !a.Features.has(isItem) && !a.Features.has(isHeading) && len(strings.Fields(bold)) >= statement
}

// asDecision puts a text that comes to a decision in one of its blocks into the state, where it is
// read before the plan that it may overrule. The deliberation before that block is left out.
func asDecision(blocks []Atom, decisive int) {
	blocks[decisive] = blocks[decisive].pinned(PinAction)
	for i := range blocks {
		blocks[i].Section = layout.Workspace
		blocks[i].Dependent = blocks[i].Dependent || i < decisive && blocks[i].Pin == Unpinned
	}
}

// givesTurnBack reports whether no call follows a passage of the assistant's.
func givesTurnBack(s *state.State, passage int) bool {
	p := &s.Passages[passage]
	return p.Facts.ReplyTo > 0 || passage+1 < len(s.Passages) && s.Passages[passage+1].Speaker == state.Host
}

var (
	// musings open a sentence that leads over to the next action.
	musings = text.NewVocabulary("now first next also fix update add same good great perfect excellent ok okay i_need i_see i_have i_now 现在 現在 次に")
	reasons = text.NewVocabulary("because since so_that found cause issue problem instead rather_than but however 因为 因為 原因")
)

// onlyNarrates reports whether a block in mid-turn announces a small action, and gives no
// reason, result or detail.
func onlyNarrates(s *state.State, a *Atom) bool {
	const lately = 24 // messages
	content := s.Text(a.Spans[0])
	if a.Kind != Prose || a.Features.has(isItem) || a.Features.has(isRow) || a.Features.has(isCode) {
		return false
	}
	// Once a reply has summed the turn up, the details of its small actions are in that.
	turn := s.TurnAt(s.Passages[a.Spans[0].Passage].Seq)
	isSummedUp := turn != state.None && s.Turns[turn].Reply != state.None
	isStale := s.Last-s.Passages[a.Spans[0].Passage].Seq > lately
	if a.Features.has(isHeading) {
		return isSummedUp || isStale
	}
	return leadsOver(content, isSummedUp, isStale)
}

// leadsOver reports whether each sentence of a text is an aside, or announces something without a reason.
// A detail in it counts unless the work has been summed up since, and in a stale text only if it is code.
func leadsOver(content string, isSummedUp, isStale bool) bool {
	const longest, longestAside = 110, 50 // bytes
	for sentence := range strings.SplitSeq(content, ". ") {
		announces := state.Announcements.Opens(sentence) || musings.Opens(sentence)
		isAside := len(sentence) <= longestAside && !strings.ContainsAny(sentence, "0123456789`") && len(strings.Fields(sentence)) <= 3
		hasDetail := len(sentence) > longest || text.ContainsAny(sentence, " — ", " - ") || len(sentence) > longestAside && strings.Contains(sentence, "`")
		hasDetail = hasDetail && (!isStale || strings.Contains(sentence, "`"))
		if !isAside && (!announces || reasons.In(sentence) || hasDetail && !isSummedUp) {
			return false
		}
	}
	return true
}

var guesses = text.NewVocabulary("maybe perhaps might probably hmm wait i_think i_suspect must_be 也许 也許 可能")

// isGuess reports whether a block in mid-turn only wonders. Later work settles such things.
func isGuess(s *state.State, a *Atom) bool { return a.Kind == Prose && guesses.In(s.Text(a.Spans[0])) }

var claimsOfSuccess = text.NewVocabulary(`tests_pass tests_passed tests_passing all_pass all_passing all_green checks_pass checks_passed
	build_passes build_succeeds are_passing everything_passes 全绿 全綠`)

// isAcknowledgement reports whether a reply only takes note of a rule.
func isAcknowledgement(s *state.State, reply int) bool {
	turn := s.TurnAt(s.Passages[reply].Seq)
	return turn != state.None && s.Turns[turn].Said == reply && wasAcknowledged(s, s.Turns[turn].Request)
}
