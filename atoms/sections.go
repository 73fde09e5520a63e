package atoms

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// A bearing says how a part of a plan bears on the work that is left.
type bearing uint8

const (
	unmatched bearing = iota
	finished          // its to-dos are done, or its files have been written
	ahead             // its to-do is open
	lasting           // it holds until all the work is done, as its verification does
	atHand            // its to-do is in progress
)

var constraintTitles = text.NewVocabulary("constraints invariants rules requirements 制約 约束 方針 注意")

// weighPlan decides which blocks of a request or a plan of the work at hand are sure of room.
// The main headings are, and the parts that are still to do. A finished part is reduced to its
// heading and its first sentence.
func weighPlan(s *state.State, blocks []Atom) {
	const short = 20 // blocks
	bearings := bearingsOf(s, blocks)
	isOver := !isUnderWay(s) && len(blocks) > short
	var step, part []state.Span // the outermost and the innermost heading above a block
	stepDepth := 0
	for i := range blocks {
		a := &blocks[i]
		depth := titleDepth(s, a)
		switch {
		case depth > 0 && (depth <= stepDepth || stepDepth == 0 && depth > 1):
			step, stepDepth = a.Spans, depth
		case depth > 0:
			a.Needs = slices.Concat(a.Needs, step)
		case len(a.Needs) == 0:
			a.Needs = part
		}
		if depth > 1 {
			part = a.Spans
		}
		a.Features.flag(isFinished, bearings[i] == finished)
		switch opens := i > 0 && titleDepth(s, &blocks[i-1]) > 0; {
		case depth > 0 && depth <= 3 && !isOver && isNumbered(s.Text(a.Spans[0])):
			*a = a.pinned(PinIfRoom)
		case bearings[i] == atHand && a.Features.has(isItem) && wasWritten(s, s.Text(a.Spans[0])): // so that what is left of the part stands out
			a.Spare = a.Pin == Unpinned
		case a.Features.has(isRow) && (bearings[i] == finished || isOver && bearings[i] != lasting): // a stray row tells nothing
			a.Dependent = a.Pin == Unpinned
		case bearings[i] == finished && (!opens || a.Features.has(isCode)), isOver && a.Features.has(isCode) && bearings[i] != lasting:
			a.Spare = a.Pin == Unpinned
		case bearings[i] == finished, isOver && bearings[i] != lasting:
		case bearings[i] != unmatched || !a.Features.has(isCode):
			a.Tier = TierNow
		}
		if bearings[i] > finished && !isOver && a.Kind == Request {
			a.Section, a.Tier = layout.OpenPlan, TierAhead
		}
	}
	if !isOver {
		pinParts(blocks, bearings)
		keepOpenListsWhole(blocks, bearings)
	}
}

// keepOpenListsWhole leaves gaps only in the lists of parts that have been worked on.
func keepOpenListsWhole(blocks []Atom, bearings []bearing) {
	start := 0
	for i, part := range bearings {
		if i+1 < len(bearings) && bearings[i+1] == part {
			continue
		}
		if part != finished && part != atHand {
			keepListsWhole(blocks[start:i+1], shortList)
		}
		start = i + 1
	}
}

// keepLasting puts the parts of an earlier request that outlast it, such as how to verify, in
// the tier of the commands that work here.
func keepLasting(s *state.State, blocks []Atom) {
	depth := 0 // of the lasting part that a block lies in
	for i := range blocks {
		if own := titleDepth(s, &blocks[i]); own > 0 && (own <= depth || depth == 0) {
			if depth = 0; isLasting(s.Text(blocks[i].Spans[0])) {
				depth = own
			}
		} else if depth > 0 && own == 0 {
			blocks[i].Tier, blocks[i].Spare = TierCommands, blocks[i].Spare && !blocks[i].Features.has(isCode)
		}
	}
}

func isLasting(heading string) bool {
	return (state.Verifications.In(heading) || constraintTitles.In(heading)) && len(stemsOf(heading)) <= 4
}

