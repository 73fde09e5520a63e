package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestWhatIsUnfinishedIsCounted(t *testing.T) {
	c := fixture.New().User("Fix the rounding.").Edit("money/round.go", "floor", "half").
		Run("git commit -am 'Round half up'", "[main 1a2b3c4] Round half up\n 1 file changed")
	want := func(when string, wanted state.Unfinished) {
		t.Helper()
		if got := state.Build(c.Messages, state.Options{}).Unfinished(); got != wanted {
			t.Errorf("%s: got %+v, want %+v", when, got, wanted)
		}
	}
	want("after a commit", state.Unfinished{Request: true, Unpushed: 1})

	c.Run("go test ./money", "--- FAIL: TestRound (0.00s)\nFAIL").
		Edit("money/round.go", "half", "even").Edit("money/round.go", "even", "halfEven").Edit("README.md", "up", "to even").
		Run("cat money/round.go", "halfEven")
	want("after more edits", state.Unfinished{Request: true, Failures: 1, Untried: 1, Uncommitted: 2, Unpushed: 1})

	c.Run("./try-it", "fine")
	want("after a script that may have tried them", state.Unfinished{Request: true, Failures: 1, Uncommitted: 2, Unpushed: 1})

	c.Run("go test ./money", "ok  \tmoney\t0.01s").Assistant("It rounds to even now.")
	want("after the reply", state.Unfinished{Answered: true, Uncommitted: 2, Unpushed: 1})
}

func TestNobodyWaitsForTheUserWhileTheHostMayGoOn(t *testing.T) {
	const job = "make watch => Command running in background with ID: b7"
	for name, tc := range map[string]struct {
		c     *talk
		waits bool
	}{
		"a hook":                {begin().Assistant("Mended.").Say(transcript.Injected, "Stop hook feedback:\nRun the tests."), false},
		"a hook in a tag":       {begin().Assistant("Mended.").Say(transcript.Injected, "<hook_prompt>Go on.</hook_prompt>"), false},
		"a job":                 {play(begin(), job).Assistant("Mended."), false},
		"an earlier turn's job": {play(begin(), job).Assistant("It runs.").User("Thanks.").Assistant("Glad to help."), true},
		"a reminder":            {begin().Assistant("Mended.").Say(transcript.Injected, "<system-reminder>It is May.</system-reminder>"), true},
	} {
		if u := build(tc.c).Unfinished(); u.Answered != tc.waits || u.Request {
			t.Errorf("%s: %+v", name, u)
		}
	}
}
