package passages

import (
	"math"
	"slices"
)

const (
	// leastCosine is the similarity below which passages are not joined.
	leastCosine = 0.1
	// mostHolders keeps the search linear: a commoner word brings no passages together.
	mostHolders = 50
	// rootLength is the letters by which words are compared, as a fast kind of stemming.
	rootLength = 6
)

// A likeness is a family of springs between passages with rare words in common. It joins
// each passage of from to so many of to, those that are most like it.
type likeness struct {
	family     Weight
	from, to   func(passage int) bool
	neighbours int
}

// springs returns the family's springs. A spring's strength is the cosine between the
// passages' sets of roots, each root weighted by its rarity among from and to.
func (l likeness) springs(roots rootSets) (springs []spring) {
	squares, norms, holders := l.space(roots)
	products := make([]float64, len(norms))
	firsts := make([]int, len(norms)) // where the springs of each passage start
	var met []int32
	var nearest []neighbour
	for i := range norms {
		firsts[i] = len(springs)
		if !l.from(i) {
			continue
		}
		met, nearest = met[:0], nearest[:0]
		for _, root := range roots.of(i) {
			for _, j := range holders[root] {
				if products[j] == 0 {
					met = append(met, j)
				}
				products[j] += squares[root]
			}
		}
		least := leastCosine
		for _, j := range met {
			if cosine := products[j] / (norms[i] * norms[j]); cosine >= least && int(j) != i {
				nearest = l.admit(nearest, neighbour{int(j), cosine})
				if len(nearest) == l.neighbours {
					least = nearest[l.neighbours-1].cosine
				}
			}
			products[j] = 0
		}
		for _, near := range nearest {
			// Two passages that choose each other have one spring.
			chosenBy := near.passage < i && slices.ContainsFunc(springs[firsts[near.passage]:firsts[near.passage+1]], func(s spring) bool { return s.b == i })
			if !chosenBy {
				springs = append(springs, spring{i, near.passage, l.family, near.cosine})
			}
		}
	}
	return springs
}

type neighbour struct {
	passage int
	cosine  float64
}

// admit puts a candidate in its place among the nearest, and drops one too many. Of two
// that tie, the later passage is nearer.
func (l likeness) admit(nearest []neighbour, candidate neighbour) []neighbour {
	place := slices.IndexFunc(nearest, func(n neighbour) bool {
		return candidate.cosine > n.cosine || candidate.cosine == n.cosine && candidate.passage > n.passage
	})
	if place < 0 {
		place = len(nearest)
	}
	nearest = slices.Insert(nearest, place, candidate)
	return nearest[:min(len(nearest), l.neighbours)]
}

// space returns the squared weight of each root, the norm of each passage, and for each
// root that can make a spring, the passages of to that hold it.
func (l likeness) space(roots rootSets) (squares, norms []float64, holders [][]int32) {
	var members []int
	counts, sought := make([]int32, roots.count), make([]bool, roots.count)
	norms = make([]float64, len(roots.starts)-1)
	for i := range norms {
		if from := l.from(i); from || l.to(i) {
			members = append(members, i)
			for _, root := range roots.of(i) {
				counts[root]++
				sought[root] = sought[root] || from
			}
		}
	}
	squares, holders = make([]float64, roots.count), make([][]int32, roots.count)
	for root, count := range counts {
		if count > 0 {
			rarity := math.Log(float64(len(members)+1) / float64(count))
			squares[root] = rarity * rarity
		}
	}
	for _, i := range members {
		to := l.to(i)
		for _, root := range roots.of(i) {
			norms[i] += squares[root]
			if to && sought[root] && counts[root] <= mostHolders {
				holders[root] = append(holders[root], int32(i))
			}
		}
		norms[i] = math.Sqrt(norms[i])
	}
	return squares, norms, holders
}

// rootSets holds the distinct roots of each passage, as numbers below count.
type rootSets struct {
	roots  []int32
	starts []int
	count  int
}

func (r rootSets) of(passage int) []int32 { return r.roots[r.starts[passage]:r.starts[passage+1]] }

// rootSets leaves out the stop words.
func (ix *Index) rootSets() rootSets {
	numbers, rootByPlace := make(map[string]int32, len(ix.vocabulary)), make([]int32, len(ix.vocabulary))
	for place, word := range ix.vocabulary {
		root := rootOf(word)
		number, met := numbers[root]
		if !met {
			number = int32(len(numbers))
			numbers[root] = number
		}
		rootByPlace[place] = number
	}
	r := rootSets{make([]int32, 0, len(ix.words)), make([]int, 1, len(ix.starts)), len(numbers)}
	lastHolder := make([]int, r.count) // counted from 1
	for i := range ix.costs {
		for _, place := range ix.passage(i) {
			if root := rootByPlace[place]; !ix.stop[place] && lastHolder[root] <= i {
				lastHolder[root] = i + 1
				r.roots = append(r.roots, root)
			}
		}
		r.starts = append(r.starts, len(r.roots))
	}
	return r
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
