package atoms_test

import (
	"fmt"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestThePlaceAndTheLastCommitAreSupports(t *testing.T) {
	c := fixture.New().Add(transcript.Message{Kind: transcript.Request, Text: "Commit both changes.", Place: &transcript.Place{Dir: "/srv/shop", Branch: "cart-limits"}})
	c.Run("git commit -m first", "[cart-limits 1a2b3c4] Cap the cart\n 1 file changed")
	c.Run("git commit -m second", "[cart-limits 5d6e7f8] Warn near the cap\n 1 file changed")
	got := offerOf(t, c.Work(4))
	got.has("/srv/shop").is(atoms.Fact).in(layout.Workspace).pinned(atoms.PinState)
	got.has("cart-limits").in(layout.Workspace).pinned(atoms.PinState)
	got.has("5d6e7f8").in(layout.Workspace).pinned(atoms.PinOpenLoop)
	got.has("1a2b3c4").in(layout.CurrentWork).unpinned()
	got.omits("git commit")
}

func TestAChangedFileIsPartOfTheStateUntilItIsCommittedAndLeft(t *testing.T) {
	c := fixture.New().User("Cap the cart.").Edit("cart/cap.go", "1", "2").
		Run("git add -A && git commit -m cap", "[main 1a2b3c4] Cap the cart\n 1 file changed")
	got := offerOf(t, movedOn(c).Edit("daemon/start.go", "1", "2").Edit("/tmp/probe.go", "1", "2").Assistant("It starts faster now."))
	got.has("daemon/start.go").is(atoms.File).in(layout.Workspace).pinned(atoms.PinContext)
	got.has("cart/cap.go").is(atoms.File).in(layout.Files).unpinned()
	got.has("/tmp/probe.go").unpinned()
}

func TestOfManyChangedFilesTheLatestAreSupports(t *testing.T) {
	c := fixture.New().User("Rename the package everywhere.")
	for i := range 60 {
		c.Edit(fmt.Sprintf("app/page%d.go", i), "old", "new")
	}
	got := offerOf(t, c.Assistant("It is renamed."))
	got.has("app/page59.go").pinned(atoms.PinContext)
	got.has("app/page0.go").in(layout.Workspace).unpinned()
}
