package atoms

import (
	"math"
	"sort"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/internal/tokens"
)

// describe fills in the features of the atoms, and returns the index of their words.
func describe(set *Set) *wordIndex {
	var spoken []int // the assistant's messages
	for i := range set.Passages {
		if p := &set.Passages[i]; p.Speaker == state.Assistant {
			spoken = append(spoken, p.Seq)
		}
	}
	keys := make([][]text.Key, len(set.Atoms))
	parallel.For(len(set.Atoms), func(i int) {
		if a := &set.Atoms[i]; a.Kind != Verbatim && len(a.Spans) > 0 {
			describeTime(set, &a.Features, set.Seq(i), spoken)
			keys[i] = describeText(set.State, a)
		}
	})
	words := indexWords(set, keys)
	parallel.For(len(set.Atoms), func(i int) { words.describe(&set.Atoms[i].Features, i, set.Seq(i)) })
	return words
}

func logCount(n int) float32 { return float32(math.Log1p(float64(n))) }

func describeTime(set *Set, f *Features, seq int, spoken []int) {
	turn := set.TurnAt(seq)
	f[age] = logCount(set.Last - seq)
	f[turnsSince] = logCount(len(set.Turns) - 1 - turn)
	f[saidSince] = logCount(len(spoken) - sort.SearchInts(spoken, seq+1))
	f.flag(isLive, set.IsLive(seq))
	f.flag(isFirstTurn, turn == 0)
	if turn != state.None {
		f[work] = logCount(set.Turns[turn].Calls)
	}
}

// describeText sets the features that an atom's text has by itself, and returns the keys of
// the stems of its words.
func describeText(s *state.State, a *Atom) []text.Key {
	const usualWord = 6 // bytes
	f, first := &a.Features, a.Spans[0]
	keys := make([]text.Key, 0, first.Len()/usualWord+1)
	count := 0.0
	for _, span := range a.Spans {
		content := s.Text(span)
		count += tokens.Floor(content)
		for word, key := range text.KeyedWords(content) {
			if !fillers.Has(key) {
				keys = append(keys, text.StemKey(word, key))
			}
			f.flag(hasNumber, '0' <= word[0] && word[0] <= '9' && word != text.Head(content, len(word)))
		}
		f.flag(isQuestion, text.ContainsAny(content, "?", "？"))
		f.flag(hasBacktick, strings.Contains(content, "`"))
		f.flag(hasSlash, strings.Contains(content, "/"))
	}
	f[size] = float32(math.Log1p(count))
	f[sizeSquared] = f[size] * f[size] / 4
	f[depth] = float32(first.Start) / float32(max(1, len(s.Passages[first.Passage].Text)))
	f.flag(isContext, a.Dependent || a.Spare)
	return keys
}
