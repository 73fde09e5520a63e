package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

var (
	// permissions allow what they name.
	permissions = text.NewVocabulary(`fine allowed welcome okay_to ok_to you_may you_can feel_free go_ahead no_longer anymore after_all
		lifted unfrozen is_over now_ok 可以 不再 允许 允許`)
	// retractions take back what was said last, without naming it.
	retractions = text.NewVocabulary(`that_back it_back never_mind nevermind scratch_that forget_that forget_what ignore_that ignore_what
		disregard my_mind second_thought second_thoughts 收回 算了 取消`)
)

// findLifts returns, for each rule and for each statement that bears on one, the later
// statements that may lift or change it: the first and the latest. It is not nil for those.
func findLifts(s *state.State, all []statement) [][]int {
	const mostRules = 32 // with one word
	lifts := make([][]int, len(all))
	ruleWith := map[text.Key][]int{}
	latestRule := state.None
	for i := range all {
		if latestRule == state.None && all[i].Pin == Unpinned || all[i].isLong && all[i].Pin == Unpinned && !permissions.In(s.Text(all[i].Spans[0])) {
			continue
		}
		content := s.Text(all[i].Spans[0])
		all[i].stems = stemsOf(content)
		for _, rule := range liftedBy(all, i, content, ruleWith, latestRule) {
			lifts[rule] = append(lifts[rule][:min(1, len(lifts[rule]))], i)
		}
		if all[i].Pin == Unpinned {
			continue
		}
		latestRule = i
		for _, stem := range all[i].stems {
			earlier := ruleWith[stem]
			ruleWith[stem] = append(earlier[max(0, len(earlier)-mostRules):], i)
		}
	}
	for rule := range lifts {
		for _, lift := range lifts[rule] {
			if lifts[lift] == nil {
				lifts[lift] = []int{}
			}
			all[lift].Dependent = all[lift].Pin == Unpinned
		}
	}
	return lifts
}

// liftedBy returns the earlier rules that statement i may lift: by allowing something
// that they name, by speaking of the same thing, or by taking back what was said last.
func liftedBy(all []statement, i int, content string, ruleWith map[text.Key][]int, latestRule int) []int {
	const lately = 3 // messages of the user
	retracts := retractions.In(content)
	allows := retracts || permissions.In(content)
	if strings.HasSuffix(content, "?") && !allows {
		return nil
	}
	var named []int
	for _, stem := range all[i].stems {
		named = append(named, ruleWith[stem]...)
	}
	slices.Sort(named)
	var lifted []int
	for start, end := 0, 0; start < len(named); start = end {
		rule := named[start]
		for end < len(named) && named[end] == rule {
			end++
		}
		shared, words := end-start, len(all[rule].stems)
		agrees := all[i].Pin != Unpinned && text.Negations.In(content) && !allows
		if all[rule].turn < all[i].turn && !agrees && (2*shared >= words || allows && 5*shared >= words) {
			lifted = append(lifted, rule)
		}
	}
	if retracts && len(lifted) == 0 && latestRule != state.None && all[i].turn-all[latestRule].turn <= lately {
		return []int{latestRule}
	}
	return lifted
}

// stemsOf returns the keys of the stems of the content words of a text, without repeats.
func stemsOf(content string) []text.Key {
	var stems []text.Key
	for word := range text.Words(content) {
		if !fillers[text.KeyOf(word)] {
			stems = append(stems, text.KeyOf(text.Stem(strings.ToLower(word))))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}
