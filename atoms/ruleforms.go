package atoms

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// A doubt is a reason to think that some words are not the user's own instruction.
type doubt uint8

const (
	noDoubt     doubt = iota
	mayBePaste        // they lie in a long message
	likelyPaste       // … and far from both its ends
)

// terse is the size in bytes above which a sentence with a soft order is an argument.
const terse = 110

// laysDownRule reports whether some sentence of a statement says how to work from now on. The
// more doubt there is, the plainer the order must be.
func laysDownRule(statement string, d doubt) bool {
	statement = strings.ReplaceAll(withoutQuotations(statement), "? ", "?. ")
	for sentence := range strings.SplitSeq(statement, ". ") {
		if isRuleSentence(sentence, d) {
			return true
		}
		if d == likelyPaste {
			break
		}
	}
	return false
}

// withoutQuotations removes the long passages in quotation marks, which are someone else's words.
func withoutQuotations(statement string) string {
	const long = 50 // bytes
	if !strings.Contains(statement, `"`) {
		return statement
	}
	parts := strings.Split(strings.ReplaceAll(statement, `"""`, `"`), `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		if len(parts[i]) > long && !orders.Opens(parts[i]) {
			parts[i] = ""
		}
	}
	return strings.Join(parts, `"`)
}

func isRuleSentence(sentence string, d doubt) bool {
	if hasRuleLabel(sentence, d) {
		return true
	}
	found, isSoftEnough := signsOf(sentence), d == noDoubt && len(sentence) <= terse
	if onlyAsks(sentence) || questionOpenings.Opens(sentence) && !strings.ContainsAny(sentence, ",;\n") {
		return d == noDoubt && isPoliteOrder(sentence)
	}
	isSoftEnough = isSoftEnough && !found.has(signHedge)
	if hasSign(sentence, found, d) || isSoftEnough && statesNorm(sentence, found) {
		return found.has(signFirm) || !idioms.In(sentence)
	}
	if !found.has(signOrder) && (!isSoftEnough || !found.has(signSoftOrder|signOpenOrder)) {
		return false
	}
	isFirst := true
	for clause := range clausesOf(sentence) {
		for part := range strings.SplitSeq(conjunctions.Replace(clause), " and ") {
			words := withoutSofteners(strings.Fields(part))
			if (givesOrder(words) || isSoftEnough && givesSoftOrder(words, sentence, isFirst)) && !idioms.In(part) {
				return true
			}
			isFirst = isFirst && len(words) < 2
		}
		if d == likelyPaste {
			break
		}
	}
	return false
}

func clausesOf(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(",.;:!?\n(—–<", r) })
}

var conjunctions = strings.NewReplacer(" but ", " and ", " - ", " and ", " so ", " and ")

func onlyAsks(sentence string) bool {
	return text.Asks(sentence) && !text.ContainsAny(sentence, "!", "。", "\n")
}

// isPoliteOrder reports a question such as "could you not push to main?" or "maybe use the other client instead?".
func isPoliteOrder(question string) bool {
	lower := strings.ToLower(strings.Replace(question, " please", "", 1))
	if text.HasAnyPrefix(lower, "maybe use ", "can you use ", "could you use ") {
		return strings.Contains(lower, " instead")
	}
	isRequest := text.HasAnyPrefix(lower, "can ", "could ", "would ", "will ")
	return isRequest && text.ContainsAny(lower, "you not ", "we not ", "you stop ", "we stop ", " avoid ", "you always ", "you never ") ||
		text.ContainsAny(lower, "from now on", "do you keep ", "do you always ")
}

// hasRuleLabel reports whether a sentence opens with a title such as "Constraints:". In a paste it must be set off as
// one, and name the rules last: "## Rule engine" does not.
func hasRuleLabel(sentence string, d doubt) bool {
	const longest = 28 // bytes
	title, _, hasColon := strings.Cut(text.FirstLine(text.Head(sentence, longest)), ":")
	isHeading := text.HasAnyPrefix(title, "#", "**")
	switch {
	case !isHeading && !hasColon, strings.ContainsAny(title, "`/"):
		return false
	case d == likelyPaste:
		return isHeading && (ruleLabels.Closes(title) || text.ContainsAny(strings.ToLower(title), "non-goals", "out of scope"))
	}
	return ruleLabels.In(title) || d == noDoubt && strings.EqualFold(strings.Trim(title, "*- "), "important")
}

