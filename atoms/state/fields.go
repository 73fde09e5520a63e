package state

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// fields are the members of a result that is an object, by folded name. What is nested in
// them is the tool's data, and no verdict.
type fields map[string]any

var fromPython = strings.NewReplacer("'", `"`, "True", "true", "False", "false", "None", "null")

// fieldsOf reads a result that is an object, in JSON or as Python prints one.
func fieldsOf(result string) (fields, bool) {
	const longest = 64 << 10 // bytes
	if !strings.HasPrefix(result, "{") || len(result) > longest {
		return nil, false
	}
	if strings.HasPrefix(result, "{'") {
		result = fromPython.Replace(result)
	}
	var members map[string]any
	if json.Unmarshal([]byte(result), &members) != nil {
		return nil, false
	}
	f := fields{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		f[foldName(name)] = members[name]
	}
	return f, true
}

// has reports whether one of the fields passes a test.
func (f fields) has(names string, test func(any) bool) bool {
	for name := range strings.FieldsSeq(names) {
		if value, found := f[name]; found && test(value) {
			return true
		}
	}
	return false
}

// isSet reports whether a value is true, or not zero, or not empty.
func isSet(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	case string:
		return !slices.Contains([]string{"", "false", "none", "null", "0"}, strings.ToLower(value))
	}
	return value != nil && value != false && value != 0.0
}

func isUnset(value any) bool { return value != nil && !isSet(value) }

func isText(test func(string) bool) func(any) bool {
	return func(value any) bool {
		s, ok := value.(string)
		return ok && test(s)
	}
}

var failedStatuses = text.NewVocabulary("error failed failure fail declined denied unauthorized forbidden invalid")

// failed reports whether f says that a call failed. A status that the call's own arguments
// hold is one that it set.
func (f fields) failed(args []transcript.Arg) bool {
	isFailedStatus := func(status string) bool {
		isEcho := slices.ContainsFunc(args, func(arg transcript.Arg) bool { return strings.EqualFold(arg.Value, status) })
		return !isEcho && failedStatuses.Opens(strings.ReplaceAll(status, "_", " "))
	}
	isHTTPError := func(value any) bool {
		code, _ := value.(float64)
		return isHTTPFailure(strconv.Itoa(int(code)))
	}
	return f.has("error errors iserror errormessage errorcode errcode exitcode", isSet) || f.has("success ok succeeded", isUnset) ||
		f.has("status outcome", isText(isFailedStatus)) || f.has("status statuscode httpstatus", isHTTPError) ||
		f.has("result", isText(func(s string) bool { return !strings.HasPrefix(s, "{") && reportsError(s) }))
}

func isHTTPFailure(code string) bool {
	return len(code) == 3 && (code[0] == '4' || code[0] == '5') && isNumber(code)
}

// judgeEdit returns the outcome of an edit whose result is f.
func (f fields) judgeEdit(vouched bool) Outcome {
	const effects = `applied written changed modified updated saved created edited deleted replaced replacements occurrences changes
		edits editsapplied matches byteswritten lineschanged fileschanged`
	const sentences = "status result message output content detail"
	isDoubtful := func(s string) bool {
		return raisesDoubt(claimOf(strings.ReplaceAll(s, "_", " "))) || undoings.In(opening(s))
	}
	switch {
	case f.failed(nil):
		return Failed
	case f.has("dryrun preview simulated", func(value any) bool { return value == true }):
		return DryRun
	case f.has(effects, isUnset), f.has("skipped pending rejected rolledback reverted conflict conflicts", isSet):
		return Unconfirmed
	case f.has("status state result message reason", isText(isDoubtful)):
		return Unconfirmed
	case vouched, f.has("success ok succeeded", isSet), f.has(sentences, isText(confirms)):
		return Applied
	case f.has("applied written changed modified updated saved created edited deleted replacements byteswritten", isTrueOrCount):
		return Applied
	}
	return Unconfirmed
}

func isTrueOrCount(value any) bool {
	count, _ := value.(float64)
	return value == true || count > 0
}
