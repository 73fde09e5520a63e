package atoms

import "slices"

// The sizes in bytes up to which a list is kept whole: anywhere, and among the latest prose.
const shortList, listAtHand = 500, 1500

// keepListsWhole makes each item of a list, or row of a table, need the others if together they
// are no longer than some size. A list with gaps misleads about what there is, or is left.
func keepListsWhole(blocks []Atom, longest int) {
	for start := 0; start < len(blocks); start++ {
		end := start
		for end < len(blocks) && blocks[end].isListed() {
			end++
		}
		if end == start {
			continue
		}
		list := blocks[start].Spans[0]
		list.End = blocks[end-1].Spans[0].End
		for ; start < end; start++ {
			if list.Len() <= longest {
				blocks[start].Needs = append(slices.Clip(blocks[start].Needs), list)
			}
		}
	}
}

func (a *Atom) isListed() bool { return a.Features.has(isItem) || a.Features.has(isRow) }
