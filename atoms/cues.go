package atoms

import (
	"strings"
	"sync"

	"github.com/structural-compression/continuum/internal/text"
)

// cueWords lists the words that switch a feature on. An underscore joins a phrase, and
// Chinese cues are pairs of characters.
var cueWords = map[feature]string{
	saysWhy: `because cause caused reason since so_that turns_out the_problem the_issue the_bug found means due_to
		原因 因为 因為 问题 問題 发现 發現 所以`,
	saysChoice: `decided decision chose instead rather_than recommend should the_fix approach prefer going_with
		决定 決定 建议 建議 改用 结论 結論`,
	saysOpen: `remaining remains outstanding still not_yet todo blocked pending next need needs deferred later follow_up
		还没 還沒 尚未 剩下 待办 待辦 下一`,
	saysDone: `pass passes passed passing green clean done complete completed fixed added committed pushed merged created
		通过 通過 完成`,
	saysNot:   `not no never don't doesn't didn't can't cannot won't isn't only without 不要 不能 没有 沒有`,
	saysDoubt: `maybe perhaps might probably likely seems hmm wait actually 也许 也許 可能`,
}

// A knownWord is all that the lists say of a word or a phrase, so that one look-up serves.
type knownWord struct {
	says                         feature
	isCue, isFiller, opensPhrase bool
}

var knownWords = sync.OnceValue(func() *text.Table[knownWord] {
	table := &text.Table[knownWord]{}
	for _, key := range fillers.Keys() {
		table.At(key).isFiller = true
	}
	for f, list := range cueWords {
		for entry := range strings.FieldsSeq(list) {
			known := table.At(text.EntryKey(entry))
			known.says, known.isCue = f, true
			if first, _, isPhrase := strings.Cut(entry, "_"); isPhrase {
				table.At(text.KeyOf(first)).opensPhrase = true
			}
		}
	}
	return table
})

// fillers are the words that say nothing of what a text is about.
var fillers = text.NewVocabulary(`a an the and or but if so of to in on at by for from with as is are was were be been it its it's this that these
	those there here i i'll i'm me my we we'll our you your they them their he she do does did don't not no never always only can can't cannot
	will would should must may have has had let let's now then also just please all any anything some more what which when where how why ok okay
	yes use make sure new into about than too very again under alone`)
