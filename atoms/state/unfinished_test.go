package state_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/fixture"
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
