package pipeline

import (
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// messageCap is the most tokens that the verbatim block gives to one text.
const messageCap = 2000

// A verbatimBlock is the text that is kept for being a request or being recent,
// before anything is selected.
type verbatimBlock struct {
	pieces []checkpoint.Piece
	// byPassage indexes pieces.
	byPassage map[int][]checkpoint.Piece
	// terms are the names that it mentions.
	terms []int
	cost  float64
}

type blockKey struct {
	budget    float64
	tokenizer string
}

// verbatimBlock fills a budget with requests and then recent messages, each newest
// first.
func (j *job) verbatimBlock(budget float64) *verbatimBlock {
	block, _ := j.blocks.get(blockKey{budget, j.cfg.Tokenizer}, func() (*verbatimBlock, error) {
		b := &verbatimBlock{byPassage: map[int][]checkpoint.Piece{}}
		if budget <= 0 {
			return b, nil
		}
		homes := j.homeSections()
		add := func(spans []atoms.Span, section atoms.Section, limit float64) bool {
			spans, cost := j.capped(spans, limit)
			if b.cost+cost > budget {
				return false
			}
			b.cost += cost
			for _, span := range spans {
				piece := checkpoint.Piece{Span: span, Section: section}
				if home, ok := homes[span.Passage]; ok {
					piece.Section = home
				}
				b.pieces, b.byPassage[span.Passage] = append(b.pieces, piece), append(b.byPassage[span.Passage], piece)
				b.terms = j.set.AppendNames(b.terms, span)
			}
			return true
		}
		limit := j.requestCap(budget)
		for request := range j.set.Requests() {
			if !add([]atoms.Span{j.set.Whole(request)}, atoms.Intent, limit) {
				break
			}
		}
		const fewestMessages = 8
		for spans := range j.set.Exchanges() {
			if !add(spans, atoms.Verbatim, min(messageCap, budget/fewestMessages)) {
				break
			}
		}
		slices.Sort(b.terms)
		b.terms = slices.Compact(b.terms)
		return b, nil
	})
	return block
}

// homeSections returns the passages that the block shows in the index's section for
// them, so that the next step, the user's answers and open failures stay in view
// and are still shown once.
func (j *job) homeSections() map[int]atoms.Section {
	homes := map[int]atoms.Section{}
	for i := range j.set.Atoms {
		a := &j.set.Atoms[i]
		if a.Section == atoms.NextStep || a.Tier == atoms.TierUser || a.Pin == atoms.PinOpenLoop {
			for _, span := range a.Spans {
				if _, has := homes[span.Passage]; !has || a.Section == atoms.NextStep {
					homes[span.Passage] = a.Section
				}
			}
		}
	}
	return homes
}

// requestCap returns the largest cap under which all requests fit the budget, so
// that long pastes give way before any request does.
func (j *job) requestCap(budget float64) float64 {
	const smallest = messageCap / 16
	limit := float64(messageCap)
	for ; limit > smallest; limit /= 2 {
		total := 0.0
		for request := range j.set.Requests() {
			_, cost := j.capped([]atoms.Span{j.set.Whole(request)}, limit)
			if total += cost; total > budget {
				break
			}
		}
		if total <= budget {
			break
		}
	}
	return limit
}

// capped cuts the middle out of each span that exceeds limit, and returns the cost
// of showing what is left.
func (j *job) capped(spans []atoms.Span, limit float64) (kept []atoms.Span, cost float64) {
	for _, span := range spans {
		cost += checkpoint.HeadCost(&j.set.Passages[span.Passage], j.count)
		for _, part := range j.set.Ends(span, limit) {
			kept, cost = append(kept, part), cost+checkpoint.TextCost(j.set, part, j.count)
		}
	}
	return kept, cost
}

// shows reports whether the block holds all of a quoted atom.
func (b *verbatimBlock) shows(a *atoms.Atom) bool {
	return len(b.pieces) > 0 && !a.IsName() && !slices.ContainsFunc(a.Spans, func(span atoms.Span) bool {
		return !slices.ContainsFunc(b.byPassage[span.Passage], func(p checkpoint.Piece) bool { return p.Contains(span) })
	})
}

// appendPieces appends what shows an atom. A text of which the block shows a part stays
// in the block's section.
func (b *verbatimBlock) appendPieces(pieces []checkpoint.Piece, a *atoms.Atom, pinned bool) []checkpoint.Piece {
	for i, span := range slices.Concat(a.Spans, a.Context) {
		piece := checkpoint.Piece{Span: span, Section: a.Section, Pinned: pinned && i < len(a.Spans)}
		if shown := b.byPassage[span.Passage]; len(shown) > 0 {
			piece.Section = shown[0].Section
		}
		pieces = append(pieces, piece)
	}
	return pieces
}
