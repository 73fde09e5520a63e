package passages

import (
	"errors"
	"math"
	"slices"
)

// ErrNoMatch reports that no passage shares a term with the query.
var ErrNoMatch = errors.New("no passage shares a word with the query")

// A match says how each passage compares with a query.
type match struct {
	bm25 []float64
	// share is the part of the query that a passage holds, weighted by rarity. What
	// no passage holds is left out.
	share []float64
	// terms holds the query's terms that some passage holds.
	terms []term
}

// A term of a query has a rarity, its inverse document frequency.
type term struct {
	rarity  float64
	holders []posting
}

// BM25 returns the Okapi BM25 score of each passage for the query, with k₁ = 1.2
// and b = 0.75. A term counts once however often the query repeats it.
func (ix *Index) BM25(query string) []float64 { return ix.match(query).bm25 }

// match goes by the query's terms. A passage's share is the mean of its shares of
// those and of the words as written. A query of stop words alone goes by the words.
func (ix *Index) match(query string) match {
	written := distinct(slices.Collect(words(query)))
	literal := ix.matchKeys(len(written), func(place int) int {
		if key, found := slices.BinarySearch(written, ix.vocabulary[place]); found {
			return key
		}
		return -1
	}, func(i int) int { return len(ix.passage(i)) })

	terms := distinct(queryTerms(query))
	if len(terms) == 0 {
		return literal
	}
	m := ix.matchKeys(len(terms), func(place int) int { return ix.termIn(terms, place) }, func(i int) int { return int(ix.terms[i]) })
	for i, share := range m.share {
		if share > 0 {
			m.share[i] = (share + literal.share[i]) / 2
		}
	}
	return m
}

func distinct(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

type posting struct{ passage, count int }

// matchKeys matches a query of so many keys. keyOf gives the key that a word of
// the vocabulary stands for, or −1, and lengthOf the length of a passage.
func (ix *Index) matchKeys(keys int, keyOf, lengthOf func(int) int) match {
	const k1, b = 1.2, 0.75
	m := match{bm25: make([]float64, len(ix.costs)), share: make([]float64, len(ix.costs))}
	n, total, whole := float64(len(ix.costs)), 0.0, 0.0
	for i := range ix.costs {
		total += float64(lengthOf(i))
	}
	for _, holders := range ix.postings(keys, keyOf) {
		if len(holders) == 0 {
			continue
		}
		rarity := math.Log(1 + (n-float64(len(holders))+0.5)/(float64(len(holders))+0.5))
		whole += rarity
		m.terms = append(m.terms, term{rarity, holders})
		for _, p := range holders {
			count, length := float64(p.count), float64(lengthOf(p.passage))*n/total
			m.bm25[p.passage] += rarity * count * (k1 + 1) / (count + k1*(1-b+b*length))
			m.share[p.passage] += rarity
		}
	}
	for i, share := range m.share {
		if share > 0 {
			m.share[i] = share / whole
		}
	}
	return m
}

// postings returns the passages that hold each key.
func (ix *Index) postings(keys int, keyOf func(place int) int) [][]posting {
	keyByPlace := make([]int32, len(ix.vocabulary))
	for place := range keyByPlace {
		keyByPlace[place] = int32(keyOf(place))
	}
	lists := make([][]posting, keys)
	for i := range ix.costs {
		for _, place := range ix.passage(i) {
			if key := keyByPlace[place]; key >= 0 {
				lists[key] = withOccurrence(lists[key], i)
			}
		}
	}
	return lists
}

// withOccurrence records an occurrence in a passage, which is not before any in the list.
func withOccurrence(list []posting, passage int) []posting {
	if last := len(list) - 1; last >= 0 && list[last].passage == passage {
		list[last].count++
		return list
	}
	return append(list, posting{passage, 1})
}

// peak returns the highest BM25 score.
func (m match) peak() float64 {
	if len(m.bm25) == 0 {
		return 0
	}
	return slices.Max(m.bm25)
}
