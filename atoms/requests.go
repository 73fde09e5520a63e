package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// mostBlocks bounds the blocks that one extractor offers, newest first, in a huge span.
const mostBlocks = 4000

// requests finds the user's words. The latest request is the next step, together with
// those that it only continues.
func requests(s *state.State) []Atom {
	const pinnedHead, pinnedTail = 700, 200 // bytes
	var atoms []Atom
	for passage := range slices.Backward(s.Passages) {
		p := &s.Passages[passage]
		isOld := len(atoms) > mostBlocks && p.Seq != s.Passages[s.Turns[0].Request].Seq
		if p.Speaker != state.User && p.Speaker != state.Command || isOld {
			continue
		}
		section := layout.Timeline(s, p.Seq)
		if isNextStep(s, passage) {
			section = layout.NextStep
		}
		blocks := prose(s, passage, Request, section)
		if len(blocks) == 0 { // a picture, or one endless word
			blocks = []Atom{quote(Request, section, state.Span{Passage: passage})}
		}
		spareHostsNotes(s, blocks)
		keepTags(s, blocks)
		turn := s.TurnAt(p.Seq)
		switch {
		case turn == s.LatestRequest() && s.Turns[turn].Request == passage:
			pinEnds(blocks, PinState, pinnedHead, pinnedTail)
			blocks[0].Pin = PinNextStep
		case section == layout.NextStep:
			pinEnds(blocks, PinState, pinnedHead/2, pinnedTail)
		case section == layout.CurrentWork:
			pinEnds(blocks, PinOpenLoop, pinnedHead/3, 0)
		}
		switch {
		case !section.IsOver():
			weighPlan(s, blocks)
			if turn == s.LatestRequest() && isUnderWay(s) && !isParted(s, blocks) {
				putAhead(blocks)
			}
		case isSmallTalk(s, turn):
			blocks[0].Dependent = true
		case len(p.Text) <= longRequest/4: // as a correction is
			inTier(blocks, TierStory)
		case len(p.Text) > longRequest:
			spareCode(blocks)
			keepLasting(s, blocks)
			keepListsWhole(blocks, 2*shortList)
		}
		if section == layout.NextStep && len(p.Text) > longestNextStep && s.IsLive(p.Seq) && (isParted(s, blocks) || len(p.Text) > 4*longestNextStep) {
			moveRest(blocks)
		}
		atoms = append(atoms, blocks...)
	}
	return atoms
}

// hostsNotes open what Claude Code adds to a plan when it hands it back as a request.
var hostsNotes = []string{"If you need specific details from before exiting plan mode", "If this plan can be broken down into multiple independent tasks"}

// spareHostsNotes marks such notes, which would otherwise be taken for the request's last word.
func spareHostsNotes(s *state.State, blocks []Atom) {
	const closing = 4 // blocks
	isNote := false
	for i := max(1, len(blocks)-closing); i < len(blocks); i++ {
		isNote = isNote || text.HasAnyPrefix(s.Text(blocks[i].Spans[0]), hostsNotes...)
		blocks[i].Spare = isNote
	}
}

// spareCode makes the code of a long request that is over spare. It is in the files by now.
func spareCode(blocks []Atom) {
	for i := range blocks {
		blocks[i].Spare = blocks[i].Spare || blocks[i].Features.has(isCode)
	}
}

// longestNextStep is the size in bytes above which only the start of a request stands in Next
// Step, so that the state still fits the first screen.
const longestNextStep = 2400

// isParted reports whether a text has parts under headings, which can be read apart.
func isParted(s *state.State, blocks []Atom) bool {
	return slices.ContainsFunc(blocks[:len(blocks)/2+1], func(a Atom) bool { return titleDepth(s, &a) > 1 })
}

// putAhead gives the prose of a request room before anything that is over.
func putAhead(blocks []Atom) {
	for i := range blocks {
		if a := &blocks[i]; a.Tier == TierNow && !a.Spare {
			a.Tier = TierAhead
			*a = a.pinned(PinIfRoom)
		}
	}
}

