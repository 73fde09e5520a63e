package atoms

import (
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
	for sentence := range strings.SplitSeq(withoutQuotations(statement), ". ") {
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
	if onlyAsks(sentence) && !isPoliteOrder(sentence) {
		return false
	}
	found, isSoftEnough := signsOf(sentence), d == noDoubt && len(sentence) <= terse
	if hasSign(sentence, found, d) || isSoftEnough && statesNorm(sentence, found) {
		return found.has(signFirm) || !idioms.In(sentence)
	}
	if !found.has(signOrder) && (!isSoftEnough || !found.has(signSoftOrder|signStop)) {
		return false
	}
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",.;:!?\n(—–<", r) }) {
		for part := range strings.SplitSeq(conjunctions.Replace(clause), " and ") {
			words := withoutSofteners(strings.Fields(part))
			if (givesOrder(words) || isSoftEnough && givesSoftOrder(words)) && !idioms.In(part) {
				return true
			}
		}
		if d == likelyPaste {
			break
		}
	}
	return false
}

var conjunctions = strings.NewReplacer(" but ", " and ", " - ", " and ", " so ", " and ")

func onlyAsks(sentence string) bool {
	isAsked := strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
	return isAsked && !text.ContainsAny(sentence, "!", "。", "\n")
}

// isPoliteOrder reports a question such as "could you not push to main?".
func isPoliteOrder(question string) bool {
	lower := strings.ToLower(strings.Replace(question, " please", "", 1))
	return text.ContainsAny(lower, "you not ", "you stop ", "you avoid ", "you always ", "you never ", "from now on")
}

// hasSign reports whether a sentence has words that make a rule wherever they stand.
func hasSign(sentence string, found signs, d doubt) bool {
	const label = 24 // bytes
	if d == likelyPaste {
		return false
	}
	title, _, hasColon := strings.Cut(text.Head(sentence, label), ":")
	if (hasColon || strings.HasPrefix(title, "#")) && ruleLabels.In(title) || found.has(signFirm) {
		return true
	}
	if d != noDoubt {
		return false
	}
	isASCII := utf8.RuneCountInString(sentence) == len(sentence)
	return found.has(signStanding) || fitsFrame(sentence) || !isASCII && text.ContainsAny(whetherOrNot.Replace(sentence), standingSigns...)
}

// whetherOrNot drops the Chinese questions that hold a ban's characters.
var whetherOrNot = strings.NewReplacer("要不要", "", "能不能", "", "用不用", "", "可不可以", "")

func fitsFrame(sentence string) bool {
	lower := " " + strings.ToLower(strings.ReplaceAll(sentence, "’", "'"))
	return slices.ContainsFunc(frames, func(f frame) bool {
		at := strings.Index(lower, f.opening)
		return at >= 0 && text.ContainsAny(lower[at+len(f.opening)-1:], f.endings...)
	})
}

// statesNorm reports a rule in the form of a fact or a motto: "every change needs a test", "tabs, not
// spaces", "ASCII only", "could you stop that?".
func statesNorm(sentence string, found signs) bool {
	const motto = 6 // words
	words := withoutSofteners(strings.Fields(strings.TrimRight(sentence, ".!")))
	switch {
	case len(words) < 2:
		return false
	case onlyAsks(sentence), found.has(signDuty) && found.has(signEveryCase), found.has(signShouldNot):
		return true
	case universals.Opens(words[0]) && (found.has(signDuty) || norms.In(sentence)):
		return !strings.Contains(sentence, " can ")
	}
	isMotto := len(words) <= motto && (strings.Contains(sentence, ", not ") || strings.EqualFold(words[len(words)-1], "only"))
	return isMotto && !answerWords.Opens(words[0]) && !reportWords.In(sentence)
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

func givesSoftOrder(words []string) bool {
	if len(words) < 2 {
		return false
	}
	switch strings.ToLower(words[0]) {
	case "no", "zero":
		return forbids(words)
	case "stop", "quit":
		return strings.HasSuffix(words[1], "ing")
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

// wasAcknowledged reports whether the assistant only took note of a short request. That
// tells an instruction from a task, however it is worded.
func wasAcknowledged(s *state.State, passage int) bool {
	const longestRequest, longestReply, opening = 400, 240, 24 // bytes
	p := &s.Passages[passage]
	if p.Speaker != state.User || len(p.Text) > longestRequest {
		return false
	}
	turn, request := s.Turns[s.TurnAt(p.Seq)], strings.TrimSpace(p.Text)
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
