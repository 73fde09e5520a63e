package checkpoint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/atoms/state"
)

// A clause puts one field of a T into words, and reads it back.
type clause[T any] struct {
	// write returns "" if the field says nothing.
	write func(*T) string
	// read reports whether the words are this clause's.
	read func(*T, string) bool
}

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
}

var callClauses = []clause[facts]{
	flag("latest run", func(f *facts) *bool { return &f.Latest }),
	word("in folder ", func(f *facts) *string { return &f.Dir }),
	choice("", outcomeWords, func(f *facts) *state.Outcome { return &f.Outcome }),
	exitStatus,
	word("job ", func(f *facts) *string { return &f.Job }),
	count("run", " in all", func(f *facts) *int { return &f.Times }),
	count("edit", " since", func(f *facts) *int { return &f.Edits }),
	flag("before a change of branch", func(f *facts) *bool { return &f.Switched }),
	number("a related check ran in ", func(f *facts) *int { return &f.RelatedIn }),
}

var savedClause = choice("", savedWords, func(f *facts) *state.Saved { return &f.Saved })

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
	state.Todo:   {choice("", progressWords, func(f *facts) *state.Progress { return &f.Progress })},
	state.File: {
		choice("", fateWords, func(f *facts) *state.Fate { return &f.Fate }),
		word("moved from ", func(f *facts) *string { return &f.From }),
		count("edit", "", func(f *facts) *int { return &f.Edits }),
		choice("last attempt ", outcomeWords, func(f *facts) *state.Outcome { return &f.Attempt }),
		savedClause,
	},
	state.Commit:    {savedClause},
	state.Directory: {flag("root", func(f *facts) *bool { return &f.IsRoot })},
	state.Branch:    {word("in folder ", func(f *facts) *string { return &f.Dir })},
	state.Root:      nil,
}

// writeFacts words the facts of an item.
func writeFacts(speaker state.Speaker, f facts) string {
	if f == (facts{}) {
		return ""
	}
	return writeClauses(clausesOf[speaker], &f)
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

const clauseSeparator = ", "

func writeClauses[T any](clauses []clause[T], value *T) string {
	var parts []string
	for _, c := range clauses {
		if words := c.write(value); words != "" {
			parts = append(parts, words)
		}
	}
	return strings.Join(parts, clauseSeparator)
}

// readClauses reports whether some clause takes each part of the words.
func readClauses[T any](clauses []clause[T], value *T, words string) bool {
	return words == "" || !slices.ContainsFunc(strings.Split(words, clauseSeparator), func(part string) bool {
		return !slices.ContainsFunc(clauses, func(c clause[T]) bool { return c.read(value, part) })
	})
}

func flag[T any](phrase string, field func(*T) *bool) clause[T] {
	return choice("", map[bool]string{true: phrase}, field)
}

// choice words a value by a table.
func choice[T any, V comparable](prefix string, phrases map[V]string, field func(*T) *V) clause[T] {
	return clause[T]{
		write: func(t *T) string {
			if phrase, ok := phrases[*field(t)]; ok {
				return prefix + phrase
			}
			return ""
		},
		read: func(t *T, words string) bool {
			for value, phrase := range phrases {
				if words == prefix+phrase {
					*field(t) = value
					return true
				}
			}
			return false
		},
	}
}

// word puts a text after a prefix.
func word[T any](prefix string, field func(*T) *string) clause[T] {
	return clause[T]{
		write: func(t *T) string {
			if *field(t) == "" {
				return ""
			}
			return prefix + *field(t)
		},
		read: func(t *T, words string) bool {
			value, ok := strings.CutPrefix(words, prefix)
			if ok {
				*field(t) = value
			}
			return ok
		},
	}
}

// number puts a positive number after a prefix.
func number[T any](prefix string, field func(*T) *int) clause[T] {
	return positive(func(n int) string { return prefix + strconv.Itoa(n) }, prefix, field)
}

// count words a positive number of things, as "1 edit since" or "3 edits since".
func count[T any](noun, suffix string, field func(*T) *int) clause[T] {
	return positive(func(n int) string {
		if n == 1 {
			return "1 " + noun + suffix
		}
		return strconv.Itoa(n) + " " + noun + "s" + suffix
	}, "", field)
}

// positive is the clause of a phrase whose number follows a prefix.
func positive[T any](phrase func(int) string, prefix string, field func(*T) *int) clause[T] {
	return clause[T]{
		write: func(t *T) string {
			if *field(t) <= 0 {
				return ""
			}
			return phrase(*field(t))
		},
		read: func(t *T, words string) bool {
			digits, _, _ := strings.Cut(strings.TrimPrefix(words, prefix), " ")
			n := citation(digits)
			if n == 0 || phrase(n) != words {
				return false
			}
			*field(t) = n
			return true
		},
	}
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
