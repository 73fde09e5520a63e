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
	costs []float64
	words *field // as written
	terms *field // stemmed, and without stop words
}

// NewIndex indexes texts, which are in their original order.
func NewIndex(texts []string) *Index {
	ix := &Index{costs: make([]float64, len(texts)), words: newField(), terms: newField()}
	var termByWord []int32 // spares stemming a word twice; −1 for a stop word
	for i, text := range texts {
		for word := range words(text) {
			id := ix.words.intern(word)
			if int(id) == len(termByWord) {
				termByWord = append(termByWord, -1)
				if term := termOf(word); term != "" {
					termByWord[id] = ix.terms.intern(term)
				}
			}
			ix.words.add(id)
			if term := termByWord[id]; term >= 0 {
				ix.terms.add(term)
			}
		}
		ix.words.endPassage()
		ix.terms.endPassage()
		ix.costs[i] = max(1, math.Ceil(tokens.Floor(text)))
	}
	return ix
}

// Costs returns the estimated tokens of each passage, rounded up and at least 1.
func (ix *Index) Costs() []float64 { return slices.Clone(ix.costs) }

// BM25 returns the Okapi BM25 score of each passage for the query, with k₁ = 1.2
// and b = 0.75. A term counts once however often the query repeats it.
func (ix *Index) BM25(query string) []float64 {
	scores, _ := ix.match(query)
	return scores
}

// match returns each passage's BM25 score and its share of the query: the mean of
// its shares of the terms and of the words as written. A query of stop words alone
// goes by those words.
func (ix *Index) match(query string) (bm25, share []float64) {
	literalBM25, literalShare := ix.words.match(slices.Collect(words(query)))
	terms := queryTerms(query)
	if len(terms) == 0 {
		return literalBM25, literalShare
	}
	bm25, share = ix.terms.match(terms)
	for i := range share {
		if share[i] > 0 {
			share[i] = (share[i] + literalShare[i]) / 2
		}
	}
	return bm25, share
}