// moveRest puts all but the start of a long request into the work at hand. It parts them at a
// heading if there is one near.
func moveRest(blocks []Atom) {
	const least, most = 300, 1200 // bytes
	first := opening(blocks, 2*least, most)
	for i := opening(blocks, least, most); i < len(blocks) && blocks[i].Spans[0].Start-blocks[0].Spans[0].Start < most; i++ {
		if blocks[i].Features.has(isHeading) && len(blocks[i].Needs) == 0 {
			first = i
			break
		}
	}
	for i := first; i < len(blocks); i++ {
		if blocks[i].Section == layout.NextStep {
			blocks[i].Section = layout.CurrentWork
		}
	}
}

// isNextStep reports whether a passage is the latest request, a command after it, or an
// unanswered request that these only add to.
func isNextStep(s *state.State, passage int) bool {
	p := &s.Passages[passage]
	turn := s.TurnAt(p.Seq)
	if p.Speaker != state.User && p.Speaker != state.Command || turn < s.Live && turn != s.LatestRequest() {
		return false
	}
	// An aside that is long past reads better beside what the assistant made of it.
	const lately = 24 // messages
	if p.Facts.MidTurn && turn != s.LatestRequest() && s.Last-p.Seq > lately {
		return false
	}
	for later := turn + 1; later < len(s.Turns) && turn != s.LatestRequest(); later++ {
		request := &s.Passages[s.Turns[later].Request]
		if !request.Facts.MidTurn && !isGoAhead(request.Text) {
			return false
		}
	}
	return true
}

var approvals = text.NewVocabulary(`ok okay k yes yep yeah y sure continue proceed go_ahead go_on go do_it do_that do_both lgtm approved
	sounds_good looks_good keep_going carry_on next resume retry try_again please_do agreed option all both
	好 好的 行 嗯 可以 继续 繼續 同意 是的 はい 続け 네 계속`)

// isGoAhead reports whether a request only points at something said before, as "ok",
// "continue" and "the second one" do.
func isGoAhead(request string) bool {
	const tiny, short = 16, 60 // bytes
	request = strings.TrimSpace(request)
	return len(request) <= tiny || len(request) <= short && approvals.In(request)
}

// answers finds what the user said through tools: answers to questions, and reasons for
// declining a call. They stay labelled as output.
func answers(s *state.State) []Atom {
	const reach = 4 << 10 // bytes
	var atoms []Atom
	for i := len(s.Steps) - 1; i >= 0 && len(atoms) < mostBlocks; i-- {
		step := &s.Steps[i]
		if step.Typed.Len() == 0 {
			continue
		}
		seq := s.Passages[step.Call].Seq
		span := state.Span{Passage: step.Result, Range: step.Typed}
		blocks := pairs(s, span, layout.Timeline(s, seq))
		if step.Action != state.Ask || len(blocks) == 0 {
			blocks = proseOf(s, span, Answer, layout.Timeline(s, seq), reach, 0)
		}
		if s.IsLive(seq) || step.Action != state.Ask {
			pinEnds(blocks, PinOpenLoop, 600, 0)
		}
		if !s.IsLive(seq) { // what the user chose is part of how a turn went
			inTier(blocks, TierStory)
		}
		atoms = append(atoms, blocks...)
	}
	return atoms
}

// pairs returns an atom for each "question"="answer" of a span.
func pairs(s *state.State, span state.Span, section layout.Section) []Atom {
	const longest = 800 // bytes
	var atoms []Atom
	for strings.HasPrefix(s.Text(span), `"`) {
		pair := span
		content := s.Text(span)
		answer := strings.Index(content, `"="`)
		if answer < 0 {
			break
		}
		if end := strings.Index(content[answer:], `", "`); end >= 0 {
			pair.End = span.Start + answer + end + len(`",`)
		}
		atoms = append(atoms, quote(Answer, section, s.Clip(pair, longest)))
		span.Start = min(span.End, pair.End+1)
	}
	return numbered(atoms)
}