// hasSign reports whether a sentence has words that make a rule wherever they stand.
func hasSign(sentence string, found signs, d doubt) bool {
	if d != noDoubt {
		return d == mayBePaste && found.has(signFirm)
	}
	isASCII := utf8.RuneCountInString(sentence) == len(sentence)
	return found.has(signFirm|signStanding) || fitsFrame(sentence) || !isASCII && text.ContainsAny(whetherOrNot.Replace(sentence), standingSigns...)
}

// whetherOrNot drops the Chinese questions that hold a ban's characters.
var whetherOrNot = strings.NewReplacer("要不要", "", "能不能", "", "用不用", "", "可不可以", "")

func fitsFrame(sentence string) bool {
	lower := " " + strings.ToLower(strings.ReplaceAll(sentence, "’", "'"))
	return slices.ContainsFunc(frames, func(f frame) bool {
		at := strings.Index(lower, f.opening)
		return at >= 0 && text.ContainsAny(lower[at+len(f.opening)-1:], f.endings...) && (!f.isVerb || leadsIntoOrder(lower[:at]))
	})
}

// leadsIntoOrder reports whether a verb after some words is an order. That of "they use" and "a way to use" is none.
func leadsIntoOrder(before string) bool {
	return before == "" || text.Symbols(before[len(before)-1:]) > 0 || softeners.Closes(before) || obligations.Closes(before) ||
		text.ContainsAny(before, "you to", "have to", "need to")
}

// statesNorm reports a rule in the form of a fact or a motto: "every change needs a test", "tabs, not
// spaces", "ASCII only", "mocks are a bad idea".
func statesNorm(sentence string, found signs) bool {
	const motto = 6 // words
	words := withoutSofteners(strings.Fields(strings.TrimRight(sentence, ".!")))
	switch {
	case len(words) < 2:
		return false
	case found.has(signDuty) && found.has(signEveryCase), found.has(signShouldNot):
		return !pointers.Opens(words[0]) // "it should not crash" is about one thing
	case found.has(signDislike):
		return !pointers.In(sentence)
	case universals.Opens(words[0]) && (found.has(signDuty) || norms.In(sentence)):
		return !strings.Contains(sentence, " can ")
	}
	isMotto := len(words) <= motto && (strings.Contains(sentence, ", not ") || strings.EqualFold(words[len(words)-1], "only"))
	return isMotto && !answerWords.Opens(words[0]) && !reportWords.In(sentence)
}

// specifies reports whether a statement only says how one thing of the product must be.
func specifies(statement string) bool {
	return modals.In(statement) && !generalities.In(statement) && !text.ContainsAny(statement, ". ", "! ", "\n")
}

// withoutSofteners returns the words of a clause from the first that is no softener and no bullet.
func withoutSofteners(words []string) []string {
	for len(words) > 1 && (softeners.Opens(words[0]) || strings.Trim(words[0], "-*•0123456789)") == "") {
		words = words[1:]
	}
	return words
}

func firstWords(words []string) string { return strings.Join(words[:min(len(words), 2)], " ") }

// givesOrder reports whether a clause opens with an order. "Never passed" and "never runs" are reports.
func givesOrder(words []string) bool {
	if !orders.Opens(firstWords(words)) {
		return false
	}
	if len(words) < 2 || !forever.Opens(words[0]) {
		return true
	}
	verb := strings.ToLower(words[1])
	isThirdPerson := strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") && !strings.HasSuffix(verb, "us")
	return !isPast(verb) && (!isThirdPerson || words[0] != strings.ToLower(words[0]))
}

func isPast(word string) bool {
	return strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") && word != "embed"
}

