// Package passages selects, from passages of text in their order, those that
// answer a query within a budget of tokens.
//
// The passages form a chain of springs on an elastic foundation, and the query
// loads those that match it. The chain spreads that load, so that a discussion is
// found whole although few of its passages repeat the query's words. A passage
// that holds most of the query by itself is also kept for its own sake.
//
// Matching is by words, with English stemming and stop words. Chinese, Japanese,
// Korean and Thai are matched by characters and pairs of characters.
package passages

import (
	"math"
	"slices"

	"github.com/structural-compression/continuum/internal/tokens"
)

// An Index holds passages, ready for any number of queries. It is safe for
// concurrent use.
type Index struct {
	costs   []float64
	ids     map[string]int32 // by term
	terms   []int32          // of all passages, one after another
	starts  []int            // in terms: of each passage, and the end
	holders []int            // by term: the number of passages that hold it
}

// NewIndex indexes texts, which are in their original order.
func NewIndex(texts []string) *Index {
	ix := &Index{costs: make([]float64, len(texts)), ids: map[string]int32{}, starts: make([]int, len(texts)+1)}
	byWord := map[string]int32{} // spares stemming a word twice
	var lastHolder []int
	for i, text := range texts {
		for word := range words(text) {
			id, met := byWord[word]
			if !met {
				id = ix.intern(termOf(word))
				byWord[word] = id
			}
			if id < 0 {
				continue
			}
			if int(id) == len(lastHolder) {
				lastHolder, ix.holders = append(lastHolder, -1), append(ix.holders, 0)
			}
			if lastHolder[id] != i {
				lastHolder[id] = i
				ix.holders[id]++
			}
			ix.terms = append(ix.terms, id)
		}
		ix.starts[i+1] = len(ix.terms)
		ix.costs[i] = max(1, math.Ceil(tokens.Estimate(text)))
	}
	return ix
}

// intern returns the number of a term, or −1 for none.
func (ix *Index) intern(term string) int32 {
	if term == "" {
		return -1
	}
	id, met := ix.ids[term]
	if !met {
		id = int32(len(ix.ids))
		ix.ids[term] = id
	}
	return id
}

// Costs returns the estimated tokens of each passage, rounded up and at least 1.
func (ix *Index) Costs() []float64 { return slices.Clone(ix.costs) }

// BM25 returns the Okapi BM25 score of each passage for the query, with k₁ = 1.2
// and b = 0.75. A term counts once however often the query repeats it.
func (ix *Index) BM25(query string) []float64 {
	scores, _ := ix.match(query)
	return scores
}

// match returns each passage's BM25 score, and the share that it holds of the
// query's terms, weighted by their rarity. Terms that no passage holds are left out.
func (ix *Index) match(query string) (bm25, share []float64) {
	const k1, b = 1.2, 0.75
	n := float64(len(ix.costs))
	rarity, whole := make([]float64, len(ix.holders)), 0.0
	for _, term := range queryTerms(query) {
		if id, met := ix.ids[term]; met && rarity[id] == 0 {
			holders := float64(ix.holders[id])
			rarity[id] = math.Log(1 + (n-holders+0.5)/(holders+0.5))
			whole += rarity[id]
		}
	}

	bm25, share = make([]float64, len(ix.costs)), make([]float64, len(ix.costs))
	counts := make([]float64, len(ix.holders))
	var found []int32
	for i := range ix.costs {
		terms := ix.terms[ix.starts[i]:ix.starts[i+1]]
		for _, id := range terms {
			if rarity[id] > 0 {
				if counts[id]++; counts[id] == 1 {
					found = append(found, id)
				}
			}
		}
		for _, id := range found {
			length := float64(len(terms)) * n / float64(len(ix.terms))
			bm25[i] += rarity[id] * counts[id] * (k1 + 1) / (counts[id] + k1*(1-b+b*length))
			share[i] += rarity[id] / whole
			counts[id] = 0
		}
		found = found[:0]
	}
	return bm25, share
}
