package atoms

import (
	"math"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/text"
)

// A wordIndex knows which atoms use which words.
type wordIndex struct {
	// of lists the distinct words of each atom.
	of    [][]int32
	words []word
	// uses is the total length of the lists in of.
	uses int
}

type word struct {
	// atoms counts those that use it, of which latest is the last so far.
	atoms, latest int32
	rarity        float32 // its inverse document frequency
	// spoken is the message of its last use in the dialogue.
	spoken int32
	// lately are the latest messages that use it.
	lately users
}

// users holds the first and the last of some messages.
type users struct{ first, last int32 }

func (u *users) add(seq int32) {
	if u.first == 0 || seq < u.first {
		u.first = seq
	}
	u.last = max(u.last, seq)
}

// besides reports whether there is one other than seq.
func (u users) besides(seq int32) bool { return u.first != 0 && (u.first != seq || u.last != seq) }

func indexWords(set *Set, keys [][]text.Key) *wordIndex {
	const lately = 12 // messages
	uses, described := 0, 0
	for _, own := range keys {
		uses += len(own)
	}
	index := &wordIndex{of: make([][]int32, len(keys))}
	var numbers text.Table[int32] // from 1
	all := make([]int32, 0, uses)
	for i, own := range keys {
		start := len(all)
		for _, key := range own {
			number := numbers.At(key)
			if *number == 0 {
				index.words = append(index.words, word{latest: -1})
				*number = int32(len(index.words))
			}
			if w := &index.words[*number-1]; w.latest != int32(i) {
				w.latest, all = int32(i), append(all, *number-1)
			}
		}
		index.of[i] = all[start:len(all):len(all)]
		described += min(1, len(own))
		a, seq := &set.Atoms[i], int32(set.Seq(i))
		isLate := int(seq) > set.Last-lately || a.Section == layout.NextStep || a.Section == layout.PendingJobs
		for _, id := range index.of[i] {
			index.words[id].use(a.Kind, seq, isLate)
		}
	}
	index.uses = len(all)
	for id := range index.words {
		w := &index.words[id]
		w.rarity = float32(math.Log(float64(described+1) / float64(w.atoms)))
	}
	return index
}

func (w *word) use(kind Kind, seq int32, isLate bool) {
	w.atoms++
	if kind == Request || kind == Reply || kind == Prose {
		w.spoken = max(w.spoken, seq)
	}
	if isLate {
		w.lately.add(seq)
	}
}

// describe sets the features that compare the words of an atom with those of others. Each
// word counts by its rarity.
func (index *wordIndex) describe(f *Features, atom, message int) {
	var total float32
	seq := int32(message)
	count := func(which feature, w *word, holds bool) {
		if holds {
			f[which] += w.rarity
		}
	}
	for _, id := range index.of[atom] {
		w := &index.words[id]
		total += w.rarity
		count(echoed, w, w.spoken > seq)
		count(topical, w, w.lately.besides(seq))
	}
	if total == 0 {
		return
	}
	f[echoed] /= total
	f[topical] /= total
	f[distinct] = logCount(len(index.of[atom]))
	f[rarity] = total / float32(len(index.of[atom])) / float32(math.Log(float64(len(index.of)+1)))
}
