package text

import "strings"

// cues are the classes of word by which one block bears on the meaning of others.
type cues uint8

const (
	negates     cues = 1 << iota
	undoes           // "reverted": what it speaks of does not hold
	defers           // "planned": what it speaks of is not so yet
	pointsAhead      // "the following"
	pointsBack       // "these"
	pointsAbove      // "the above"
	quantifies       // "none of"
	simulates        // "dry run"

	doubts = negates | undoes | simulates
	warns  = doubts | defers
)

func (c cues) has(some cues) bool { return c&some != 0 }

// cueTable has the cues of each word and phrase.
var cueTable = newCueTable(map[cues]string{
	negates: negationList,
	undoes: `rejected abandoned discarded reverted undone undid rolled_back withdrawn cancelled canceled obsolete outdated wrong
		false incorrect untrue mistaken ignore disregard avoid forbidden prohibited banned unsafe dangerous decided_against
		ruled_out skipped untested unverified unconfirmed unfinished hypothetical a_plan the_plan a_proposal a_draft a_guess
		a_sketch still_to yet_to 放弃 放棄 撤销 撤銷 回滚 回滾 作废 作廢 否决 否決 取消 只是`,
	defers: `deferred postponed alternatives out_of todo to_do remaining pending planned proposed future later would blocked failed
		failing missing open ideas options considered deprecated 计划 計劃 待办 待辦 剩余 剩餘 失败 失敗`,
	pointsAhead: "following follows below 以下 如下 下列 下面",
	pointsBack:  `this that that's these those it it's they them both yet 这些 這些 这个 這個 那些 它们 它們 都还 都没 都未 均未`,
	pointsAbove: "above foregoing 以上 上述 上面",
	quantifies:  "none_of any_of all_of neither_of nothing_here nothing_has nothing_was",
	simulates: `dry_run dryrun simulated simulation simulating rolled_back rolling_back rollback changes_were changes_made 演练
		模拟 回滚`,
})

func newCueTable(lists map[cues]string) *Table[cues] {
	table := &Table[cues]{}
	for class, list := range lists {
		for entry := range strings.FieldsSeq(list) {
			*table.At(EntryKey(entry)) |= class
		}
	}
	return table
}

// cuesOf returns the cues that a text has.
func cuesOf(s string) cues {
	var found cues
	var previous Key
	for word, key := range KeyedWords(s) {
		found |= cueTable.Of(key) | cueTable.Of(previous.Then(key))
		if opensWithNegation(word) {
			found |= negates
		}
		previous = key
	}
	return found
}

// opensWithNegation reports whether a word starts with a character that negates in any Chinese word.
func opensWithNegation(word string) bool {
	switch Head(word, len("不")) {
	case "不", "未", "没", "沒", "勿":
		return true
	}
	return false
}
