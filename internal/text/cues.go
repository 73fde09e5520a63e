package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
var cueTable = newCueIndex(map[cues]string{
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

// A cueIndex is a table with a filter before it, since most words are no cue and every word is looked up.
type cueIndex struct {
	mayHave [1 << 12]bool
	byKey   map[Key]cues
}

func newCueIndex(lists map[cues]string) *cueIndex {
	index := &cueIndex{byKey: map[Key]cues{}}
	for class, list := range lists {
		for entry := range strings.FieldsSeq(list) {
			key := EntryKey(entry)
			index.byKey[key] |= class
			index.mayHave[key%Key(len(index.mayHave))] = true
		}
	}
	return index
}

func (index *cueIndex) of(key Key) cues {
	if !index.mayHave[key%Key(len(index.mayHave))] {
		return 0
	}
	return index.byKey[key]
}

// cuesOf returns the cues that a text has. It reads all prose, so it works out the key of an ASCII word as it goes.
func cuesOf(s string) cues {
	var found cues
	var previous Key
	for at := 0; at < len(s); at++ {
		start, key := at, emptyKey
		for ; at < len(s) && lowered[s[at]] != 0; at++ {
			if s[at] != '\'' {
				key = key.with(lowered[s[at]])
			}
		}
		if at < len(s) && s[at] >= utf8.RuneSelf {
			rest, _, _ := strings.Cut(s[at:], " ")
			at += len(rest)
			found, previous = found|cuesOfAnyScript(s[start:at]), 0
			continue
		}
		if at > start {
			found |= cueTable.of(key) | cueTable.of(previous.Then(key))
			previous = key
		}
	}
	return found
}

// lowered has the bytes of ASCII words in lower case, and 0 for all others.
var lowered = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isWordByte(c) || c == '\'' {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

// negatingCharacters negate in any Chinese word that they open.
const negatingCharacters = "不未没沒勿"

// cuesOfAnyScript is the slower cuesOf.
func cuesOfAnyScript(s string) cues {
	var found cues
	var previous Key
	for word := range Words(s) {
		key := KeyOf(word)
		found |= cueTable.of(key) | cueTable.of(previous.Then(key))
		if first, size := utf8.DecodeRuneInString(word); size > 1 && strings.ContainsRune(negatingCharacters, first) {
			found |= negates
		}
		previous = key
	}
	return found
}
