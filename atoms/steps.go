package atoms

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// A step is a tool call with its result.
type step struct {
	action Action
	args   []transcript.Arg // for their keys; args[i] is passage first+i
	first  int
	result int // passage, or none
	body   int // where the output proper starts, after the host's header
	state  outcome
	exit   int // exit status, or noExit
	// session is the host's handle on a command that is still running.
	session string
	// polled is the message of the latest result, which may be a poll's.
	polled int
	path   string // the one file that the step reads or changes
	shell  script // the parsed command of a Run
	// editsSince is what an earlier checkpoint counted for a carried check.
	editsSince int
}

// none is the index of something that does not exist.
const none = -1

// noExit stands for an exit status that was not reported. A signal gives a negative one.
const noExit = math.MinInt

type outcome uint8

const (
	noResult outcome = iota
	finished
	failed
	declined // by the user
	running
	unclear // an edit whose result reads as neither success nor failure
)

// arg returns the passage of the step's longest argument with one of the keys.
func (st *step) arg(keys []string) int {
	if i := findArg(st.args, keys); i >= 0 {
		return st.first + i
	}
	return none
}

// mainArg returns the passage that best says what the step was about.
func (st *step) mainArg() int {
	var keys []string
	switch st.action {
	case Run:
		keys = commandKeys
	case Read, Edit:
		keys = pathKeys
	default:
		keys = subjectKeys
	}
	if p := st.arg(keys); p != none {
		return p
	}
	best := 0
	for i, arg := range st.args {
		if len(arg.Value) > len(st.args[best].Value) {
			best = i
		}
	}
	return st.first + best
}

const noteRunning = "still running as "

// status words the outcome. A call that finished without a reported exit
// status has none: silence is not evidence of success.
func (st *step) status() string {
	switch {
	case st.state == noResult:
		return "no result"
	case st.state == declined:
		return "declined by the user"
	case st.state == unclear:
		return "outcome unclear"
	case st.state == running:
		return noteRunning + st.session
	case st.exit != noExit && st.action != Edit:
		return "exit " + strconv.Itoa(st.exit)
	case st.state == failed:
		return "failed"
	}
	return ""
}

// The phrases with which hosts report on a call.
var (
	exitPhrases       = []string{"Process exited with code ", "Command exited with code ", "Exit code: ", "Exit code ", "<returncode>", "[exit code: "}
	sessionPhrases    = []string{"Process running with session ID ", "Command running in background with ID: "}
	headerEnds        = []string{"\nOutput:\n", "<output>\n"}
	declinedOpenings  = []string{"The user doesn't want to proceed with this tool use.", "The user doesn't want to take this action right now."}
	editConfirmations = []string{
		"ok", "done", "true", "updated", "created", "edited", "modified", "replaced", "applied", "patched", "wrote", "written", "saved", "overwritten",
		"成功", "完成", "已更", "已写", "已寫", "已创", "已修", "已保",
	}
	errorFields   = []string{`{"error":"`, `{"error":{`, `"success":false`, `"ok":false`, `"status":"error"`, `"isError":true`}
	errorOpenings = []string{
		"<tool_use_error>", "error", "failed", "could not", "cannot", "unable to", "permission denied", "no such file",
		"apply_patch verification failed", "string to replace not found", "no replacement", "错误", "失败", "錯誤", "失敗",
	}
)

// settle records what a result says about its call.
func (st *step) settle(result int, text string, flagged bool) {
	const headerSize = 200
	st.result, st.state, st.exit, st.body = result, finished, noExit, 0
	head := text[:min(len(text), headerSize)]
	for _, end := range headerEnds {
		if i := strings.Index(head, end); i >= 0 {
			st.body = i + len(end)
			head = head[:st.body]
			break
		}
	}
	if st.action == Run || st.action == Edit {
		report := head
		if st.body == 0 { // without a header, only the first and last lines are the host's
			trimmed := strings.TrimSpace(text)
			first, _, _ := strings.Cut(head, "\n")
			report = first + "\n" + trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
		}
		if code, err := strconv.Atoi(wordAfter(report, exitPhrases)); err == nil {
			st.exit = code
		}
		st.session = wordAfter(report, sessionPhrases)
	}
	switch {
	case hasAnyPrefix(text, declinedOpenings...):
		st.state = declined
	case st.session != "":
		st.state = running
	case flagged, st.exit != 0 && st.exit != noExit, st.exit == noExit && st.action != Run && opensWithError(head):
		st.state = failed
	case st.action == Edit && st.exit == noExit && !confirmsEdit(text):
		st.state = unclear
	}
}

// wordAfter returns the word that follows one of the phrases at the start of a
// line of text.
func wordAfter(text string, phrases []string) string {
	for line := range strings.Lines(text) {
		for _, phrase := range phrases {
			if rest, ok := strings.CutPrefix(line, phrase); ok {
				digits := strings.TrimPrefix(rest, "-")
				return rest[:len(rest)-len(digits)+len(leadingWord(digits))]
			}
		}
	}
	return ""
}

func leadingWord(text string) string {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end]
}

// confirmsEdit reports whether the result of an edit is silent or speaks of success.
func confirmsEdit(text string) bool {
	text = strings.ToLower(prefix(text, 2*blockTokens))
	return strings.TrimSpace(text) == "" || slices.ContainsFunc(slices.Collect(words(text)), func(word string) bool {
		return strings.HasPrefix(word, "success") || slices.Contains(editConfirmations, word)
	})
}

func opensWithError(text string) bool {
	text = strings.TrimSpace(text)
	for _, opening := range errorOpenings {
		if len(text) >= len(opening) && strings.EqualFold(text[:len(opening)], opening) {
			return true
		}
	}
	return strings.HasPrefix(text, "{") && containsAny(squeeze(text), errorFields...)
}
