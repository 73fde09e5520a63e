package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/text"
)

var (
	// permissions allow what they name.
	permissions = text.NewVocabulary(`fine allowed permitted welcome okay_to ok_to is_ok is_okay are_ok are_okay you_may you_can
		we_can feel_free free_to go_ahead safe_to fair_game green_light my_permission exception 可以 允许 允許`)
	// changes say that something holds no longer.
	changes = text.NewVocabulary(`no_longer anymore any_more after_all lifted lift lifting unfrozen is_over has_ended now_ok revoked
		switch_to switched_to switching_to moved_to back_to 不再 解除 改用 现在 現在`)
	// retractions take back what was said last, without naming it.
	retractions = text.NewVocabulary(`that_back it_back never_mind nevermind scratch_that strike_that cancel_that forget_that
		forget_what forget_about forget_i ignore_that ignore_what ignore_my disregard my_mind second_thought second_thoughts
		was_wrong i_retract 收回 算了 取消 作废 作廢 当我 當我`)
	// oneRule and allRules speak of rules as such, and endings of their end.
	oneRule = text.NewVocabulary(`rule restriction constraint ban freeze instruction requirement limitation that_no 限制 规则 規則
		那条 那條`)
	allRules = text.NewVocabulary("rules restrictions constraints instructions everything_i 所有")
	endings  = text.NewVocabulary(`forget ignore drop dropped gone void cancelled canceled obsolete off doesn't_apply don't_apply
		not_apply`)
)

// A stance is how plainly a statement lifts something.
type stance uint8

const (
	onlyMentions stance = iota
	allows              // "you can push"
	allowsNow           // "you can push now"
	retracts            // "scratch that"
)

func stanceOf(content string) stance {
	found := signsOf(content)
	hasChanged, isAllowed := found.has(signChange), found.has(signPermission)
	switch {
	case found.has(signRetraction), found.has(signOneRule|signAllRules) && found.has(signChange|signEnding):
		return retracts
	case hasChanged, isAllowed && text.ContainsAny(strings.ToLower(content), "now", "again", "了"):
		return allowsNow
	case isAllowed:
		return allows
	}
	return onlyMentions
}

// A liftFinder goes through the user's statements in order.
type liftFinder struct {
	*state.State
	all []statement
	// found has, for each rule, what may lift it.
	found []liftsOfRule
	// standing are the rules so far, and ruleWith the latest of them with each stem.
	standing []int
	ruleWith map[text.Key][]int
	// size has each rule's number of stems, and shared how many of them the statement at hand has.
	size, shared []int
}

// liftsOfRule are the statements to show with a rule: the first and the latest that may lift it, and
// the latest of those that do so most plainly. Statement 0 lifts nothing, and stands for none.
type liftsOfRule struct {
	first, plainest, latest int
	stance                  stance
}

// mostRules bounds the rules that one word, or one statement about all rules, leads to.
const mostRules = 32

// findLifts returns, for each rule, the later statements that may lift or change it. A statement
// that only agrees to a question of the assistant's gets that question as a need.
func findLifts(s *state.State, all []statement) [][]int {
	f := liftFinder{State: s, all: all, found: make([]liftsOfRule, len(all)), ruleWith: map[text.Key][]int{}}
	first := slices.IndexFunc(all, func(st statement) bool { return st.isRule() })
	if first < 0 {
		return make([][]int, len(all))
	}
	f.size, f.shared = make([]int, len(all)), make([]int, len(all))
	stances, stems := make([]stance, len(all)-first), make([][]text.Key, len(all)-first)
	parallel.For(len(stances), func(i int) {
		content := f.content(first + i)
		stances[i] = stanceOf(content)
		if !all[first+i].isIdle(content, stances[i]) {
			stems[i] = stemsOf(content)
		}
	})
	for i, stance := range stances {
		f.read(first+i, stance, stems[i])
	}
	byRule := make([][]int, len(all))
	for rule, found := range f.found {
		if found.first > 0 {
			byRule[rule] = slices.Compact([]int{found.first, found.plainest, found.latest})
		}
	}
	return byRule
}

func (f *liftFinder) content(statement int) string {
	spans := f.all[statement].Spans
	if len(spans) == 1 {
		return f.Text(spans[0])
	}
	var parts []string
	for _, span := range spans {
		parts = append(parts, f.Text(span))
	}
	return strings.Join(parts, "\n")
}

// isIdle reports whether a statement can neither lift a rule nor be lifted: a question or a paste that only mentions things.
func (st *statement) isIdle(content string, stance stance) bool {
	return !st.isRule() && st.Kind != Answer && stance == onlyMentions && (st.isLong || onlyAsks(content))
}

func (f *liftFinder) read(i int, stance stance, stems []text.Key) {
	st, content := &f.all[i], f.content(i)
	asked := f.agreedTo(st)
	if st.Kind == Answer || asked != nil {
		stance = max(stance, allows)
	}
	if st.isIdle(content, stance) {
		return
	}
	if asked != nil {
		stems = stemsOf(content + " " + f.Text(asked[0]))
	}
	var lifted []int
	if repeatsBan := st.isRule() && stance == onlyMentions && text.Negations.In(content); !repeatsBan {
		lifted = f.named(st, stems, stance)
	}
	if stance >= allowsNow {
		lifted = append(lifted, f.unnamed(st, content, stance, len(lifted) > 0)...)
	}
	for _, rule := range lifted {
		f.found[rule].add(i, stance)
	}
	if len(lifted) > 0 {
		st.Needs = append(slices.Clip(st.Needs), asked...)
	}
	if st.isRule() {
		f.addRule(i, stems, st.isGuess || len(lifted) > 0 && stance > onlyMentions)
	}
}

