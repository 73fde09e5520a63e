package atoms

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// The words by which a rule is told. An underscore joins a phrase.
var (
	// orders make a rule of a clause that they open.
	orders = text.NewVocabulary(`never always don't do_not avoid must refrain you_must you_can't you_cannot you_shouldn't you_mustn't
		we_always we_must you_never you_always under_no nunca siempre jamais toujours niemals immer никогда всегда нельзя`)
	// softOrders do so in a short message, which is no paste.
	softOrders = text.NewVocabulary(`only stick_to stick_with stay_out stay_away stay_on stay_in stay_within hands_off stop_using prefer
		remember ask_me ask_before ask_first check_with we_use we_don't we_never we_can't we_cannot we_only you_should
		nothing whenever try_using maybe_use`)
	shouldNot = text.NewVocabulary("should_not shouldn't")
	// standing words make a rule wherever they stand in a short message.
	standing = text.NewVocabulary(`must mustn't should_never should_always should_only from_now going_forward in_future
		forbidden prohibited not_allowed off_limits read_only without_asking without_my every_time all_times i_prefer i'd_rather
		one_rule the_rule no_circumstances only_use use_only no_need no_more`)
	// standingSigns are the same for scripts without spaces.
	standingSigns = strings.Fields(`不要 不能 不得 不准 不许 不許 不用 不可以 必须 必須 务必 務必 禁止 严禁 嚴禁 一定要 一律 每次 只能 只用 记得 記得 记住 記住
		始终 千万 别动 别改 别用 请勿 請勿 以后 以後 都用 都要 统一用 統一用 必ず 絶対に ないで 常に 반드시 절대 항상 마세요 금지`)
	// firmSigns make one at either end of a long message.
	firmSigns = text.NewVocabulary("from_now going_forward forbidden prohibited off_limits without_asking one_rule 千万 务必 務必 严禁 嚴禁 请勿 請勿")
	// softeners may stand before an order.
	softeners = text.NewVocabulary("please pls also and but so oh btw just then important note ok okay yes")
	// idioms use an order's words for something else.
	idioms = text.NewVocabulary("never_mind don't_we don't_you only_one don't_know don't_think don't_worry don't_see don't_understand don't_care don't_get don't_remember must_have")
	// After "no", these words show that it is an answer, and forbids nothing.
	answerWords = text.NewVocabulary(`i i'm i'd we you it it's that that's this the a let's lets no not don't do just but so thanks worries problem
		wait please need idea luck change changes use keep go in on for we're is they there such what why`)
)

// A doubt is a reason to think that some words are not the user's own instruction.
type doubt uint8

const (
	noDoubt     doubt = iota
	mayBePaste        // they lie in a long message
	likelyPaste       // … and far from both its ends
)

// laysDownRule reports whether a statement says how to work from now on. The more doubt there
// is, the plainer the order must be.
func laysDownRule(statement string, d doubt) bool {
	const terse = 110 // bytes; a longer statement with a soft order is an argument
	if idioms.In(statement) || strings.HasSuffix(statement, "?") && !strings.ContainsAny(statement, ".!") {
		return false
	}
	if d == noDoubt && (standing.In(statement) || restricts(statement) || text.ContainsAny(statement, standingSigns...)) ||
		d == mayBePaste && firmSigns.In(statement) {
		return true
	}
	for clause := range strings.FieldsFuncSeq(statement, func(r rune) bool { return strings.ContainsRune(",.;:!\n(—", r) }) {
		for _, part := range strings.Split(strings.ReplaceAll(clause, " but ", " and "), " and ") {
			words := strings.Fields(part)
			for len(words) > 1 && (softeners.Opens(words[0]) || strings.Trim(words[0], "-*0123456789)") == "") {
				words = words[1:]
			}
			part = strings.Join(words[:min(len(words), 3)], " ")
			isReport := len(words) > 1 && strings.HasSuffix(words[1], "ed") && words[1] != "need" && words[1] != "proceed" // "never passed"
			isSoft := softOrders.Opens(part) || forbids(words) || shouldNot.In(clause)
			if orders.Opens(part) && !isReport || d == noDoubt && len(statement) <= terse && isSoft {
				return true
			}
		}
		if d == likelyPaste {
			break
		}
	}
	return false
}

// forTheMoment are the words of an order that is meant to run out.
var forTheMoment = text.NewVocabulary("yet for_now until first this_time right_now 暂时 暫時 先别")

// forever are those of one that is not.
var forever = text.NewVocabulary("never always")

// forbids reports a clause such as "no force pushes", which "no tests found" is not.
func forbids(words []string) bool {
	const longest = 6
	if len(words) < 2 || len(words) > longest || !strings.EqualFold(words[0], "no") || answerWords.Opens(words[1]) {
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		return strings.HasSuffix(word, "ed") || slices.Contains([]string{"found", "is", "are", "was", "yet", "left"}, word)
	})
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