// pinParts pins the parts that are still to do, each from its start, the most pressing first.
func pinParts(blocks []Atom, bearings []bearing) {
	rooms := [...]int{atHand: 1600, lasting: 900, ahead: 1600} // bytes
	pins := [...]Pin{atHand: PinAction, lasting: PinContext, ahead: PinIfRoom}
	for i, part := range bearings {
		if size := blocks[i].Spans[0].Len(); size <= rooms[part] && !blocks[i].Dependent && !blocks[i].Spare {
			blocks[i], rooms[part] = blocks[i].pinned(pins[part]), rooms[part]-size
		}
	}
}

// titleDepth returns the level of the heading that an atom is, or 0.
func titleDepth(s *state.State, a *Atom) int {
	if !a.Features.has(isHeading) {
		return 0
	}
	return text.HashDepth(s.Text(a.Spans[0]))
}

// isNumbered reports whether a heading names a step, as "Phase 2: Port the tools" does.
func isNumbered(heading string) bool {
	title, _, _ := strings.Cut(text.Head(heading, 16), "(")
	return strings.ContainsAny(title, "0123456789")
}

// hasSteps reports whether several of a text's headings name a step.
func hasSteps(s *state.State, blocks []Atom) bool {
	steps := 0
	for i := range blocks {
		if titleDepth(s, &blocks[i]) > 1 && isNumbered(s.Text(blocks[i].Spans[0])) {
			steps++
		}
	}
	return steps > 1
}

// bearingsOf returns the bearing of the part that each block lies in. A part whose own
// heading tells nothing stands as the one around it.
func bearingsOf(s *state.State, blocks []Atom) []bearing {
	type part struct {
		depth int
		bearing
	}
	open := []part{{}}
	bearings := make([]bearing, len(blocks))
	for i := range blocks {
		if depth := titleDepth(s, &blocks[i]); depth > 0 {
			open = slices.DeleteFunc(open, func(p part) bool { return p.depth >= depth })
			own := open[len(open)-1].bearing
			if depth > 1 && (own == unmatched || isNumbered(s.Text(blocks[i].Spans[0]))) {
				own = cmp.Or(bearingOf(s, blocks[i:]), own)
			}
			open = append(open, part{depth, own})
		}
		bearings[i] = open[len(open)-1].bearing
	}
	return bearings
}

// bearingOf judges the part that the first of the blocks heads: by the to-do that shares most
// words with the heading, the most pressing of several, or else by the file that it opens with.
func bearingOf(s *state.State, blocks []Atom) bearing {
	heading := s.Text(blocks[0].Spans[0])
	words, found, best := stemsOf(heading), unmatched, 2
	for _, todo := range s.Todos {
		p := &s.Passages[todo.Title]
		own := stemsOf(p.Text)
		shared := sharedStems(words, own)
		part := [...]bearing{state.Done: finished, state.Open: ahead, state.Started: atHand}[p.Facts.Progress]
		if 2*shared >= min(len(words), len(own)) && (shared > best || shared == best && part > found) {
			found, best = part, shared
		}
	}
	switch {
	case found <= finished && isLasting(heading):
		return lasting
	case found == unmatched && len(blocks) > 1 && wasWritten(s, heading+"\n"+s.Text(blocks[1].Spans[0])):
		return finished
	}
	return found
}

// sharedStems counts those of some stems that are among others too.
func sharedStems(stems, others []text.Key) int {
	shared := 0
	for _, stem := range stems {
		if slices.Contains(others, stem) {
			shared++
		}
	}
	return shared
}

// wasWritten reports whether a text names files, all of which the work at hand has changed and
// moved on from.
func wasWritten(s *state.State, content string) bool {
	named, done := 0, s.Files
	if n := len(done); n > 0 && s.Last-s.Passages[done[n-1]].Seq < latestSteps {
		done = done[:n-1]
	}
	for _, name := range text.Names(content) {
		if !text.IsFile(name) {
			continue
		}
		named++
		if !slices.ContainsFunc(done, func(file int) bool {
			p := &s.Passages[file]
			return s.IsLive(p.Seq) && p.Facts.Attempt == state.Returned && !p.Facts.Reported && strings.HasSuffix("/"+p.Text, "/"+path.Clean(name))
		}) {
			return false
		}
	}
	return named > 0
}
