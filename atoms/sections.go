package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// lastingTitles head the parts of a plan that hold until all of it is done.
var lastingTitles = text.NewVocabulary(`verification verify validation acceptance constraints invariants rules requirements goal goals
	context notes decisions scope 検証 验证 驗證 制約 约束 方針 注意 目标`)

// weighPlan decides which blocks of a request or a plan of the work at hand are sure of room.
// All headings are, and the parts that are still to do, by the to-dos that they match. A part
// whose to-dos are done is reduced to its heading.
func weighPlan(s *state.State, blocks []Atom) {
	const mostPinned = 1600 // bytes
	isOver := !isUnderWay(s)
	type part struct {
		depth    int
		progress state.Progress
	}
	parts, pinnedSize := []part{{}}, 0
	for i := range blocks {
		a := &blocks[i]
		content := s.Text(a.Spans[0])
		depth := len(content) - len(strings.TrimLeft(content, "#"))
		isTitle := a.Features.has(isHeading) && depth > 0
		if isTitle {
			parts = slices.DeleteFunc(parts, func(p part) bool { return p.depth >= depth })
			parts = append(parts, part{depth, progressOf(s, content, depth, parts[len(parts)-1].progress)})
		}
		progress := parts[len(parts)-1].progress
		a.Features.flag(isFinished, progress == state.Done)
		switch {
		case isTitle && depth <= 3 && len(parts) <= 3 && !isOver:
			a.Dependent, a.Tier = false, TierNow
		case progress == state.Done && (a.Features.has(isCode) || a.Features.has(isRow)):
			a.Dependent = a.Pin == Unpinned
		case progress == state.Done, isOver && len(blocks) > 20:
		case progress != 0 && !a.Dependent && pinnedSize < mostPinned:
			*a, pinnedSize = a.pinned(PinContext), pinnedSize+len(content)
			a.Tier = TierNow
		case progress != 0 || !a.Features.has(isCode):
			a.Tier = TierNow
		}
	}
}

// progressOf returns the state of the to-dos that a heading names, of which an unfinished one
// counts first. Without any, a part is as far as the one that it lies in.
func progressOf(s *state.State, heading string, depth int, outer state.Progress) state.Progress {
	if depth == 1 { // the title of the whole
		return 0
	}
	words, progress := stemsOf(heading), state.Progress(0)
	for _, todo := range s.Todos {
		p := &s.Passages[todo.Title]
		own := stemsOf(p.Text)
		shared := len(slices.DeleteFunc(slices.Clone(words), func(word text.Key) bool { return !slices.Contains(own, word) }))
		if shared >= 2 && 2*shared >= min(len(words), len(own)) && (progress == 0 || p.Facts.Progress != state.Done) {
			progress = p.Facts.Progress
		}
	}
	switch {
	case progress != 0:
		return progress
	case outer == 0 && lastingTitles.In(heading) && len(words) <= 4:
		return state.Open
	}
	return outer
}
