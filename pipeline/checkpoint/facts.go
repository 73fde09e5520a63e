package checkpoint

import (
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
)

var (
	outcomeWords = map[state.Outcome]string{
		state.NoResult: "no result yet", state.Applied: "applied", state.Unconfirmed: "unconfirmed", state.DryRun: "dry run",
		state.NeverRan: "never ran",
		state.Failed:   "failed", state.TimedOut: "timed out", state.Interrupted: "interrupted",
		state.Background: "in the background with no end seen", state.Declined: "declined", state.Approved: "approved",
	}
	progressWords = map[state.Progress]string{state.Open: "open", state.Started: "in progress", state.Done: "done"}
	fateWords     = map[state.Fate]string{state.Created: "created", state.Deleted: "deleted", state.Reverted: "reverted"}
	savedWords    = map[state.Saved]string{
		state.Uncommitted: "no commit since", state.Staged: "staged", state.Stashed: "stashed",
		state.Committed: "committed", state.Unpushed: "no push since", state.Pushed: "pushed",
	}
)

type facts = state.Facts

var requestClauses = []clause[facts]{
	flag("with an image", func(f *facts) *bool { return &f.Image }),
	flag("typed in mid-turn", func(f *facts) *bool { return &f.MidTurn }),
	number("replied in ", func(f *facts) *int { return &f.RepliedIn }),
	flag("no reply yet", func(f *facts) *bool { return &f.Waiting }),
	flag("work under way", func(f *facts) *bool { return &f.UnderWay }),
	count("call", "", func(f *facts) *int { return &f.Calls }),
	count("edit", "", func(f *facts) *int { return &f.Edits }),
	flag("no edit seen", func(f *facts) *bool { return &f.Unedited }),
	unlistedEdits,
}

var unlistedEdits = flag("maybe unlisted edits", func(f *facts) *bool { return &f.Unlisted })

var callClauses = []clause[facts]{
	flag("an action", func(f *facts) *bool { return &f.Lasting }),
	flag("latest run", func(f *facts) *bool { return &f.Latest }),
	folderClause,
	choice("", outcomeWords, func(f *facts) *state.Outcome { return &f.Outcome }),
	exitStatus,
	word("job ", func(f *facts) *string { return &f.Job }),
	atLeast("run", "", func(f *facts) *int { return &f.Times }),
	count("edit", " since", func(f *facts) *int { return &f.Edits }),
	unlistedEdits,
	flag("before a change of branch", func(f *facts) *bool { return &f.Switched }),
	number("a related check ran in ", func(f *facts) *int { return &f.RelatedIn }),
}

var (
	folderClause = word("in folder ", func(f *facts) *string { return &f.Dir })
	fateClause   = choice("", fateWords, func(f *facts) *state.Fate { return &f.Fate })
	savedClause  = choice("", savedWords, func(f *facts) *state.Saved { return &f.Saved })
)

// clausesOf lists, for each speaker, the facts that it can have, in the order in which
// they are written.
var clausesOf = [...][]clause[facts]{
	state.User:    requestClauses,
	state.Command: requestClauses,
	state.Assistant: {
		number("reply to ", func(f *facts) *int { return &f.ReplyTo }),
		flag("just before that request", func(f *facts) *bool { return &f.Precedes }),
	},
	state.Call:   callClauses,
	state.Plan:   callClauses,
	state.Output: {flag("the user's answer", func(f *facts) *bool { return &f.Typed })},
	state.Todo: {
		choice("", progressWords, func(f *facts) *state.Progress { return &f.Progress }),
		flag("as of an earlier turn", func(f *facts) *bool { return &f.Dated }),
	},
	state.File: {
		fateClause,
		flag("changed according to git status", func(f *facts) *bool { return &f.Reported }),
		word("moved from ", func(f *facts) *string { return &f.From }),
		count("edit", "", func(f *facts) *int { return &f.Edits }),
		unlistedEdits,
		choice("last attempt ", outcomeWords, func(f *facts) *state.Outcome { return &f.Attempt }),
		savedClause,
	},
	state.Commit:    {folderClause, savedClause, flag("maybe not the last", func(f *facts) *bool { return &f.Unlisted })},
	state.Directory: {flag("root", func(f *facts) *bool { return &f.IsRoot })},
	state.Branch:    {folderClause},
	state.Root:      {fateClause},
}

// writeFacts words the facts of an item.
func writeFacts(speaker state.Speaker, f facts) string {
	if f == (facts{}) {
		return ""
	}
	return writeClauses(clausesOf[speaker], new(f)) // a copy, so that only this case allocates
}

// readFacts is the inverse of writeFacts.
func readFacts(speaker state.Speaker, words string) (f facts, ok bool) {
	ok = readClauses(clausesOf[speaker], &f, words)
	return f, ok
}

// LeftOut counts what a checkpoint does not show.
type LeftOut state.Counts

const leftOutOpening = "Not shown: "

var leftOutClauses = []clause[LeftOut]{
	count("earlier request", "", func(c *LeftOut) *int { return &c.Requests }),
	count("open to-do", "", func(c *LeftOut) *int { return &c.OpenTodos }),
	count("changed file", "", func(c *LeftOut) *int { return &c.Files }),
	count("action", "", func(c *LeftOut) *int { return &c.Actions }),
}

// String words the counts, or returns "" if all are 0.
func (c LeftOut) String() string {
	if c == (LeftOut{}) {
		return ""
	}
	return leftOutOpening + writeClauses(leftOutClauses, &c)
}

var exitStatus = clause[facts]{
	write: func(f *facts) string {
		if f.Outcome != state.Exited {
			return ""
		}
		return "exit " + strconv.Itoa(f.Exit)
	},
	read: func(f *facts, words string) bool {
		digits, ok := strings.CutPrefix(words, "exit ")
		code, err := strconv.Atoi(digits)
		if !ok || err != nil {
			return false
		}
		f.Outcome, f.Exit = state.Exited, code
		return true
	},
}
