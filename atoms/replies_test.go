package atoms_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestTheLatestWordsReachBackToSomethingOfSubstance(t *testing.T) {
	got := offerOf(t, fixture.New().User("Find the leak in the worker pool.").
		Assistant("The metrics endpoint has nothing to do with it, as its numbers stay level.").Run("ls pool", "pool.go").
		Assistant("The leak is in the ticker: every worker starts one and none of them stops it, so 40 goroutines pile up each minute under load.").Run("ls cmd", "main.go").
		Assistant("Let me look."))
	got.has("The leak is in the ticker").in(layout.NextStep).pinned(atoms.PinContext)
	got.has("metrics endpoint").in(layout.CurrentWork).unpinned()
}

func TestWordsFromLongAgoAreNotTheNextStep(t *testing.T) {
	c := fixture.New().User("Find the leak in the worker pool.").Assistant("The ticker is the first suspect, since nothing stops it.")
	for i := range 20 {
		c.Run(fmt.Sprint("ls pool", i), "pool.go")
	}
	offerOf(t, c).has("first suspect").in(layout.CurrentWork).pinned(atoms.PinContext)
}

func TestThereIsANextStepWithoutARequest(t *testing.T) {
	for want, c := range map[string]*fixture.Conversation{
		"index is half built": fixture.New().Assistant("The index is half built, and the rest follows tonight."),
		"make index":          fixture.New().Run("make index", "building"),
		"was being migrated":  fixture.New().Say(transcript.Summary, "The orders table was being migrated to the new cluster."),
		"/review":             fixture.New().Say(transcript.Injected, "<command-name>/review</command-name>").Run("git diff", "no change"),
	} {
		offerOf(t, c).has(want).in(layout.NextStep).pinned(atoms.PinNextStep)
	}
}

const cacheOptions = "There are two ways to cache the feed.\n\nA) Hold it in memory for a minute.\n\nB) Write it to disk behind a lock.\n\nWhich one do you want?"

func TestAShortResponseBringsWhatItRespondsTo(t *testing.T) {
	proposal := func(response string) offer {
		return offerOf(t, fixture.New().User("How should we cache the feed?").Assistant(cacheOptions).User(response))
	}
	proposal("B").has("Write it to disk").in(layout.NextStep).pinned(atoms.PinOpenLoop)
	proposal("yes").has("Which one do you want?").in(layout.NextStep).pinned(atoms.PinState)

	other := "Leave the feed for another day. " + strings.Repeat("The login page is slow on phones, and that matters more. ", 3)
	proposal(other).has("Write it to disk").in(layout.TurnBefore).unpinned()
}

func TestAClaimOfSuccessIsLeftOutOnceACheckHasFailed(t *testing.T) {
	c := fixture.New().User("Mend the parser.").Assistant("All tests pass with the new grammar in place.").Work(6)
	offerOf(t, c).has("All tests pass").in(layout.CurrentWork)
	offerOf(t, failedRun(c, "go test ./...", "--- FAIL: TestGrammar (0.00s)\nFAIL")).omits("All tests pass")
}

func TestNarrationAndOldGuessesAreLeftOut(t *testing.T) {
	c := fixture.New().User("Mend the parser.")
	for _, remark := range []string{
		"Let me read the lexer.",
		"Maybe the trouble lies with the tab stops in the lexer.",
		"Let me change the lexer, because it drops the last token of a file.",
	} {
		c.Assistant(remark).Run("ls parse", "lexer.go")
	}
	got := offerOf(t, c.Work(6))
	got.omits("Let me read the lexer", "Maybe the trouble")
	got.has("drops the last token").is(atoms.Prose).in(layout.CurrentWork)
}

func TestARecentChangeOfCourseIsPartOfTheState(t *testing.T) {
	c := fixture.New().User("Follow the plan for the importer.").Work(1).
		Assistant("One way would be to poll the journal every second from a task of its own, and to compare the offsets each time.\n\n" +
			"But there is a simpler way: **the importer does not need to subscribe at all.**").Work(6)
	got := offerOf(t, c)
	got.has("does not need to subscribe").in(layout.Workspace).pinned(atoms.PinAction)
	got.omits("poll the journal")
	offerOf(t, c.Work(20)).has("does not need to subscribe").in(layout.CurrentWork)
}

func TestFarBackOnlyFindingsAreOfferedOfTheProseInMidTurn(t *testing.T) {
	c := fixture.New().User("Why is the import slow?").
		Assistant("The postcode table has forty thousand rows in all.").Run("./count", "ok").
		Assistant("It is slow because the index is rebuilt for each row.").Run("./time", "ok").Assistant("The index was to blame.")
	offerOf(t, movedOn(c)).has("forty thousand rows")
	got := offerOf(t, c.User("Go through the parts.").Work(700))
	got.has("rebuilt for each row")
	got.omits("forty thousand rows")
}

func TestAQuestionInMidTurnStandsWithItsAnswer(t *testing.T) {
	c := fixture.New().User("Get the branch merged.").Work(2).
		Add(transcript.Message{Kind: transcript.Request, Text: "is the staging database still locked?", MidTurn: true}).Work(1).
		Assistant("The staging database is no longer locked.\n\nThe branch gets its commit in a moment.").Work(20).
		Assistant("The review found a race in the uploader, which has to be mended before anything is merged. I will start with a test that shows it.").Work(1)
	got := offerOf(t, c)
	got.has("no longer locked").in(layout.NextStep).pinned(atoms.PinState)
	got.omits("in a moment")
}

func TestALongReplyThatAsksNothingIsNotParted(t *testing.T) {
	reply := numberedLines("The cache of region %d is filled by a job of its own.\n", 60)
	got := offerOf(t, fixture.New().User("How are the caches filled?").Assistant(reply).User("plan how to join them"))
	got.has("region 0 ").in(layout.TurnBefore)
	got.has("region 59 ").in(layout.TurnBefore).pinned(atoms.PinContext)
	asked := offerOf(t, fixture.New().User("How are the caches filled?").Assistant(reply+"Shall I join them?").User("yes"))
	asked.has("Shall I join").in(layout.NextStep)
}

func TestOnlyTheQuestionOfAProposalStaysOnceTheWorkIsFarOn(t *testing.T) {
	c := fixture.New().User("Can it ship both?").Assistant("It can, with a small change.\n\nWe could link the tool out of the bundle.\n\nShall I add that?").User("yes")
	offerOf(t, c.Work(2)).has("link the tool").in(layout.NextStep)
	got := offerOf(t, c.Work(30))
	got.has("link the tool").in(layout.TurnBefore)
	got.has("Shall I add").in(layout.NextStep)
}
