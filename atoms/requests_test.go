package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestTheLatestRequestIsTheNextStep(t *testing.T) {
	got := offerOf(t, fixture.New().
		User("Rename the billing module to invoicing.").Assistant("It is renamed in all nine files.").
		User("Add a retry to the webhook sender."))
	got.has("Add a retry").is(atoms.Request).in(layout.NextStep).pinned(atoms.PinNextStep)
	got.has("Rename the billing").in(layout.TurnBefore).unpinned().brings("renamed in all nine files")
}

func TestWordsTypedInMidTurnAddToTheRequest(t *testing.T) {
	got := offerOf(t, fixture.New().User("Port the importer to the streaming parser.").Work(1).
		Add(transcript.Message{Kind: transcript.Request, MidTurn: true, Text: "The exporter has the same problem, by the way."}))
	got.has("Port the importer").in(layout.NextStep).pinned(atoms.PinState)
	got.has("The exporter").in(layout.NextStep).pinned(atoms.PinState)
}

func TestAnUnansweredRequestStaysOpenBehindANewOne(t *testing.T) {
	got := offerOf(t, fixture.New().User("Port the importer to the streaming parser.").Work(1).
		User("Find out why the nightly export takes an hour."))
	got.has("Port the importer").in(layout.CurrentWork).pinned(atoms.PinOpenLoop)
	got.has("nightly export").in(layout.NextStep)
}

func TestAPictureAloneIsARequest(t *testing.T) {
	got := offerOf(t, fixture.New().Add(transcript.Message{Kind: transcript.Request, Images: []transcript.Image{{Key: "mock-up"}}}))
	got.has("").is(atoms.Request).in(layout.NextStep).pinned(atoms.PinNextStep)
}

func TestOnlyTheStartOfALongRequestStandsInNextStep(t *testing.T) {
	background := numberedLines("The service in zone %d has a queue of its own, which it drains hourly.\n", 50)
	for _, between := range []string{"", "## Background\n\n"} {
		got := offerOf(t, fixture.New().User("Merge the queues into one.\n\n"+numberedLines("Goal %d is that a message is delivered exactly once.\n", 8)+between+background))
		got.has("Merge the queues").in(layout.NextStep).pinned(atoms.PinNextStep)
		got.has("zone 30 ").in(layout.CurrentWork)
	}
}

func TestTheCodeOfALongFinishedRequestIsLeftOut(t *testing.T) {
	request := "Put this table into the router.\n\n```go\n" + numberedLines("routes[%d] = newRoute(prefix, handler)", 50) + "```"
	got := offerOf(t, movedOn(fixture.New().User(request)))
	got.has("Put this table").in(layout.TurnBefore)
	got.omits("routes[20]")
}

func TestEachAnswerStaysWithItsQuestion(t *testing.T) {
	got := offerOf(t, fixture.New().User("Set up the database.").
		Call("AskUserQuestion", "questions.0.question", "Which engine?", "questions.1.question", "Which region?").
		Result(`User has answered your questions: "Which engine?"="Postgres", "Which region?"="Dublin". You can now continue with the user's answers in mind.`))
	got.has("Postgres").is(atoms.Answer).pinned(atoms.PinOpenLoop).brings("Which engine?").without("Dublin")
	got.has("Dublin").pinned(atoms.PinOpenLoop).brings("Which region?")

	got = offerOf(t, fixture.New().User("Set up the database.").
		Call("AskUserQuestion", "questions.0.question", "Which engine do you want?").Result("User responses:\n1. Postgres, version 17"))
	got.has("Postgres").is(atoms.Answer).brings("Which engine do you want?")
}

func TestTheReasonForDecliningACallIsKeptWithTheCall(t *testing.T) {
	c := fixture.New().User("Tidy up the build folder.").
		Run("rm -r build/cache", "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nthe cache takes a day to fill")
	c.Messages[2].Failed = true
	offerOf(t, movedOn(c)).has("takes a day to fill").is(atoms.Answer).pinned(atoms.PinOpenLoop).brings("rm -r build/cache")
}
