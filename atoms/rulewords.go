package atoms

import (
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// The words by which a rule is told. An underscore joins a phrase.
var (
	// orders make a rule of a clause that they open.
	orders = text.NewVocabulary(`never always don't do_not avoid must refrain you_must you_can't you_cannot you_shouldn't you_mustn't
		we_never we_always we_must you_never you_always under_no nunca siempre jamais toujours niemals immer никогда всегда нельзя`)
	// softOrders do so in a short message, which is no paste.
	softOrders = text.NewVocabulary(`only stick_to stick_with stay_out stay_away stay_on stay_in stay_within hands_off stop_using prefer
		remember ask_me ask_before ask_first check_with we_use we_don't we_can't we_cannot we_only you_should you_may nothing whenever`)
	// standing words make a rule wherever they stand in a short message.
	standing = text.NewVocabulary(`must mustn't should_never should_always should_not shouldn't from_now going_forward in_future
		forbidden prohibited not_allowed off_limits read_only without_asking without_my every_time all_times i_prefer i'd_rather
		one_rule the_rule no_circumstances only_use use_only no_need no_more
		不要 不能 不得 不准 不许 不許 不用 不可 必须 必須 务必 務必 禁止 严禁 嚴禁 一定 一律 每次 只能 只用 记得 記得 记住 記住 始终 千万 别动 别改 别用
		请勿 請勿 以后 以後 都用 都要 统一 統一 必ず 絶対 いで 常に 반드 절대 항상 마세 금지`)
	// softeners may stand before an order.
	softeners = text.NewVocabulary("please pls also and but so oh btw just then important note ok okay yes")
	// idioms use an order's words for something else.
	idioms = text.NewVocabulary("never_mind don't_know don't_think don't_worry don't_see don't_understand don't_care don't_get don't_remember must_have")
	// After "no", these words show that it is an answer, and forbids nothing.
	answerWords = text.NewVocabulary(`i i'm i'd we you it it's that that's this the a let's lets no not don't do just but so thanks worries problem
		wait please need idea luck change changes use keep go in on for we're is they there such what why`)
)

// laysDownRule reports whether a statement says how to work from now on. Inside a long
// message only the plainest orders count.
func laysDownRule(statement string, plainOnly bool) bool {
	if idioms.In(statement) || strings.HasSuffix(statement, "?") && !strings.ContainsAny(statement, ".!") {
		return false
	}
	if !plainOnly && (standing.In(statement) || restricts(statement)) {
		return true
	}
	for clause := range strings.FieldsFuncSeq(statement, func(r rune) bool { return strings.ContainsRune(",.;:!\n(—", r) }) {
		for _, part := range strings.Split(strings.ReplaceAll(clause, " but ", " and "), " and ") {
			words := strings.Fields(part)
			for len(words) > 1 && (softeners.Opens(words[0]) || strings.Trim(words[0], "-*0123456789)") == "") {
				words = words[1:]
			}
			part = strings.Join(words[:min(len(words), 3)], " ")
			forbids := len(words) > 1 && len(words) <= 6 && strings.EqualFold(words[0], "no") && !answerWords.Opens(words[1])
			if orders.Opens(part) || !plainOnly && (softOrders.Opens(part) || forbids) {
				return true
			}
		}
		if plainOnly {
			break
		}
	}
	return false
}

// restricts reports the orders that no single word gives away: "use X, not Y", "leave X
// alone" and "keep X as it is".
func restricts(statement string) bool {
	lower := " " + strings.ToLower(statement)
	after := func(verb string, parts ...string) bool {
		_, rest, found := strings.Cut(lower, verb)
		return found && text.ContainsAny(rest, parts...)
	}
	return after(" use ", ", not ", " never ", " instead of ", " rather than ", " for all ", " for every", " everywhere") ||
		after(" leave ", " alone", " untouched", " unchanged", " as is", " as it is", " as they are") ||
		after(" keep ", " untouched", " unchanged", " as is", " as it is", " as they are", " out of ", " under ", " in sync")
}