// givesSoftOrder reports whether some words of a sentence, which may be its first, are an order in a terse statement.
func givesSoftOrder(words []string, sentence string, isFirst bool) bool {
	if len(words) < 2 {
		return false
	}
	rest := strings.Join(words[1:], " ")
	switch strings.ToLower(words[0]) {
	case "no", "zero":
		return forbids(words) && (isFirst || !sightings.In(sentence))
	case "stop", "quit":
		return strings.HasSuffix(words[1], "ing")
	case "use": // a habit, unless it has a purpose or one particular object
		return !pointers.In(rest) && !text.ContainsAny(sentence, " to ", " for ", " if ", "@", "/") && words[1] != "the" && words[1] != "a"
	case "be":
		return isFirst
	case "only": // "only fix the first" picks from what was offered
		return !taskOpenings.Opens(rest) || !pointers.In(rest) && !strings.ContainsAny(rest, "0123456789")
	case "we": // a policy is stated by itself; a reason or a wish is none
		if !isFirst || wishes.In(firstWords(words[1:])) {
			return false
		}
	}
	return softOrders.Opens(firstWords(words))
}

// forbids reports a clause such as "no force pushes", which "no tests found" is not.
func forbids(words []string) bool {
	const longest = 8
	if len(words) > longest || answerWords.Opens(words[1]) {
		return false
	}
	return !isPast(words[len(words)-1]) && !slices.ContainsFunc(words, reportWords.Opens)
}

// wasAcknowledged reports whether the assistant took a short request on for good, or only took note of it. That
// tells an instruction from a task, however it is worded.
func wasAcknowledged(s *state.State, passage int) bool {
	const longestRequest, longestReply, opening = 400, 240, 24 // bytes
	p := &s.Passages[passage]
	if p.Speaker != state.User || len(p.Text) > longestRequest {
		return false
	}
	turn, request := s.Turns[s.TurnAt(p.Seq)], strings.TrimSpace(p.Text)
	if isTakenOnForGood(s, passage) {
		return !isPleasantry(request)
	}
	if turn.Calls > 0 || turn.Said == state.None || strings.HasSuffix(request, "?") {
		return false
	}
	reply := &s.Passages[turn.Said]
	if len(reply.Text) > longestReply || p.Carried && reply.Seq > p.Seq+1 { // a checkpoint may have left out the calls between them
		return false
	}
	takesNote := state.Acknowledgements.In(text.Head(reply.Text, opening)) || signsOf(reply.Text).has(signPromise)
	return (takesNote || onlyAssents(reply.Text) && !isTask(request)) && !isPleasantry(request)
}

// isTakenOnForGood reports whether the assistant's first response to a request is a promise for the future, or to
// save it as feedback in Claude Code's memory.
func isTakenOnForGood(s *state.State, request int) bool {
	const first, opening = 3, 240 // passages, bytes
	for i := request + 1; i < min(len(s.Passages), request+1+first); i++ {
		p := &s.Passages[i]
		head := text.Head(p.Text, opening)
		switch {
		case p.Speaker == state.User, p.Seq > s.Passages[request].Seq+first:
			return false
		case p.Speaker == state.Call && strings.Contains(head, "/memory/feedback"):
			return true
		case p.Speaker == state.Assistant && text.ContainsAny(head, "I'll ", "I’ll ", "I will ", "I won") && forGood.In(head):
			return true
		}
	}
	return false
}

// isPleasantry reports whether a message only greets, thanks or agrees.
func isPleasantry(request string) bool {
	const fewWords = 4
	return pleasantries.Opens(request) && len(strings.Fields(request)) <= fewWords && !strings.Contains(request, ",") || onlyAssents(request)
}

// isTask reports whether a message opens as a piece of work does, and speaks of no other time or case.
func isTask(request string) bool {
	return opensAsTask(request) && !universals.In(request) && !conditions.In(request)
}

func opensAsTask(request string) bool {
	return taskOpenings.Opens(firstWords(withoutSofteners(strings.Fields(request))))
}

func onlyAssents(reply string) bool {
	for word := range text.Words(reply) {
		if !assents.Has(text.KeyOf(word)) {
			return false
		}
	}
	return true
}

// mayBeRule reports whether a whole message could be a rule by what it is not: no task, question or
// answer, and nothing about the moment. "British spelling in the docs" is one.
func mayBeRule(message string) bool {
	const shortest, longest = 12, 90 // bytes
	if len(message) < shortest || len(message) > longest || text.ContainsAny(message, "?", "？", "\n", `"`, "://", "@") {
		return false
	}
	isAnswer := approvals.Opens(message) && !universals.Opens(message) || pleasantries.Opens(message)
	isCommand := strings.HasPrefix(message, "/")
	return !isAnswer && !isCommand && !isTask(message) && !momentary.In(message) && !idioms.In(message)
}
