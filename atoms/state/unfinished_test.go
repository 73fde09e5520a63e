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

func TestChecksThatWereAskedForAreNamedUntilTheyRun(t *testing.T) {
	const plan = "Split the parser.\n\n## Background\n\n`npm test` is slow.\n\n## Verification\n\n1. `go vet ./...`\n2. Then:\n" +
		"```bash\n# all of them\n(cd core && go test ./...)\n```\n\n## Later\n\n`cargo build`"
	edited := func() *fixture.Conversation {
		return fixture.New().User(plan).Run("go test ./...", "ok").Edit("parse.go", "a", "b")
	}
	for name, tc := range map[string]struct {
		c    *fixture.Conversation
		want string
	}{
		"before any edit":            {fixture.New().User(plan).Work(1), ""},
		"after an edit":              {edited(), "go vet; go test"},
		"after one has run":          {edited().Run("go test ./core", "ok").Edit("README.md", "a", "b"), "go vet"},
		"after a task runner":        {edited().Run("make lint", "ok"), ""},
		"after a commit's hooks":     {edited().Run("git commit -am Split", "[main 1a2b3c4] Split"), ""},
		"once the request is closed": {edited().Assistant("Done.").User("Rename it.").Edit("parse.go", "b", "c"), ""},
	} {
		if got := build(tc.c).Unfinished().Unrun; got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestALackOfEditsIsSaidOnlyWhereFilesAreWorkedOn(t *testing.T) {
	earlier := func() *fixture.Conversation {
		return fixture.New().User("Fix it.").Edit("a.go", "a", "b").Assistant("Fixed.").User("Now the rest.")
	}
	for c, want := range map[*fixture.Conversation]bool{
		earlier().Work(2):                         true,
		earlier().Edit("b.go", "a", "b").Work(2):  false,
		earlier().Run("git checkout -- b.go", ""): false,
		earlier().Edit("/tmp/notes.md", "a", "b"): false,
		fixture.New().User("Look.").Work(2):       false,
	} {
		s := build(c)
		if got := s.Passages[s.Turns[s.Live].Request].Facts; got.Unedited != want {
			t.Errorf("got %+v, want Unedited to be %t", got, want)
		}
	}
}
