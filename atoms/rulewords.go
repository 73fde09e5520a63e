package atoms

import (
	"strings"

	"github.com/structural-compression/continuum/internal/text"
)

// The words by which a rule is told. An underscore joins a phrase.
var (
	// orders make a rule of a clause that they open.
	orders = text.NewVocabulary(`never always don't do_not avoid let's_avoid lets_avoid in_future must refrain you_must you_can't you_cannot you_shouldn't
		you_mustn't we_always we_must you_never you_always under_no on_no at_no nunca siempre jamais toujours niemals immer никогда
		всегда нельзя`)
	// softOrders do so in a terse statement of a short message, which is no paste.
	softOrders = text.NewVocabulary(`stick_to stick_with stay_out stay_on stay_in stay_within stay_off stay_under
		hands_off steer_clear keep_away keep_off keep_out hold_off prefer favor favour remember ask_me ask_before ask_first
		check_with we_use we_don't we_never we_can't we_cannot we_only we_avoid we_prefer we_follow we_require we_target we_support we_write
		you_should nothing nobody no_one whenever wherever try_using maybe_use try_not let's_not lets_not
		restrict default_to call_me reply_in answer_in respond_in write_in write_with write_all touch_nothing speak pas_de ne
		kein keine nur solo не только`)
	// openOrders do so if the right words follow, as in "no force pushes" and "stop guessing".
	openOrders = text.NewVocabulary("no zero stop quit use be only")
	// shouldNot words do so wherever they stand in it, and duties if it speaks of every case.
	shouldNot = text.NewVocabulary(`should_not shouldn't not_ok not_okay not_acceptable mandatory`)
	duties    = text.NewVocabulary("has_to have_to needs_to need_to required should")
	// dislikes do so unless they point at one thing.
	dislikes = text.NewVocabulary(`i_hate i_dislike can't_stand not_keen a_fan annoys_me drives_me don't_like bad_idea bad_practice
		are_annoying is_annoying`)
	pointers = text.NewVocabulary("it it's this that that's these those they there here current first second last")
	// hedges make a soft order a thought, and wishes make a statement about "we" one.
	hedges = text.NewVocabulary("i_think don't_think i_guess i_wonder i_suppose not_sure feels seems perhaps might if_so you_think")
	wishes = text.NewVocabulary("need want have know seem even really actually currently")
	// questionOpenings show a question that lacks its mark.
	questionOpenings = text.NewVocabulary(`shouldn't wouldn't isn't aren't doesn't is are does why how should_we should_i can_we
		could_we do_we do_you can_you could_you`)
	// standing words make a rule wherever they stand in a short message.
	standing = text.NewVocabulary(`must mustn't should_never should_always should_only shall_not from_now from_here going_forward
		henceforth forbidden prohibited banned is_disallowed are_disallowed not_allowed isn't_allowed aren't_allowed not_permitted
		off_limits of_bounds of_scope read_only frozen taboo no_go without_asking without_my without_checking without_telling
		my_approval my_permission my_sign my_ok my_go my_say me_first me_before unless_i until_i every_time each_time any_time
		all_times next_time i_prefer i'd_prefer i'd_rather would_rather would_prefer my_preference one_rule the_rule a_rule new_rule
		house_rule house_rules ground_rules house_style our_policy company_policy team_policy our_convention no_circumstances
		only_use use_only only_ever no_need no_more before_every before_each before_any after_every after_each told_you you_keep
		stay_away should_avoid only_want
		code_standard that_standard important_that at_most keine keep_in bear_in exclusively`)
	// standingSigns are the same for scripts without spaces.
	standingSigns = strings.Fields(`不要 不能 不得 不准 不许 不許 不用 不可以 不允许 不允許 必须 必須 务必 務必 禁止 严禁 嚴禁
		一定要 一律 每次 只能 只用 只许 只許 只改 记得 記得 记住 記住 始终 始終 永远 永遠 千万 千萬 别动 别改 别用 别碰 别删 别再
		别提交 别推 别往 别把 别在 别加 別動 別改 別用 別碰 请勿 請勿 以后 以後 今后 今後 都用 都要 统一用 統一用 避免 保持不变 先问
		先問 用中文 必ず 絶対に ないで 常に 반드시 절대 항상 마세요 금지`)
	// firmSigns make one at either end of a long message.
	firmSigns = text.NewVocabulary(`from_now going_forward forbidden prohibited off_limits without_asking without_my one_rule
		ground_rules house_rules no_circumstances 千万 务必 務必 严禁 嚴禁 请勿 請勿`)
	// ruleLabels open a title over rules, as in "Constraints:".
	ruleLabels = text.NewVocabulary(`rule rules constraint constraints convention conventions policy restrictions reminder
		invariants guardrails non_goals of_scope standing_order standing_orders 规则 規則 约束`)

	// softeners may stand before an order.
	softeners = text.NewVocabulary("please pls also and but so oh btw just then important note ok okay yes now again")
	// obligations make an order of the verb after them.
	obligations = text.NewVocabulary("should must let's lets we always never only maybe")
	// idioms use an order's words for something else.
	idioms = text.NewVocabulary(`never_mind don't_we don't_you only_one don't_know don't_think don't_worry don't_see
		don't_understand don't_care don't_get don't_remember must_have can't_know can't_see can't_tell can't_find can't_be be_able
		nothing_happens nothing_happened nothing_changed anything_else everything_else everything_works everything_looks probably
		there_must should_get should_see need_for`)
	// After "no", these words show that it is an answer, and forbids nothing.
	answerWords = text.NewVocabulary(`i i'm i'd we you it it's that that's this the a let's lets no not don't do just but so thanks
		worries problem wait please need idea luck remove undo revert change use keep go in on for we're is they there such what why errors output`)
	// reportWords show that a clause tells what happened, and sightings that a sentence does.
	reportWords = text.NewVocabulary("found is are was were yet left here")
	sightings   = text.NewVocabulary("still got there's i_see")

	// universals widen a statement that they open, and everyCase any. Norms make one say how things are to be.
	universals = text.NewVocabulary("all every each any anything everything everywhere whenever always never")
	everyCase  = text.NewVocabulary("every each whenever always never")
	norms      = text.NewVocabulary(`should need needs require requires go goes get gets belong belongs stay stays use uses live
		lives`)

	// With modals a statement specifies one thing, unless it has generalities.
	modals       = text.NewVocabulary("must mustn't should shouldn't")
	generalities = text.NewVocabulary("you we i only all every any anything everything nothing no_one nobody don't do_not")

	// momentary words tie a remark to what is happening, as a rule seldom is.
	momentary = text.NewVocabulary(`this that these those it its now still just here there again too also did was were been got
		has_been today yet so then_i but looks seems think guess maybe let's lets what why how should_we can_you i've we've sorry
		one slow broken fails failed failing wrong error bug crashes missing merged works`)

	// forTheMoment are the words of an order that is meant to run out, and forever those of one that is not.
	forTheMoment = text.NewVocabulary("yet for_now until first this_time right_now 暂时 暫時 先别")
	forever      = text.NewVocabulary("never always")

	// assents are all that a reply may consist of that only agrees.
	assents = text.NewVocabulary(`ok okay k sure thing alright all right fine yes yep of course certainly absolutely no problem
		sounds good makes sense fair enough very well will do thanks thank you roger that 好 好的 行 嗯 可以 没问 问题 是的 はい 네`)
	// promises show that a reply takes on an instruction.
	promises = text.NewVocabulary(`in_mind from_now going_forward i'll_remember will_remember i'll_avoid will_avoid i'll_stick
		i'll_only i'll_always i'll_never i'll_leave i'll_keep will_not won't_touch i_won't`)
	forGood = text.NewVocabulary("from_now going_forward in_future i'll_remember will_remember 以后 以後 今后 今後")
	// taskOpenings open a piece of work or a question, unless conditions make a habit of it. Pleasantries ask for nothing.
	taskOpenings = text.NewVocabulary(`add fix update rename move remove delete create implement refactor check look find show list
		explain review investigate translate upgrade split merge build test run write make read open continue start try go proceed
		compare do_the do_a do_it commit push pull address apply resume pick finish see give tell send post reply revert undo change
		improve clean install execute what whats why how where when which who is are does did can could would will should shall`)
	conditions   = text.NewVocabulary("before after first only instead unless when_you as_you")
	pleasantries = text.NewVocabulary("thanks thank great nice cool perfect good awesome hi hello hey ok okay yes yep 谢谢 謝謝 你好")
)

