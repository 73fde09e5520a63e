package state_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
)

type talk = fixture.Conversation

// begin returns a conversation that a host has placed in a repository.
func begin() *talk { return fixture.New().User("Mend the pump.").At("/srv/pump", "main") }

func build(c *talk) *state.State { return state.Build(c.Messages, state.Options{}) }

// play appends steps in a short notation: "edit PATH", "create PATH", "write PATH",
// "read PATH", "miss PATH" for an edit that fails, "user TEXT", or a command with its output after " => ".
func play(c *talk, steps ...string) *talk {
	for _, step := range steps {
		switch verb, rest, _ := strings.Cut(step, " "); verb {
		case "edit":
			c.Edit(rest, "slow", "fast")
		case "create":
			c.Call("Write", "file_path", rest, "content", "x").Result("File created successfully at: " + rest)
		case "write":
			c.Call("write", "path", rest, "content", "x").Result("Successfully wrote 1 bytes to " + rest)
		case "read":
			c.Call("Read", "file_path", rest).Result("package pump")
		case "miss":
			c.Call("Edit", "file_path", rest, "old_string", "slow", "new_string", "fast").Result("Error: no match")
		case "user":
			c.User(rest)
		default:
			command, output, _ := strings.Cut(step, " => ")
			c.Run(command, output)
		}
	}
	return c
}

var (
	outcomeNames = []string{
		"", "no result", "applied", "unconfirmed", "dry run", "never ran", "failed", "exit", "timed out", "interrupted",
		"background", "declined", "approved",
	}
	fateNames  = []string{"", "created", "deleted", "reverted"}
	savedNames = []string{"", "uncommitted", "staged", "stashed", "committed", "unpushed", "pushed"}
	progresses = []string{"", "open", "started", "done"}
)

func join(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// labelled returns a value after its label, or "" for a zero value.
func labelled[T comparable](label string, value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(label, value)
}

func flag(name string, isSet bool) string {
	if isSet {
		return name
	}
	return ""
}

// outcome words how a step ended.
func outcome(s *state.State, step int) string {
	f := s.Facts(step)
	if f.Outcome == state.Exited {
		return fmt.Sprint("exit ", f.Exit)
	}
	return join(outcomeNames[f.Outcome], f.Job)
}

// describe words computed facts, one after the other.
func describe(s *state.State, passages []int) string {
	kinds := map[state.Speaker]string{state.Root: "root", state.Directory: "dir", state.Branch: "branch"}
	var lines []string
	for _, i := range passages {
		p, f := s.Passages[i], s.Passages[i].Facts
		lines = append(lines, join(kinds[p.Speaker], p.Tag, p.Text, fateNames[f.Fate], labelled("from ", f.From), labelled("×", f.Edits),
			flag("reported", f.Reported), flag("unlisted", f.Unlisted),
			flag("dated", f.Dated), labelled("last ", outcomeNames[f.Attempt]), savedNames[f.Saved],
			progresses[f.Progress], labelled("in ", f.Dir)))
	}
	return strings.Join(lines, "; ")
}

func expect(t *testing.T, input any, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%q:\n got %q\nwant %q", input, got, want)
	}
}

// A story is steps for [play], and then what is expected of them.
type story []string

func tell(t *testing.T, stories []story, observe func(*state.State) string) {
	t.Helper()
	for _, s := range stories {
		steps, want := s[:len(s)-1], s[len(s)-1]
		expect(t, steps, observe(build(play(begin(), steps...))), want)
	}
}
