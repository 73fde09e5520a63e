package atoms

import (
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
	links, own := make([]Link, 0, 3*len(set.Atoms)), []Link(nil)
	usedBy := make([][]int32, len(index.words))
	room := make([]int32, index.uses)
	for id, w := range index.words {
		usedBy[id], room = room[:0:w.atoms], room[w.atoms:]
	}
	norms, dots := make([]float32, len(set.Atoms)), make([]float32, len(set.Atoms))
	bulks := set.Bulks()
	touched := make([]int32, len(set.Atoms)+1)
	for i, ids := range index.of {
		met := 0
		for _, id := range ids {
			weight := index.words[id].rarity * index.words[id].rarity
			norms[i] += weight
			for _, other := range usedBy[id][max(0, len(usedBy[id])-lookBack):] {
				touched[met] = other
				met += isZero(dots[other])
				dots[other] += weight
			}
			usedBy[id] = append(usedBy[id], int32(i))
		}
		own = own[:0]
		for _, other := range touched[:met] {
			if dot := dots[other]; dot*dot >= leastCosine*leastCosine*norms[i]*norms[other] && dot > 0 {
				cosine := min(1, float64(dot)/math.Sqrt(float64(norms[i]*norms[other])))
				isOutdone := len(own) == mostLinks && cosine*cosine <= own[mostLinks-1].Stiffness
				if !isOutdone && (cosine >= nearCopy || !areSiblings(set, i, int(other))) {
					own = inserted(own[:min(len(own), mostLinks-1)], Link{Similar, int(other), i, cosine * cosine})
				}
			}
			dots[other] = 0
		}
		for _, link := range own {
			link.Stiffness *= min(bulks[link.A], bulks[link.B])
			links = append(links, link)
		}
	}
	return links
}

// isZero returns 1 for 0, and else 0. A branch on it would be mispredicted half of the time.
func isZero(x float32) int {
	if math.Float32bits(x) == 0 {
		return 1
	}
	return 0
}

// inserted adds a link to some that are in order of falling stiffness, after its equals.
func inserted(links []Link, link Link) []Link {
	at := len(links)
	for at > 0 && links[at-1].Stiffness < link.Stiffness {
		at--
	}
	return slices.Insert(links, at, link)
}

// areSiblings reports whether two atoms are items or rows of one text. They are worded
// alike because they are parts of a whole, and only a near copy stands for another.
func areSiblings(set *Set, a, b int) bool {
	return set.PassageOf(a) == set.PassageOf(b) && set.Atoms[a].isListed() && set.Atoms[b].isListed()
}