// A frame is an order that no single word gives away: an opening, and later one of some endings.
type frame struct {
	opening string
	// isVerb reports that the opening counts only in the imperative.
	isVerb  bool
	endings []string
}

var (
	asItIs = []string{" alone", " untouched", " unchanged", " intact", " as is", " as it is", " as they are", " the way it is"}

	frames = []frame{
		{" use ", true, []string{", not ", " never ", " instead of ", " rather than ", " for all ", " for every", " everywhere", " throughout"}},
		{" leave ", true, asItIs},
		{" stay", false, asItIs},
		{" remain", false, asItIs},
		{" keep ", true, asItIs},
		{" keep ", true, []string{" out of ", " under ", " below ", " in sync", " short", " small", " brief", " compatible", " stable", " green"}},
		{" i don't want", false, []string{" you ", " any", " to see", " ever"}},
		{" i do not want", false, []string{" you ", " any", " to see", " ever"}},
		{" you to ", false, []string{" never ", " always ", " ask ", " stop ", " avoid "}},
		{" not a", false, []string{" good idea"}},
		{" no ", false, []string{" allowed"}},
		{" you may ", false, []string{" not "}},
		{" you ", false, []string{" in future", " in the future"}},
		{" you not ", false, []string{" to "}},
		{" you are ", false, []string{" not to ", " never to "}},
		{" make sure ", false, []string{" never ", " always ", " not ", " no ", "n't ", " every ", " stay", " before "}},
		{" not ", false, []string{"to be touched", "to be changed", "to be modified", "to be edited", "yours to ", "be touched", "be changed"}},
		{" before ", false, []string{"committing", "pushing", "merging", "deploying", "you commit", "you push", "you merge", "you deploy", "you delete"}},
	}
)
