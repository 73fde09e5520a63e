package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
)

func TestAListIsKeptWholeIfItIsShortOrInTheWorkAtHand(t *testing.T) {
	listing := func(items int) *fixture.Conversation {
		list := numberedLines("- The message of command %d differs from the old one.", items)
		return fixture.New().User("Mend the messages.").Assistant("These are left:\n" + list).Work(3)
	}
	offerOf(t, listing(20)).has("command 2 ").brings("command 1 ", "command 19 ")
	offerOf(t, movedOn(movedOn(listing(20)))).has("command 2 ").without("command 1 ")
	offerOf(t, movedOn(movedOn(listing(5)))).has("command 2 ").brings("command 1 ")
}

func TestAPieceOfCodeInTheWorkAtHandIsKeptWhole(t *testing.T) {
	code := "```\n" + numberedLines("(cd service%d && cargo fmt && cargo test --workspace) && \\", 12) + "./conformance/run.sh\n```"
	offerOf(t, fixture.New().User("Check it all.").Assistant("This checks it:\n\n"+code).Work(3)).has("cd service1 ").brings("./conformance/run.sh")
}
