package state_test

import (
	"fmt"
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

// progress words how the work at hand stands.
func progress(s *state.State) string {
	f := s.Passages[s.Turns[s.Live].Request].Facts
	return join(fmt.Sprint("turn ", s.Live), labelled("replied ", f.RepliedIn), flag("waiting", f.Waiting), flag("under way", f.UnderWay),
		labelled("calls ", f.Calls), labelled("edits ", f.Edits))
}

func TestHowTheWorkAtHandStands(t *testing.T) {
	midTurn := transcript.Message{Kind: transcript.Request, Text: "Use brass.", MidTurn: true}
	commentary := transcript.Message{Kind: transcript.Assistant, Text: "It leaks.", Interim: true}
	const command = "<command-name>/review</command-name>"
	for _, test := range []struct {
		name string
		c    *talk
		want string
	}{
		{"nothing yet", begin(), "turn 0 waiting"},
		{"a reply", begin().Assistant("It is mended. Let me know if it leaks."), "turn 0 replied 2"},
		{"an announcement", begin().Assistant("It leaks. Let me look."), "turn 0 under way"},
		{"commentary", begin().Add(commentary), "turn 0 under way"},
		{"words before a call", play(begin().Assistant("It leaks."), "edit a.go", "ls"), "turn 0 under way calls 2 edits 1"},
		{"words in mid-turn", play(play(begin(), "ls").Add(midTurn), "ls"), "turn 0 under way calls 2"},
		{"a new request", begin().Assistant("Done.").User("Now the valve."), "turn 1 waiting"},
		{"a command for the model", begin().Assistant("Done.").Say(transcript.Injected, command).Assistant("Fine."), "turn 1 replied 4"},
		{"a command for the host", begin().Assistant("Done.").Say(transcript.Injected, command).
			Say(transcript.Injected, "<local-command-stdout>x</local-command-stdout>"), "turn 0 replied 2"},
	} {
		expect(t, test.name, progress(build(test.c)), test.want)
	}
}

func TestTurnsAndTotals(t *testing.T) {
	c := play(begin().Say(transcript.Summary, "Before."), "edit a.go").Assistant("Done.").User(" Pay the plumber now. ").
		Call("pay").Result("ok").Call("TodoWrite", "todos.0.content", "thank them").Result("ok")
	s := build(c)
	if got, want := s.Totals(), (state.Counts{Requests: 2, OpenTodos: 1, Files: 1, Actions: 1}); got != want {
		t.Errorf("totals are %+v, want %+v", got, want)
	}
	expect(t, "turns", fmt.Sprint(s.TurnAt(0), s.TurnAt(5), s.TurnAt(6), s.IsLive(5), s.IsLive(7)), "-1 0 1 false true")
	expect(t, "a clip", s.Text(s.Clip(s.Whole(s.Turns[1].Request), 10)), "Pay the")
}
