package layout_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func twoTurns() *state.State {
	c := fixture.New().Say(transcript.Summary, "a host's summary").
		User("the first request").Assistant("the oldest reply").
		User("the second request").Run("./old-call", "an old output").Assistant("the reply before").
		User("the latest request").
		Call("TodoWrite", "todos.0.content", "a finished to-do", "todos.0.status", "completed", "todos.1.content", "an open to-do", "todos.1.status", "pending").Result("ok").
		Run("./new-call", "a new output").
		Call("AskUserQuestion", "question", "Which?").Result("User responses:\n1. a typed answer").
		Assistant("the latest words")
	return state.Build(c.Messages, state.Options{})
}

func passageWith(t *testing.T, s *state.State, part string) int {
	t.Helper()
	for i, p := range slices.Backward(s.Passages) {
		if strings.Contains(p.Text, part) {
			return i
		}
	}
	t.Fatalf("no passage has %q", part)
	return state.None
}

func TestEachSectionAdmitsOnlyWhatItsTitleIsTrueOf(t *testing.T) {
	s := twoTurns()
	sections := []layout.Section{layout.NextStep, layout.LastSteps, layout.Rules, layout.Workspace, layout.CurrentWork, layout.TurnBefore, layout.History}
	for part, want := range map[string][]layout.Section{
		"a host's summary":   {layout.Workspace, layout.History},
		"the first request":  {layout.Rules, layout.History},
		"the oldest reply":   {layout.Workspace, layout.History},
		"an old output":      {layout.Workspace, layout.TurnBefore},
		"the reply before":   {layout.NextStep, layout.Workspace, layout.TurnBefore},
		"the latest request": {layout.NextStep, layout.Rules, layout.CurrentWork},
		"a finished to-do":   {layout.LastSteps, layout.Workspace, layout.CurrentWork},
		"an open to-do":      {layout.NextStep, layout.LastSteps, layout.Workspace, layout.CurrentWork},
		"./new-call":         {layout.LastSteps, layout.Workspace, layout.CurrentWork},
		"a new output":       {layout.LastSteps, layout.Workspace, layout.CurrentWork},
		"a typed answer":     {layout.LastSteps, layout.Rules, layout.Workspace, layout.CurrentWork},
		"the latest words":   {layout.NextStep, layout.LastSteps, layout.Workspace, layout.CurrentWork},
	} {
		passage := passageWith(t, s, part)
		got := slices.DeleteFunc(slices.Clone(sections), func(section layout.Section) bool { return !section.Admits(s, passage) })
		if !slices.Equal(got, want) {
			t.Errorf("%q is admitted to sections %v, want %v", part, got, want)
		}
	}
}

func TestWithoutARequestACallMayBeTheNextStepButNotItsOutput(t *testing.T) {
	s := state.Build(fixture.New().Run("./call", "an output").Messages, state.Options{})
	if !layout.NextStep.Admits(s, passageWith(t, s, "./call")) || layout.NextStep.Admits(s, passageWith(t, s, "an output")) {
		t.Error("Next Step refuses the call, or admits its output")
	}
}

func TestALateOutputIsPlacedByItsCall(t *testing.T) {
	c := fixture.New().User("the first request").Call("Bash", "command", "./slow").Assistant("It is under way.").User("the latest request").
		Add(transcript.Message{Kind: transcript.Result, CallID: "call1", Text: "a late output"})
	s := state.Build(c.Messages, state.Options{})
	if seq := layout.Time(s, passageWith(t, s, "a late output")); seq != 2 || layout.Timeline(s, seq) != layout.TurnBefore {
		t.Errorf("it is placed at message %d, in section %d", seq, layout.Timeline(s, seq))
	}
}