func (l *liftsOfRule) add(statement int, stance stance) {
	if l.first == 0 {
		l.first = statement
	}
	if stance >= l.stance {
		l.plainest, l.stance = statement, stance
	}
	l.latest = statement
}

// addRule lets later statements find a rule. A guess, or one that lifts another, is found only by its words.
func (f *liftFinder) addRule(i int, stems []text.Key, byWordsOnly bool) {
	if !byWordsOnly {
		f.standing = append(f.standing, i)
	}
	f.size[i] = len(stems)
	for _, stem := range stems {
		earlier := f.ruleWith[stem]
		f.ruleWith[stem] = append(earlier[max(0, len(earlier)-mostRules):], i)
	}
}

var oneSpelling = strings.NewReplacer("do not ", "don't ", "dont ", "don't ", "’", "'")

// runsOut reports whether a rule is over once a statement has lifted it. It was for the moment, or it went with
// a task, as in "fix it, but don't commit", and the statement orders just what it held back.
func runsOut(rule, lift string) bool {
	if forTheMoment.In(rule) {
		return true
	}
	_, ban, hasBan := strings.Cut(oneSpelling.Replace(rule), " don't ")
	if !hasBan {
		return false
	}
	banned := stemsOf(ban)
	isOrdered := len(banned) > 0 && sharedStems(banned, stemsOf(lift)) == len(banned)
	return isOrdered && opensAsTask(rule) && !everyCase.In(rule) && opensAsTask(lift) && !text.Negations.In(lift) && !onlyAsks(lift)
}

// putsOff are the ends of a ban on all work, as it goes with a question or a review.
var putsOff = []string{
	"change anything", "edit anything", "modify anything", "implement anything", "fix anything", "do anything", "any changes", "any code",
	"no edits", "no changes", "no code changes", "implement",
}

// heldBackWork reports whether a rule only put off the work, and a later request has led to edits.
func heldBackWork(s *state.State, rule state.Span) bool {
	next := s.TurnAt(s.Passages[rule.Passage].Seq) + 1
	if next == len(s.Turns) || len(s.Files) == 0 {
		return false
	}
	if last := &s.Passages[s.Files[len(s.Files)-1]]; last.Facts.Reported || last.Seq < s.Passages[s.Turns[next].Request].Seq {
		return false
	}
	content, isPutOff := strings.ToLower(s.Text(rule)), false
	if !text.ContainsAny(content, putsOff...) || signsOf(content).has(signFirm|signStanding|signEveryCase) {
		return false
	}
	for clause := range clausesOf(content) {
		clause = strings.TrimSuffix(strings.TrimSpace(clause), " yet")
		if slices.ContainsFunc(putsOff, func(end string) bool { return strings.HasSuffix(clause, end) }) {
			isPutOff = true
		} else if laysDownRule(clause, noDoubt) {
			return false
		}
	}
	return isPutOff
}

// agrees reports whether a pair "question"="answer" gives leave for something.
func agrees(pair string) bool {
	const longest = 300 // bytes
	_, answer, _ := strings.Cut(pair, `"="`)
	return len(pair) <= longest && (approvals.Opens(answer) || permissions.In(answer) || strings.HasPrefix(answer, "Allow"))
}

// agreedTo returns the assistant's question that a statement such as "yes" answers, or nil.
func (f *liftFinder) agreedTo(st *statement) []state.Span {
	p := &f.Passages[st.Spans[0].Passage]
	if p.Speaker != state.User || !approvals.Opens(p.Text) {
		return nil
	}
	return askedBefore(f.State, f.TurnAt(p.Seq))
}

// named returns the earlier rules that share enough words with a statement. The plainer it is, the fewer it takes.
func (f *liftFinder) named(st *statement, stems []text.Key, stance stance) []int {
	wordsPerShared := [...]int{onlyMentions: 2, allows: 5, allowsNow: 12, retracts: 24}[stance]
	var named []int
	for _, stem := range stems {
		for _, rule := range f.ruleWith[stem] {
			f.shared[rule]++
		}
	}
	for _, stem := range stems {
		for _, rule := range f.ruleWith[stem] {
			isNamed := f.shared[rule]*wordsPerShared >= f.size[rule]
			if isNamed && (f.all[rule].turn < st.turn || stance == retracts) {
				named = append(named, rule)
			}
			f.shared[rule] = 0
		}
	}
	return named
}

// unnamed returns the rules that a statement may lift without their words: all of them, or those of the
// latest message that has any. That must be recent, unless the statement speaks of a rule.
func (f *liftFinder) unnamed(st *statement, content string, stance stance, namesSome bool) []int {
	const lately = 3 // messages of the user
	n := len(f.standing)
	if stance == retracts && allRules.In(content) {
		return f.standing[max(0, n-mostRules):]
	}
	if namesSome || n == 0 || stance == allowsNow && !permissions.In(content) {
		return nil
	}
	turn := f.all[f.standing[n-1]].turn
	if st.turn-turn > lately && !oneRule.In(content) {
		return nil
	}
	first := n - 1
	for first > max(0, n-mostRules) && f.all[f.standing[first-1]].turn == turn {
		first--
	}
	return f.standing[first:]
}

// stemsOf returns the keys of the stems of the content words of a text, without repeats. A stem is cut
// short, so that "deploy" meets "deployment".
func stemsOf(content string) []text.Key {
	const longest = 5 // bytes
	stems := make([]text.Key, 0, len(content)/longest)
	for word, key := range text.KeyedWords(content) {
		if fillers.Has(key) {
			continue
		}
		stem := text.Stem(strings.ToLower(word))
		if !strings.ContainsFunc(stem, func(r rune) bool { return r < 'a' || r > 'z' }) {
			stem = text.Head(stem, longest)
		}
		stems = append(stems, text.KeyOf(stem))
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}
