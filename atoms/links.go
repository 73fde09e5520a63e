package atoms

import (
	"cmp"
	"math"
	"slices"
)

// A Family is a kind of spring.
type Family string

// The families of springs.
const (
	Similar Family = "similar" // two atoms that share rare words
)

// Families lists every family of springs.
func Families() []Family { return []Family{Similar} }

// A Link relates two atoms, by their indices. They share in each other's worth, and once one is
// kept, the other is worth less.
type Link struct {
	Family Family
	A, B   int
	// Stiffness is the weight of its spring per unit of its family's.
	Stiffness float64
}

// findLinks joins each atom to those most like it among the ones before, by the square of the
// cosine between their words times the bulk of the smaller. So a near copy of a kept atom loses
// most of its worth, and one on the same subject little.
func findLinks(set *Set, index *wordIndex) []Link {
	const (
		leastCosine = 0.15
		nearCopy    = 0.75
		mostLinks   = 4  // that an atom starts
		lookBack    = 16 // uses of one word; this keeps the time linear
	)
	links, own := make([]Link, 0, 2*len(set.Atoms)), []Link(nil)
	usedBy := make([][]int32, len(index.words))
	room := make([]int32, index.uses)
	for id, w := range index.words {
		usedBy[id], room = room[:0:w.atoms], room[w.atoms:]
	}
	norms, dots := make([]float32, len(set.Atoms)), make([]float32, len(set.Atoms))
	var touched []int32
	for i, ids := range index.of {
		for _, id := range ids {
			weight := index.words[id].rarity * index.words[id].rarity
			norms[i] += weight
			for _, other := range usedBy[id][max(0, len(usedBy[id])-lookBack):] {
				if dots[other] == 0 {
					touched = append(touched, other)
				}
				dots[other] += weight
			}
			usedBy[id] = append(usedBy[id], int32(i))
		}
		own = own[:0]
		for _, other := range touched {
			if dot := dots[other]; dot*dot >= leastCosine*leastCosine*norms[i]*norms[other] && dot > 0 {
				cosine := min(1, float64(dot)/math.Sqrt(float64(norms[i]*norms[other])))
				if cosine >= nearCopy || !areSiblings(set, i, int(other)) {
					own = append(own, Link{Similar, int(other), i, cosine * cosine})
				}
			}
			dots[other] = 0
		}
		touched = touched[:0]
		if len(own) > mostLinks {
			slices.SortStableFunc(own, func(a, b Link) int { return cmp.Compare(b.Stiffness, a.Stiffness) })
		}
		for _, link := range own[:min(len(own), mostLinks)] {
			link.Stiffness *= min(set.Atoms[link.A].Bulk(), set.Atoms[link.B].Bulk())
			links = append(links, link)
		}
	}
	return links
}

// areSiblings reports whether two atoms are items or rows of one text. They are worded
// alike because they are parts of a whole, and only a near copy stands for another.
func areSiblings(set *Set, a, b int) bool {
	return set.PassageOf(a) == set.PassageOf(b) && set.Atoms[a].isListed() && set.Atoms[b].isListed()
}
