package atoms_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
)

var (
	manyTestsRun = numberedLines("=== RUN   TestCase%d", 20)
	oneTestFails = manyTestsRun + "--- FAIL: TestRounding (0.00s)\n    money_test.go:31: got 0.30, want 0.31\n" + manyTestsRun + "FAIL"
)

func TestAFailureIsASupportWithItsCause(t *testing.T) {
	got := offerOf(t, failedRun(fixture.New().User("Mend the rounding."), "go test ./money", oneTestFails).Work(4))
	got.has("go test ./money").is(atoms.Run).in(layout.Workspace).pinned(atoms.PinOpenLoop).
		brings("--- FAIL: TestRounding", "want 0.31").without("TestCase7")
}

func TestALaterPassOfTheSameCheckReplacesAFailure(t *testing.T) {
	c := failedRun(fixture.New().User("Mend the rounding."), "go test ./money", oneTestFails)
	got := offerOf(t, c.Run("go test ./money", "ok  \tshop/money\t0.01s").Work(4))
	got.has("go test ./money").in(layout.Workspace).brings("ok  \tshop/money")
	got.omits("TestRounding")
}

func TestAFailureIsShownWithALaterRunOfItsTool(t *testing.T) {
	c := failedRun(fixture.New().User("Mend the rounding."), "go test ./money", oneTestFails)
	got := offerOf(t, c.Run("go test ./tax", "ok  \tshop/tax\t0.01s").Work(4))
	got.has("go test ./money").in(layout.Workspace).pinned(atoms.PinOpenLoop).brings("go test ./tax")
}

func TestAPassOfABroaderRunEndsAFailure(t *testing.T) {
	c := failedRun(fixture.New().User("Mend the rounding."), "go test ./money", oneTestFails)
	got := offerOf(t, c.Run("go test ./...", "ok  \tshop/money\t0.01s").Work(4))
	got.has("go test ./...").in(layout.Workspace)
	got.omits("go test ./money", "TestRounding")
}

func TestAFailureFromLongAgoIsPartOfTheStory(t *testing.T) {
	c := failedRun(fixture.New().User("Mend the rounding."), "go test ./money", oneTestFails)
	offerOf(t, movedOn(movedOn(c))).has("go test ./money").in(layout.History).brings("TestRounding")
}

func TestAPassIsToldByItsLargestTally(t *testing.T) {
	output := numberedLines("   Compiling part%d v0.1.0", 10) +
		"test result: ok. 212 passed; 0 failed; 0 ignored\n   Doc-tests shop\ntest result: ok. 0 passed; 0 failed; 0 ignored"
	got := offerOf(t, fixture.New().User("Run the tests.").Run("cargo test", "Process exited with code 0\nOutput:\n"+output).Work(4))
	got.has("cargo test").in(layout.Workspace).pinned(atoms.PinContext).brings("212 passed").without("Compiling", "ok. 0 passed")
}

func TestEarlierPassesAndHabitsAreCommandsThatWork(t *testing.T) {
	c := fixture.New().User("Prepare the release.")
	for range 2 {
		c.Run("./scripts/seed-db --small", "seeded")
		failedRun(c, "./scripts/sync-assets", "no route to the bucket")
	}
	for _, command := range []string{"npm run lint", "cargo test", "pytest tests", "go test ./..."} {
		c.Run(command, "4 passed")
	}
	got := offerOf(t, c.Work(4))
	got.has("go test").in(layout.Workspace)
	got.has("npm run lint").in(layout.Commands).unpinned()
	got.has("seed-db").in(layout.Commands)
	got.has("sync-assets").in(layout.CurrentWork).brings("no route to the bucket")
}

func TestThePassesOfOnePackageDoNotStandForAWholeRun(t *testing.T) {
	output := strings.Repeat("running 4 tests\ntest result: ok. 4 passed; 0 failed; 0 ignored\n", 5)
	run := offerOf(t, fixture.New().User("Run the tests.").Run("cargo test", "Process exited with code 0\nOutput:\n"+output).Work(14)).has("cargo test")
	if len(run.Needs) > 0 {
		t.Errorf("the run brings %d lines of its output", len(run.Needs))
	}
}
