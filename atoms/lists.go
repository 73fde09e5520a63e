package atoms

import "slices"

// The sizes in bytes up to which a list is kept whole: anywhere, and among the latest prose.
const shortList, listAtHand = 500, 1500

// keepListsWhole makes each block of a list, a table or a piece of code need the others, if together
// they are no longer than some size. With gaps, it misleads about what there is, or is left.
func keepListsWhole(blocks []Atom, longest int) {
	start := 0
	for i := range blocks {
		if i+1 < len(blocks) && areOfOneRun(&blocks[i], &blocks[i+1]) {
			continue
		}
		run := blocks[start].Spans[0]
		run.End = blocks[i].Spans[0].End
		for k := start; k <= i && start < i && run.Len() <= longest; k++ {
			blocks[k].Needs = append(slices.Clip(blocks[k].Needs), run)
		}
		start = i + 1
	}
}

func areOfOneRun(a, b *Atom) bool {
	return a.isListed() && b.isListed() || a.Features.has(isCode) && b.Features.has(isCode)
}

func (a *Atom) isListed() bool { return a.Features.has(isItem) || a.Features.has(isRow) }
