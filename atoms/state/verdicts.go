package state

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// isDryRun reports whether a call's arguments ask only for a trial.
func isDryRun(args []transcript.Arg) bool {
	asked := value(args, []string{"dryrun", "preview", "previewonly", "validateonly", "checkonly", "check", "simulate"})
	mode := foldName(value(args, []string{"mode"}))
	return strings.EqualFold(asked, "true") || asked == "1" || mode == "dryrun" || mode == "preview" ||
		value(args, []string{"apply"}) == "false"
}

// echoOpenings start the part of an edit's result that repeats the file's text.
var echoOpenings = []string{"Here's ", "Here is ", "All occurrences of", "the following", " (note: ", "```", "\n@@", "\n---", "\n\n<"}

// judgeEdit returns the outcome of an edit from its result. It is applied only if the
// result's first sentence speaks of success and raises no doubt, or the host vouches for it.
func judgeEdit(call *callRecord, result string, vouched bool) Outcome {
	if fields, isObject := fieldsOf(result); isObject {
		return fields.judgeEdit(vouched)
	}
	if isKnownConfirmation(call, result) {
		return Applied
	}
	head := opening(result)
	for _, change := range call.changes[:min(len(call.changes), 1)] {
		if !text.IsFile(change.Path) || strings.Contains(change.Path, " ") {
			head = withoutPath(head, change.Path)
		}
	}
	own := head
	for _, echo := range echoOpenings {
		own, _, _ = strings.Cut(own, echo)
	}
	switch claim := claimOf(head); {
	case reportsError(head):
		return Failed
	case strings.HasPrefix(head, "[File: "): // SWE-agent shows the file after an edit that it accepts
		return Applied
	case strings.HasPrefix(head, "{"), raisesDoubt(claim), undoings.In(own), hasLaterError(own):
		return Unconfirmed
	case vouched, assertsSuccess(claim):
		return Applied
	}
	return Unconfirmed
}

// isKnownConfirmation reports whether a result is Claude Code's for an edit of the call's file.
// What follows it repeats the file's text, or is advice.
func isKnownConfirmation(call *callRecord, result string) bool {
	rest, found := strings.CutPrefix(result, "The file ")
	if !found || len(call.changes) != 1 {
		return false
	}
	rest, found = strings.CutPrefix(rest, call.changes[0].Path)
	const updated = " has been updated"
	return found && (rest == updated+" successfully." || text.HasAnyPrefix(rest, updated+" successfully. (", updated+". Here's the"))
}

// withoutPath drops the first mention of a path that stands between blanks.
func withoutPath(s, path string) string {
	return strings.TrimSpace(strings.Replace(s+" ", " "+path+" ", " ", 1))
}

func hasLaterError(result string) bool {
	_, rest, _ := strings.Cut(result, "\n")
	return text.HasAnyPrefix(rest, "Error:", "ERROR:", "error:")
}

// actionFailed reports whether the result of a call that changes something outside the files
// says that it failed. Nothing says that one succeeded: its receipt is quoted.
func actionFailed(args []transcript.Arg, result string) bool {
	if fields, isObject := fieldsOf(result); isObject {
		return fields.failed(args)
	}
	return reportsError(result) || opensWithHTTPFailure(result) || saysFailed(args, result)
}

// saysFailed reports whether a result is a short sentence such as "Payment failed: no funds".
func saysFailed(args []transcript.Arg, result string) bool {
	const mostWords = 6
	label, _, _ := strings.Cut(claimOf(result), ":")
	// An order that was "marked as failed" was marked.
	isAsked := slices.ContainsFunc(args, func(arg transcript.Arg) bool { return failures.In(opening(arg.Value)) })
	isShort := len(strings.Fields(label)) <= mostWords && !strings.ContainsAny(label, "0,")
	isDenied := strings.Contains(strings.ToLower(label), "could not")
	return isShort && !isAsked && failures.In(label) && (isDenied || !isReceipt(label) && !text.Negations.In(label))
}

func opensWithHTTPFailure(result string) bool {
	words := strings.Fields(text.FirstLine(opening(result)))
	return len(words) > 1 && strings.HasPrefix(words[0], "HTTP") && isHTTPFailure(strings.TrimSuffix(words[1], ":"))
}

// mentionsTimeout reports whether an error is that no answer came in time.
func mentionsTimeout(result string) bool {
	head := strings.ToLower(opening(result))
	return text.ContainsAny(head, "timed out", "timeouterror", "gateway timeout", "etimedout", "deadline exceeded", "超时")
}
