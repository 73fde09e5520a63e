package passages

import (
	"math"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/structural-compression/continuum/internal/tokens"
)

// An Index holds passages, ready for any number of queries. It is safe for
// concurrent use.
type Index struct {
	costs []float64
	// vocabulary holds each word once, and stop says which are stop words.
	vocabulary []string
	stop       []bool
	// words holds the passages one after another, as places in the vocabulary.
	// Passage i starts at starts[i], and has terms[i] words that are not stop words.
	words  []int32
	starts []int
	terms  []int32
	// originals holds, for each passage, the first one with the same words.
	originals []int
}

// NewIndex indexes texts, which are in their original order.
func NewIndex(texts []string) *Index {
	n, size := len(texts), 0
	for _, text := range texts {
		size += len(text)
	}
	const bytesPerWord, bytesPerNewWord = 6, 256
	ix := &Index{
		costs: make([]float64, n), terms: make([]int32, n), originals: make([]int, n),
		words: make([]int32, 0, size/bytesPerWord), starts: make([]int, 1, n+1),
	}
	b := indexer{
		ix: ix, firsts: make(map[uint64]int, n),
		places: make(map[string]int32, size/bytesPerNewWord), spellings: make(map[string][]int32, size/bytesPerNewWord),
	}
	for i, text := range texts {
		for spelling := range spellings(text) {
			if isPlain(spelling) {
				ix.words = append(ix.words, b.placeOf(spelling))
			} else {
				ix.words = append(ix.words, b.wordsOf(spelling)...)
			}
		}
		b.endPassage(i)
		ix.costs[i] = max(1, math.Ceil(tokens.Floor(text)))
	}
	return ix
}

// An indexer holds what is needed only while an Index is built.
type indexer struct {
	ix        *Index
	places    map[string]int32   // in the vocabulary
	spellings map[string][]int32 // spares reading one twice
	firsts    map[uint64]int     // passages, by the hash of their words
}

func (b *indexer) wordsOf(spelling string) []int32 {
	known, met := b.spellings[spelling]
	if met {
		return known
	}
	for word := range words(spelling) {
		known = append(known, b.placeOf(word))
	}
	const longestWord = 32 // a longer spelling is a hash or an unspaced sentence, and will not recur
	if len(spelling) <= longestWord {
		b.spellings[spelling] = known
	}
	return known
}

// placeOf returns the place of a word in the vocabulary, to which it adds a new one.
func (b *indexer) placeOf(word string) int32 {
	place, met := b.places[word]
	if !met {
		place = int32(len(b.ix.vocabulary))
		b.places[word] = place
		b.ix.vocabulary = append(b.ix.vocabulary, word)
		b.ix.stop = append(b.ix.stop, english.IsStopWord(word))
	}
	return place
}

func (b *indexer) endPassage(i int) {
	ix := b.ix
	ix.starts = append(ix.starts, len(ix.words))
	hash := uint64(0)
	for _, word := range ix.passage(i) {
		hash = (hash + uint64(word) + 1) * 0x9E3779B97F4A7C15
		if !ix.stop[word] {
			ix.terms[i]++
		}
	}
	ix.originals[i] = i
	if first, met := b.firsts[hash]; !met {
		b.firsts[hash] = i
	} else if slices.Equal(ix.passage(first), ix.passage(i)) {
		ix.originals[i] = first
	}
}

func (ix *Index) passage(i int) []int32 { return ix.words[ix.starts[i]:ix.starts[i+1]] }

// copies returns, for each passage, how many have the same words, itself included.
func (ix *Index) copies() []float64 {
	counts := make([]float64, len(ix.originals))
	for _, original := range ix.originals {
		counts[original]++
	}
	for i, original := range ix.originals {
		counts[i] = counts[original]
	}
	return counts
}

// Costs returns the tokens of each passage, at one for a CJK character and one for
// four others, rounded up and at least 1.
func (ix *Index) Costs() []float64 { return slices.Clone(ix.costs) }

// termIn returns which of the terms a word of the vocabulary stands for, or −1.
// Stemming is slow, so it is tried only on a word that starts as a term does.
func (ix *Index) termIn(terms []string, place int) int {
	const changed = 3 // letters at the end of a stem that the word may lack
	word := ix.vocabulary[place]
	for _, term := range terms {
		if word[0] == term[0] && strings.HasPrefix(word, term[:max(1, len(term)-changed)]) {
			return slices.Index(terms, termOf(word))
		}
	}
	return -1
}
