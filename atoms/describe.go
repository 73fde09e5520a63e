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

// describe fills in the features of the atoms, and returns the links between them.
func describe(set *Set) []Link {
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
	return findLinks(set, words)
}

func logCount(n int) float32 { return float32(math.Log1p(float64(n))) }

func describeTime(set *Set, f *Features, seq int, spoken []int) {
	turn := set.TurnAt(seq)
	f[age] = logCount(set.Last - seq)
	f[turnsSince] = logCount(len(set.Turns) - 1 - turn)
	f[saidSince] = logCount(len(spoken) - sort.SearchInts(spoken, seq+1))
	f.flag(isLive, set.IsLive(seq))
	f.flag(isPrevious, turn == set.Live-1)
	f.flag(isFirstTurn, turn == 0)
	if turn != state.None {
		f[work] = logCount(set.Turns[turn].Calls)
	}
}

// describeText sets the features that an atom's text has by itself, and returns the keys of
// the stems of its words.
func describeText(s *state.State, a *Atom) []text.Key {
	const usualWord = 6 // bytes
	f, cues := &a.Features, knownWords()
	keys := make([]text.Key, 0, a.Spans[0].Len()/usualWord+1)
	length, others, names, count := 1, 0, 0, 0.0
	for _, span := range a.Spans {
		content := s.Text(span)
		length, count = length+len(content), count+tokens.Floor(content)
		var previous text.Key
		opensPhrase := false
		for word, key := range text.KeyedWords(content) {
			known := cues.Of(key)
			if known.isCue {
				f[known.says] = 1
			} else if opensPhrase {
				phrase := cues.Of(previous.Then(key))
				f.flag(phrase.says, phrase.isCue)
			}
			if previous, opensPhrase = key, known.opensPhrase; !known.isFiller {
				keys = append(keys, text.StemKey(word, key))
			}
			f.flag(hasNumber, '0' <= word[0] && word[0] <= '9' && word != text.Head(content, len(word)))
		}
		for range text.Names(content) {
			names++
		}
		others += text.Symbols(content)
		f.flag(isQuestion, text.ContainsAny(content, "?", "？"))
		f.flag(isBold, strings.Contains(content, "**"))
	}
	f[size], f[hasNames], f[symbols] = float32(math.Log1p(count)), logCount(names), float32(others)/float32(length)
	f.flag(isNarration, state.Announcements.Opens(s.Text(a.Spans[0])))
	return keys
}
