package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestABlockIsNeverShownWithoutWhatIntroducesIt(t *testing.T) {
	got := offerOf(t, movedOn(movedOn(fixture.New().User("Tell me how far the release has got.").Assistant(
		"The release is nearly ready, and the archive has been built for all the three platforms that we support.\n\n"+
			"Not done:\n- Sign the Windows installer\n- Upload the symbols to the crash server\n\n"+
			"| Platform | Size |\n|---|---|\n| Linux | 14 MB |\n| Plan 9 | 11 MB |"))))
	got.has("Upload the symbols").in(layout.History).brings("Not done:").without("Plan 9")
	got.has("Plan 9").brings("Platform | Size")
	got.omits("Not done:")
}

func TestOnlyTheEndsOfAHugeTextAreCandidates(t *testing.T) {
	got := offerOf(t, fixture.New().User("List the shelves.").Assistant(numberedLines("Shelf %d holds the ledgers of one whole year.\n", 1500)))
	got.has("Shelf 0 ")
	got.has("Shelf 1499 ")
	got.omits("Shelf 750 ")
}

func TestALeadInBringsTheCommandThatItAnnounces(t *testing.T) {
	got := offerOf(t, movedOn(fixture.New().User("When the work is complete, hand it in with exactly this command:\n\n```\nsubmit --final\n```\n\nIt ends the session.")))
	got.has("It ends the session").brings("hand it in", "submit --final")
}
