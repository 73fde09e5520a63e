package atoms_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

// withTodos appends a list of to-dos, given as titles and states in turn.
func withTodos(c *fixture.Conversation, todos ...string) *fixture.Conversation {
	var args []string
	for i := 0; i < len(todos); i += 2 {
		args = append(args, fmt.Sprintf("todos.%d.content", i/2), todos[i], fmt.Sprintf("todos.%d.status", i/2), todos[i+1])
	}
	return c.Call("TodoWrite", args...).Result("Todos have been modified successfully.")
}

func TestATodoStandsWhereItsStateBelongs(t *testing.T) {
	c := withTodos(fixture.New().User("Ship the release."), "Bump the version", "completed", "Write the notes", "in_progress", "Tag the commit", "pending")
	got := offerOf(t, c)
	got.has("Bump the version").is(atoms.Todo).in(layout.Workspace)
	got.has("Write the notes").in(layout.NextStep).pinned(atoms.PinOpenLoop)
	got.has("Tag the commit").in(layout.PendingJobs).pinned(atoms.PinOpenLoop)

	got = offerOf(t, movedOn(c))
	got.omits("Bump the version")
	got.has("Write the notes").in(layout.PendingJobs).pinned(atoms.PinOpenLoop)
}

func TestTheDetailsOfATodoNeedItsTitle(t *testing.T) {
	got := offerOf(t, fixture.New().User("Ship the release.").
		Call("TaskCreate", "subject", "Sign the build", "description", "The key is on the hardware token, and the runner needs it plugged in.").Result("Task #1 created"))
	got.has("hardware token").in(layout.PendingJobs).unpinned().brings("Sign the build")
}

func TestOnlyAPlanThatStandsIsASupport(t *testing.T) {
	c := fixture.New().User("Plan the new scheduler.").
		Call("ExitPlanMode", "plan", "Use a timing wheel for every kind of job.").Result("The user doesn't want to proceed with this tool use.")
	offerOf(t, c).has("timing wheel").is(atoms.Plan).unpinned()

	got := offerOf(t, c.Call("ExitPlanMode", "plan", "Keep the heap, and shard it by tenant.").Result("User has approved your plan."))
	got.has("shard it by tenant").in(layout.CurrentWork).pinned(atoms.PinContext)
	got.omits("timing wheel")
}

func TestPlanModeIsASupportUntilItIsLeft(t *testing.T) {
	c := fixture.New().User("Plan the new scheduler.").
		Call("EnterPlanMode").Result("Entered plan mode.\nExplore the code base at your leisure.\nDO NOT write or edit any files yet.").Work(4)
	inPendingJobs := func(o offer) int {
		return slices.IndexFunc(o.Atoms, func(a atoms.Atom) bool { return a.Section == layout.PendingJobs && a.Pin != atoms.Unpinned })
	}
	got := offerOf(t, c)
	if at := inPendingJobs(got); at < 0 || !strings.Contains(got.shown(at), "DO NOT write") || strings.Contains(got.shown(at), "leisure") {
		t.Errorf("plan mode is not a support with its orders alone:\n%v", got)
	}
	if got = offerOf(t, c.Call("ExitPlanMode", "plan", "Keep the heap.").Result("User has approved your plan.")); inPendingJobs(got) >= 0 {
		t.Errorf("plan mode outlasts its end:\n%v", got)
	}
}

func TestACommandInTheBackgroundIsAnOpenLoop(t *testing.T) {
	c := fixture.New().User("Start the soak test.").
		Call("Bash", "command", "./soak --hours 2", "run_in_background", "true").Result("Command running in background with ID: b71").Work(4)
	offerOf(t, c).has("./soak").in(layout.PendingJobs).pinned(atoms.PinOpenLoop)

	c.Say(transcript.Injected, "<task-notification><task-id>b71</task-id><status>completed</status><summary>It ended with exit code 0</summary></task-notification>")
	offerOf(t, c).has("./soak").in(layout.CurrentWork).unpinned()
}
