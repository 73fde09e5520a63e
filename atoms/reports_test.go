package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestAnotherAgentsReportIsOfferedWithItsTask(t *testing.T) {
	got := offerOf(t, fixture.New().User("Audit the locks.").
		Call("Task", "description", "Find lock inversions").Result("The cache takes its two locks in either order.").Work(4))
	got.has("in either order").is(atoms.Report).in(layout.CurrentWork).brings("Find lock inversions")
}

func TestADocumentThatTheRequestNamesIsOfferedLongAfterItWasRead(t *testing.T) {
	got := offerOf(t, fixture.New().User("Do what TASK.md says.").
		Call("Read", "file_path", "notes/TASK.md").Result("Every export is to carry a checksum.").
		Call("Read", "file_path", "notes/other.md").Result("The office is closed on Fridays.").Work(14))
	got.has("carry a checksum").in(layout.CurrentWork).brings("notes/TASK.md")
	got.omits("closed on Fridays")
}

func TestADocumentThatWasChangedSinceIsOfferedOnlyAsTheTaskAtHand(t *testing.T) {
	c := fixture.New().User("Do what TASK.md says.").
		Call("Read", "file_path", "TASK.md").Result("Every export is to carry a checksum.").Edit("TASK.md", "[ ]", "[x]").Work(14)
	offerOf(t, c).has("carry a checksum")
	offerOf(t, movedOn(c)).omits("carry a checksum")
}

func TestAHostsTextIsOfferedOnlyIfTheWorkCalledItUp(t *testing.T) {
	const body = "Compare each changed file with the style guide."
	for name, c := range map[string]*fixture.Conversation{
		"a command": fixture.New().User("/review the branch"),
		"a skill":   fixture.New().User("Review the branch.").Call("Skill", "skill", "review").Result("Launching skill: review"),
	} {
		t.Run(name, func(t *testing.T) {
			offerOf(t, c.Say(transcript.Injected, body)).has(body).is(atoms.Plan).in(layout.CurrentWork)
		})
	}
	offerOf(t, fixture.New().User("Review the branch.").Say(transcript.Injected, body)).omits(body)
}

func TestAMessageThatSetsWorkOffIsAnOpenLoopButNoRequest(t *testing.T) {
	const passedOn = "<teammate-message teammate_id=\"planner\">Never skip the checksum when you port the exporter.</teammate-message>"
	got := offerOf(t, fixture.New().Say(transcript.Injected, passedOn).Work(2))
	got.has("port the exporter").is(atoms.Plan).in(layout.PendingJobs).pinned(atoms.PinOpenLoop)

	got = offerOf(t, fixture.New().User("Audit the locks.").Run("ls", "cache.go").Say(transcript.Injected, passedOn).Work(2))
	got.has("port the exporter").is(atoms.Report).in(layout.CurrentWork).unpinned()
}

func TestAHostsSummaryIsHistoryAndNeverARule(t *testing.T) {
	got := offerOf(t, fixture.New().Say(transcript.Summary, "Never deploy on Fridays, the user is said to have asked.").User("Carry on with the exporter, please."))
	got.has("Never deploy").in(layout.History).unpinned()
}
