package passages

import (
	"cmp"
	"math"
	"slices"
)

const (
	// neighbours is how many similar passages each is joined to.
	neighbours = 5
	// leastCosine is the similarity below which passages are not joined.
	leastCosine = 0.1
	// mostHolders keeps the search linear: a commoner word brings no passages together.
	mostHolders = 50
	// rootLength is the letters by which words are compared, as a fast kind of stemming.
	rootLength = 6
)

// An entry is the weight of a word in a passage, seen from either.
type entry struct {
	other  int
	weight float64
}

// appendSimilar joins each chosen passage to the chosen ones that are most like it,
// with the cosine of their tf-idf vectors as the strength.
func (ix *Index) appendSimilar(springs []spring, chosen func(int) bool) []spring {
	byPassage, byRoot := ix.vectors(chosen)
	cosines := make([]float64, len(ix.costs))
	var met []int
	var nearest []entry
	first := len(springs)
	for i, vector := range byPassage {
		met, nearest = met[:0], nearest[:0]
		for _, root := range vector {
			for _, holder := range byRoot[root.other] {
				if cosines[holder.other] == 0 {
					met = append(met, holder.other)
				}
				cosines[holder.other] += root.weight * holder.weight
			}
		}
		for _, j := range met {
			if j != i && cosines[j] > leastCosine {
				nearest = append(nearest, entry{j, cosines[j]})
			}
			cosines[j] = 0
		}
		slices.SortFunc(nearest, func(a, b entry) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.other-b.other) })
		for _, near := range nearest[:min(len(nearest), neighbours)] {
			springs = append(springs, spring{min(i, near.other), max(i, near.other), springSimilar, near.weight})
		}
	}
	// Two passages that chose each other have one spring.
	added := springs[first:]
	slices.SortFunc(added, func(s, t spring) int { return cmp.Or(s.a-t.a, s.b-t.b) })
	return springs[:first+len(slices.CompactFunc(added, func(s, t spring) bool { return s.a == t.a && s.b == t.b }))]
}

// vectors returns the unit tf-idf vectors of the chosen passages, by passage and by
// root, without the roots that join nothing.
func (ix *Index) vectors(chosen func(int) bool) (byPassage, byRoot [][]entry) {
	holders, n := ix.rootPostings(chosen)
	weight := func(root []posting, p posting) float64 {
		return (1 + math.Log(float64(p.count))) * math.Log(float64(n+1)/float64(len(root)))
	}
	squares := make([]float64, len(ix.costs))
	for _, root := range holders {
		for _, p := range root {
			w := weight(root, p)
			squares[p.passage] += w * w
		}
	}
	byPassage, byRoot = make([][]entry, len(ix.costs)), make([][]entry, len(holders))
	for r, root := range holders {
		if len(root) < 2 || len(root) > mostHolders {
			continue
		}
		for _, p := range root {
			w := weight(root, p) / math.Sqrt(squares[p.passage])
			byPassage[p.passage] = append(byPassage[p.passage], entry{r, w})
			byRoot[r] = append(byRoot[r], entry{p.passage, w})
		}
	}
	return byPassage, byRoot
}

// rootPostings returns the chosen passages that hold each root, and how many are chosen.
func (ix *Index) rootPostings(chosen func(int) bool) (holders [][]posting, n int) {
	roots := map[string]int32{}
	rootByPlace := make([]int32, len(ix.vocabulary)) // counted from 1
	for i := range ix.costs {
		if !chosen(i) {
			continue
		}
		n++
		for _, place := range ix.passage(i) {
			if ix.stop[place] {
				continue
			}
			if rootByPlace[place] == 0 {
				root := rootOf(ix.vocabulary[place])
				if roots[root] == 0 {
					holders = append(holders, nil)
					roots[root] = int32(len(holders))
				}
				rootByPlace[place] = roots[root]
			}
			r := rootByPlace[place] - 1
			holders[r] = withOccurrence(holders[r], i)
		}
	}
	return holders, n
}

func rootOf(word string) string {
	letters := 0
	for i := range word {
		if letters == rootLength {
			return word[:i]
		}
		letters++
	}
	if letters > 3 && word[len(word)-1] == 's' {
		return word[:len(word)-1]
	}
	return word
}
