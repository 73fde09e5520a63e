package state

import (
	"slices"
	"strings"
	"unicode"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// The words in tools' names that tell whether a call leaves the world as it was.
var (
	changingVerbs = text.NewVocabulary(`send post notify pay withdraw buy sell place reserve cancel create add insert update modify set
		edit put patch delete remove drop close reopen merge approve reject assign invite grant revoke submit publish rollback restart
		scale upload save move rename archive escalate trigger apply write replace mark start stop terminate enable disable reset make
		register subscribe unsubscribe upsert append clear purge void halt kill pause resume`)
	// These change things as verbs, but are nouns in "issue_read" and "refund_status".
	changingOrNouns = text.NewVocabulary(`reply page email charge refund transfer wire deposit purchase book change deploy release
		schedule issue exchange return comment order trade payment transaction ticket incident message sms booking`)
	lookingVerbs = text.NewVocabulary(`get list search find read fetch query lookup look view show describe check inspect count calculate
		compute think ask browse crawl crawling navigate screenshot snapshot explain validate verify compare analyze analyse load
		retrieve preview tail grep scan wait estimate eval evaluate click scroll hover translate summarize convert recall geocode
		parse extract download ping track whoami is has tabs`)
	lookingNouns = text.NewVocabulary(`status info history details logs docs computer weather forecast time calculator balance stats
		metrics overview thinking sequentialthinking availability price quote directions diff diagnostics`)
	// What these verbs do depends on their object: "resolve_library_id", but "resolve_ticket".
	neutralVerbs = text.NewVocabulary("execute run resolve")
)

// unknownAction tells from its arguments, or else from its name, whether a tool changes
// anything. One that gives no sign is taken to, since forgetting a payment is the worse mistake.
func unknownAction(call transcript.Call) Action {
	if changes, known := changesByCall(call); changes || !known && !namesAList(call.Name) {
		return Act
	}
	return Other
}

func changesByCall(call transcript.Call) (changes, known bool) {
	if changes, known := changesByArguments(call.Args); known {
		return changes, true
	}
	return changesByName(nameWords(shortToolName(call.Name)))
}

// onlyLookedUp reports whether a tool that gives no sign of what it does was asked, or answered, as a look-up is:
// with a query, or with a list or a page. A word of completion at either end says otherwise.
func (r *record) onlyLookedUp(call transcript.Call, result string) bool {
	const page = 600 // bytes
	_, isListed := r.tools[foldName(call.Name)]
	_, isListedShort := r.tools[foldName(shortToolName(call.Name))]
	if _, known := changesByCall(call); known || isListed || isListedShort || hasAny(call.Args, commandKeys...) {
		return false
	}
	isAsked := hasAny(call.Args, "query", "q", "search", "keyword", "keywords", "pattern", "filter", "pagesize", "maxresults")
	isList := text.HasAnyPrefix(result, "[{", "[]", "[\n", `["`)
	isPage := len(result) > page && result[0] != '{'
	isGiven := hasAny(call.Args, "amount", "to", "recipient", "body", "message", "text", "content")
	return (isAsked || isList || isPage) && !isGiven && !isReceipt(opening(result)) && !isReceipt(result[max(0, len(result)-page/4):])
}

// SurelyChanges reports whether a tool's name says that it changes something.
func SurelyChanges(tool string) bool {
	changes, known := changesByName(nameWords(shortToolName(tool)))
	return changes && known
}

var moneyWords = text.NewVocabulary("pay payment payments payout charge refund refunds transfer wire purchase buy sell trade invoice billing")

// MovesMoney reports whether the name of a tool that changes something speaks of money.
func MovesMoney(tool string) bool { return moneyWords.In(strings.Join(nameWords(tool), " ")) }

// namesAList reports whether a tool is called by a service and one plural noun, as "fleet.pods" is.
func namesAList(tool string) bool {
	_, last, isDotted := strings.Cut(tool, ".")
	isPlural := strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss") && !strings.HasSuffix(last, "us")
	return isDotted && isPlural && len(nameWords(last)) == 1
}

var (
	changingStatements = text.NewVocabulary(`insert_into insert_or update delete_from drop_table drop_database drop_index drop_schema
		alter_table create_table create_index create_database create_schema truncate_table mutation`)
	lookingStatements = text.NewVocabulary("select explain pragma")
)

// changesByArguments judges a general tool by its statement, its HTTP method or its operation.
func changesByArguments(args []transcript.Arg) (changes, known bool) {
	switch statement := value(args, []string{"sql", "statement", "query"}); {
	case changesData(statement):
		return true, true
	case lookingStatements.Opens(statement) && !strings.Contains(strings.TrimRight(statement, "; \n"), ";"):
		return false, true
	}
	at := slices.IndexFunc(args, func(arg transcript.Arg) bool {
		return slices.Contains([]string{"method", "http_method", "action", "operation"}, arg.Key)
	})
	if at == None {
		return false, false
	}
	return changesByName(nameWords(text.Head(args[at].Value, 64)))
}

// changesData reports whether a text is a statement of SQL or GraphQL that writes.
func changesData(statement string) bool {
	statement = strings.ToLower(opening(statement))
	return changingStatements.Opens(statement) && (!strings.HasPrefix(statement, "update") || strings.Contains(statement, "set "))
}

// changesByName judges a tool by the first verb in its name.
func changesByName(words []string) (changes, known bool) {
	var hasObject, hasLookingNoun, hasNeutralVerb bool
	for i, word := range words {
		switch key := text.KeyOf(word); {
		case changingVerbs.Has(key):
			return true, true
		case lookingVerbs.Has(key):
			return goesOnToChange(word, words[i+1:]), true
		case changingOrNouns.Has(key):
			hasObject = true
		case lookingNouns.Has(key):
			hasLookingNoun = !hasObject || i == len(words)-1 && i == 1 && words[0] != "change"
		case neutralVerbs.Has(key):
			hasNeutralVerb = word != "run" || len(words) == 1
		}
	}
	if hasLookingNoun {
		return false, true
	}
	return hasObject, hasObject || hasNeutralVerb
}

// goesOnToChange reports whether a name that opens with a verb of looking changes something
// after all, as "check_in" and "find_and_replace" do.
func goesOnToChange(verb string, rest []string) bool {
	if verb == "check" && len(rest) > 0 && (rest[0] == "in" || rest[0] == "out") {
		return true
	}
	at := slices.IndexFunc(rest, func(word string) bool { return word == "and" || word == "or" })
	if at == None || at+1 == len(rest) {
		return false
	}
	next := text.KeyOf(rest[at+1])
	return changingVerbs.Has(next) || changingOrNouns.Has(next)
}

// nameWords splits a name in snake, kebab or camel case.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return !unicode.IsLetter(r) })
}
