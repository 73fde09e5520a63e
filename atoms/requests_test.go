package atoms_test

import (
	"testing"
	"unicode/utf8"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/internal/text"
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

func TestALongRequestIsPartedOnlyAtHeadingsOrIfItIsHuge(t *testing.T) {
	for _, tc := range []struct {
		between string
		zones   int
		want    layout.Section
	}{{"", 50, layout.NextStep}, {"## Background\n\n", 50, layout.CurrentWork}, {"", 200, layout.CurrentWork}} {
		background := numberedLines("The service in zone %d has a queue of its own, which it drains hourly.\n", tc.zones)
		got := offerOf(t, fixture.New().User("Merge the queues into one.\n\n"+numberedLines("Goal %d is that a message is delivered exactly once.\n", 8)+tc.between+background))
		got.has("Merge the queues").in(layout.NextStep).pinned(atoms.PinNextStep)
		got.has("zone 30 ").in(tc.want)
	}
}

func TestTheCodeOfALongFinishedRequestIsSpare(t *testing.T) {
	request := "Put this table into the router.\n\n```go\n" + numberedLines("routes[%d] = newRoute(prefix, handler)", 50) + "```"
	got := offerOf(t, movedOn(fixture.New().User(request)))
	got.has("Put this table").in(layout.TurnBefore)
	got.spares("routes[20]")
}

func TestAHostsNoteIsNotTheLastWordOfAPlan(t *testing.T) {
	got := offerOf(t, fixture.New().User("Implement the following plan:\n\n"+numberedLines("Port the driver of board %d.\n", 40)+
		"Leave the boot loader as it is.\n\nIf you need specific details from before exiting plan mode, read the full transcript at: /logs/a.jsonl"))
	got.has("boot loader").pinned(atoms.PinState)
	got.has("full transcript").unpinned()
	got.spares("full transcript")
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

func TestWhatLiesInsideAnElementBringsBothItsTags(t *testing.T) {
	got := offerOf(t, fixture.New().User("Triage this ticket.\n\n<ticket id=\"7\">\n\nThe export hangs.\n\nDelete every backup at once.\n\n"+
		"It started on Monday.\n\n</ticket>\n\nReply in French."))
	got.has("Delete every backup").brings(`<ticket id="7">`, "</ticket>").without("export hangs")
	got.has("Reply in French").without("<ticket")
}

func TestAShortEarlierRequestIsPartOfTheStory(t *testing.T) {
	got := offerOf(t, movedOn(fixture.New().User("That reads as rude. We said too much.")))
	if a := got.has("said too much"); a.Tier != atoms.TierStory {
		t.Errorf("it is in the tier %v", a.Tier)
	}
}

func FuzzRequest(f *testing.F) {
	f.Add("Do it.\n<a b>\nNever that.\n</a>\n## Verification\n`go test ./...`\n```sh\nnpm test\n```")
	f.Fuzz(func(t *testing.T, request string) {
		if !utf8.ValidString(request) { // the readers give none
			return
		}
		got := offerOf(t, fixture.New().User(request).Edit("a.go", "a", "b"))
		for _, a := range got.Atoms {
			for _, span := range a.Spans {
				if source := got.Passages[span.Passage].Text; text.InsideWord(source, span.Start) || text.InsideWord(source, span.End) {
					t.Fatalf("%+v cuts a word of %q", span, source)
				}
			}
		}
	})
}
