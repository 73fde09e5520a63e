package atoms

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/structural-compression/continuum/internal/tokens"
)

// A cue is a set of hints that wording gives about the purpose of a sentence.
type cue uint16

const (
	cueRule      cue = 1 << iota // lays down how to work
	cueOpinion                   // uses a rule's words to report a doubt: "I don't think"
	cueFinding                   // decides, explains, or names what is still open
	cueNarration                 // announces the next small action
	cueNow                       // narrates, if it opens a sentence
	cueReason                    // makes an announcement worth keeping
	cueIdle                      // muses, or reports that there is nothing to report
	cueSuccess                   // claims that checks pass
	cueWish                      // says what the user wants, less firmly than a rule
	cueRepeal                    // lifts a rule
	cueApproval
	cueRefusal
	cueVerification
	cueFiller // a word too common to be a term
)

// cueWords lists each cue's words. An underscore joins a two-word phrase, and
// CJK cues are pairs of characters.
var cueWords = [...]struct {
	cue   cue
	words string
}{
	{cueRule, `never always don't dont do_not must mustn't shouldn't should_not make_sure avoid no_need from_now remember
		forbidden prohibited not_allowed only_use use_only only_if only_when stop_using prefer no_circumstances without_asking
		without_my off_limits leave_alone stick_to rule required every_time at_all_times no_new no_more
		check_with ask_me ask_before before_you rather_you may_not nothing_may nothing_should refrain 都用 都要 统一 統一
		nunca siempre jamais toujours niemals immer никогда всегда нельзя
		不要 不能 不得 不准 不许 不許 不用 不可 必须 必須 务必 務必 禁止 严禁 嚴禁 一定 一律 每次 只能 只用 记得 記得 记住 記住 始终 千万 别动 别改 别用 请勿 請勿 以后 以後
		必ず 絶対 いで 常に 반드 절대 항상 마세 금지`},
	{cueOpinion, `don't_think don't_know don't_see don't_understand don't_get don't_have don't_remember dont_think dont_know never_mind`},
	{cueIdle, `maybe perhaps wait hmm confused 也许 也許
still_running still_working still_waiting still_going still_active still_in i'm_waiting keep_waiting keep_polling polling_again 等待`},
	{cueWish, `should want need needs only instead keep no 应该 應該 需要 希望`},
	{cueRepeal, `fine_now is_fine are_fine no_longer allowed okay_to ok_to you_may you_can feel_free forget_what scratch_that 可以 不再 允许 允許`},
	{cueNow, `now next 现在 現在`},
	{cueFinding | cueReason, `because instead rather_than so_that since 因为 因為 改用`},
	{cueFinding, `cause caused reason decided decision recommend chose turns_out the_problem the_issue the_fix the_bug
		found means remaining remains outstanding still not_yet todo blocked pending next_step next_steps caveat however unless
		原因 决定 決定 建议 建議 问题 問題 发现 發現 所以 还没 還沒 尚未 剩下 待办 待辦 下一 结论 結論`},
	{cueNarration, `let_me let's i'll now_i i'm i_will 让我 讓我 我来 我來 我先 先看 接着 接著`},
	{cueSuccess, `tests_pass tests_passed tests_passing all_pass all_passing all_green checks_pass checks_passed build_passes
		build_succeeds now_pass now_passes are_passing everything_passes 通过 通過 全绿 全綠`},
	{cueApproval, `ok okay k yes yep yeah y sure continue proceed go_ahead go_on do_it do_that lgtm approved sounds_good looks_good
		keep_going carry_on next resume 好 好的 行 嗯 可以 继续 繼續 同意 是的 はい 続け 네 계속`},
	{cueRefusal, `no nope wrong don't not_that revert undo rather stop 不对 不對 不要 不行 不是 不用 算了`},
	{cueVerification, `verification verify testing tests test validation acceptance 验证 驗證 测试 測試`},
	{cueFiller, `about after again also been before being both could does doing done each from good have here into it's just like look
		more need needs only other same should some than that that's their them then there these they this those thought through very want
		were what when where which while will with would your please right sure check make`},
}

// cueTable maps a word to its cues, and the first word of a phrase to the cues of each
// second word.
var cueTable = sync.OnceValue(func() map[string]wordCues {
	table := map[string]wordCues{}
	for _, list := range cueWords {
		for entry := range strings.FieldsSeq(list.words) {
			first, second, isPhrase := strings.Cut(entry, "_")
			word := table[first]
			switch {
			case !isPhrase:
				word.own |= list.cue
			case word.next == nil:
				word.next = map[string]cue{second: list.cue}
			default:
				word.next[second] |= list.cue
			}
			table[first] = word
		}
	}
	return table
})

type wordCues struct {
	own  cue
	next map[string]cue
}

// readCues returns the cues of text, and passes each content word to visit
// unless that is nil.
func readCues(text string, visit func(word string)) cue {
	const shortestContentWord = 4 // bytes
	table := cueTable()
	var all cue
	var previous wordCues
	for word := range words(text) {
		phrase := previous.next[word]
		if phrase&cueOpinion == 0 {
			all |= previous.own | phrase
		}
		if previous = table[word]; visit != nil && previous.own == 0 && len(word) >= shortestContentWord {
			visit(word)
		}
	}
	return all | previous.own
}

// firstWordCues returns the cues of the word that opens text.
func firstWordCues(text string) cue {
	for word := range words(text) {
		return cueTable()[word].own
	}
	return 0
}

// words yields the words of text in lower case. CJK text has no spaces, so it
// yields each pair of neighbouring characters, and characters that stand alone.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(text); {
			r, n := utf8.DecodeRuneInString(text[at:])
			start := at
			at += n
			switch {
			case tokens.IsCJK(r):
				next, m := utf8.DecodeRuneInString(text[at:])
				before, _ := utf8.DecodeLastRuneInString(text[:start])
				if !tokens.IsCJK(next) {
					m = 0
				}
				if (m > 0 || !tokens.IsCJK(before)) && !yield(text[start:at+m]) {
					return
				}
			case unicode.IsLetter(r):
				at = wordEnd(text, at)
				if !yield(strings.ReplaceAll(strings.ToLower(text[start:at]), "’", "'")) {
					return
				}
			}
		}
	}
}

// wordEnd returns the end of the word that continues at an offset. An apostrophe
// between letters belongs to the word.
func wordEnd(text string, at int) int {
	for at < len(text) {
		if isWordByte(text[at]) {
			at++
			continue
		}
		r, n := utf8.DecodeRuneInString(text[at:])
		apostrophe := (r == '\'' || r == '’') && at+n < len(text) && isWordByte(text[at+n])
		if !apostrophe && (!unicode.IsLetter(r) || tokens.IsCJK(r)) {
			break
		}
		at += n
	}
	return at
}

// looksPasted reports whether text is a log or code, going by how little of it
// is letters and spaces.
func looksPasted(text string) bool {
	const shortest = 60
	other := 0
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf && c != ' ' && (c|0x20 < 'a' || c|0x20 > 'z') {
			other++
		}
	}
	return len(text) >= shortest && 5*other > len(text)
}
