package recall

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// The marks for text that is left out before, between and after a message's blocks.
const (
	cutBefore  = text.Cut + " "
	cutBetween = "\n" + text.Cut + " "
	cutAfter   = " " + text.Cut
)

// excerpts fills room, in characters, with the blocks of most chance for their size.
// Each message is cited once, in the order of its best block.
func (a *Archive) excerpts(r *ranking, chances []float64, room int) string {
	page := pager{room: room}
	var order []*transcript.Message
	chosen := map[*transcript.Message][]int{}
	taken, said := make([]bool, len(r.blocks)), map[string]bool{}
	candidates := r.byWorth(chances)
	for _, i := range candidates {
		if len(r.blocks[i].Text) > room*utf8.UTFMax || said[r.blocks[i].Text] {
			continue
		}
		m := r.places[i].message
		blocks, cost := r.withLeads(i, taken)
		if chosen[m] == nil && cost <= room {
			cost += utf8.RuneCountInString(a.heading(m, "") + cutAfter + "\n\n")
		}
		if cost > room {
			continue
		}
		if chosen[m] == nil {
			order = append(order, m)
		}
		chosen[m], room = append(chosen[m], blocks...), room-cost
		for _, block := range blocks {
			taken[block], said[r.blocks[block].Text] = true, true
		}
	}
	if len(order) == 0 && len(candidates) > 0 { // no block fits, so the page cuts the best
		a.writeExcerpt(&page, r, candidates[:1])
	}
	for _, m := range order {
		a.writeExcerpt(&page, r, chosen[m])
	}
	return page.text.String()
}

// byWorth returns the blocks by falling chance per character, without those that
// are worth next to nothing.
func (r *ranking) byWorth(chances []float64) []int {
	const citation, negligible = 20, 1e-6
	worth, best := make([]float64, len(chances)), 0.0
	for i, chance := range chances {
		worth[i] = chance / float64(len(r.blocks[i].Text)+citation)
		best = max(best, worth[i])
	}
	var blocks []int
	for i := range worth {
		if worth[i] > negligible*best {
			blocks = append(blocks, i)
		}
	}
	slices.SortFunc(blocks, func(i, j int) int { return cmp.Or(cmp.Compare(worth[j], worth[i]), j-i) })
	return blocks
}

// withLeads returns a block and those leading into it that are not yet taken, and the
// most characters that they add. An item of "Not done:" would mislead on its own.
func (r *ranking) withLeads(block int, taken []bool) (blocks []int, chars int) {
	const most = 4 // or the end of a long text would need all of it
	for !taken[block] && len(blocks) < most {
		blocks = append(blocks, block)
		gap, _ := r.gapBefore(block)
		chars += utf8.RuneCountInString(r.blocks[block].Text) + max(len(gap), utf8.RuneCountInString(cutBetween))
		if r.blocks[block].Lead == 0 {
			break
		}
		block -= r.blocks[block].Lead
	}
	return blocks, chars
}

// gapBefore returns what lies between a block and the one before it in its message,
// unless that is too long to be worth showing.
func (r *ranking) gapBefore(block int) (gap string, ok bool) {
	const longest = 24
	at := r.places[block]
	if block == 0 || r.places[block-1].message != at.message || at.Start-r.places[block-1].End > longest {
		return "", false
	}
	return at.body[r.places[block-1].End:at.Start], true
}

// writeExcerpt cites blocks of one message, with a mark wherever text is left out.
func (a *Archive) writeExcerpt(page *pager, r *ranking, blocks []int) {
	slices.Sort(blocks)
	first, last := r.places[blocks[0]], r.places[blocks[len(blocks)-1]]
	page.write(a.heading(first.message, ""))
	if strings.TrimSpace(first.body[:first.Start]) != "" {
		page.write(cutBefore)
	}
	page.write(r.blocks[blocks[0]].Text)
	for n, block := range blocks[1:] {
		gap, ok := r.gapBefore(block)
		if !ok || blocks[n] != block-1 {
			gap = cutBetween
		}
		page.write(gap, r.blocks[block].Text)
	}
	if strings.TrimSpace(last.body[last.End:]) != "" {
		page.write(cutAfter)
	}
	page.write("\n\n")
}
