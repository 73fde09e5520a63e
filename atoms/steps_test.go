package atoms_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
	"github.com/structural-compression/continuum/transcript"
)

func TestTheLastStepsOfAnOpenTurnAreSupports(t *testing.T) {
	c := fixture.New().User("Raise the pool's limit.").Assistant("The limit is set in two places.").
		Run("./probe --pool", "the pool holds 8 connections").
		Edit("db/pool.go", "const limit = 8", "const limit = 64")
	got := offerOf(t, c)
	got.has("const limit = 64").is(atoms.Edit).in(layout.LastSteps).pinned(atoms.PinState).brings("db/pool.go")
	got.has("./probe").in(layout.LastSteps).pinned(atoms.PinContext).brings("holds 8 connections")

	offerOf(t, c.Assistant("The limit is 64 now.")).has("./probe").in(layout.CurrentWork).unpinned()
}

func TestAnOutputIsNeverShownWithoutItsCall(t *testing.T) {
	output := "Would remove:\n  the nightly backups of March\n  the nightly backups of April"
	got := offerOf(t, fixture.New().User("See what a clean-up would do.").Run("./prune --plan", output).Work(4))
	got.has("backups of April").is(atoms.Output).in(layout.CurrentWork).brings("./prune --plan", "Would remove:")
}

func TestALongOutputOffersItsEndsAndItsFailures(t *testing.T) {
	output := numberedLines("copied table number %d", 40) + "error: the table of invoices is locked\n" + numberedLines("indexed table number %d", 40)
	got := offerOf(t, fixture.New().User("Copy the tables.").Run("./copy-tables", output).Work(4))
	got.has("copied table number 0")
	got.has("invoices is locked").in(layout.CurrentWork)
	got.has("indexed table number 39")
	got.omits("copied table number 20")
}

func TestARepeatedCallOffersOnlyItsLatestOutput(t *testing.T) {
	got := offerOf(t, fixture.New().User("Watch the queue.").
		Run("./queue-depth", "the queue holds 900 jobs").Run("./queue-depth", "the queue holds 12 jobs").Work(4))
	got.has("holds 12 jobs")
	got.omits("holds 900 jobs")
}

func TestASearchIsOutdatedByALaterEdit(t *testing.T) {
	c := fixture.New().User("Find the old flag.").Call("Grep", "pattern", "legacyMode").Result("app/flags.go:12: legacyMode is read here").Work(4)
	offerOf(t, c).has("is read here").is(atoms.Listing).in(layout.CurrentWork).brings("legacyMode")
	offerOf(t, c.Edit("app/flags.go", "legacyMode", "")).omits("is read here")
}

func TestAnEditOffersWhatItDeclaresOrSays(t *testing.T) {
	code := "package cart\n\nfunc Total(items []Item) Money {\n" + numberedLines("\tsum = sum.Add(items[%d].Price)", 40) + "}\n\nfunc Empty(items []Item) bool {\n}"
	got := offerOf(t, fixture.New().User("Write the cart.").
		Call("Write", "file_path", "cart/cart.go", "content", code).Result("File created successfully at: cart/cart.go").
		Call("Write", "file_path", "docs/cart.md", "content", "# Cart\n\nA cart expires after thirty days of rest.").Result("File created successfully at: docs/cart.md").
		Edit("cart/limits.go", "10", "limit = max(limit, defaultLimit)").Work(4))
	got.has("func Total").is(atoms.Edit).in(layout.Files).brings("cart/cart.go")
	got.has("expires after thirty days").in(layout.CurrentWork).brings("docs/cart.md")
	got.has("max(limit, defaultLimit)").brings("cart/limits.go")
	got.omits("items[20]")
}

func TestARecentReadOffersWhatTheWorkSpeaksOf(t *testing.T) {
	c := fixture.New().User("Why does applyDiscount round down?").
		Call("Read", "file_path", "cart/price.go").Result("func applyDiscount(m Money) Money {\n}\nfunc formatPrice(m Money) string {\n}"+strings.Repeat("\n//", 900)).
		Call("Read", "file_path", "docs/prices.md").Result("Prices are rounded in favour of the buyer.").
		Call("Read", "file_path", "Procfile").Result("web: bin/shop serve --port 8080").Work(4)
	got := offerOf(t, c)
	got.has("func applyDiscount").in(layout.CurrentWork).brings("cart/price.go")
	got.has("in favour of the buyer").brings("docs/prices.md")
	got.has("bin/shop serve").brings("Procfile")
	got.omits("formatPrice")

	got = offerOf(t, movedOn(c))
	got.omits("cart/price.go")
	got.omits("func applyDiscount")
}

func TestACommandOfAnEarlierTurnIsOneThatWorks(t *testing.T) {
	c := fixture.New().User("Build the manual.").Run("./tools/render-manual --pdf", "wrote the manual in 31 pages")
	offerOf(t, movedOn(c).Work(14)).has("render-manual").in(layout.Commands)
}

func TestAMoveToTheRootIsNotQuoted(t *testing.T) {
	c := fixture.New().Add(transcript.Message{Kind: transcript.Request, Text: "Build the manual.", Place: &transcript.Place{Dir: "/srv/shop"}})
	offerOf(t, c.Run("cd /srv/shop && ./render-manual", "done")).has("./render-manual").without("cd /srv/shop")
}

func TestAFailedCommandBringsTheRetryThatWorked(t *testing.T) {
	c := fixture.New().User("Set the project up.").
		Call("Bash", "command", "npm install").Failure("Exit code 1\nnpm error: unable to resolve dependency tree").
		Run("npm install --legacy-peer-deps", "added 212 packages").Work(14)
	offerOf(t, c).has("unable to resolve").brings("--legacy-peer-deps")
}

func TestANewFileKeepsItsOutlineThroughLaterEdits(t *testing.T) {
	const source = "fn helper() {}\npub struct Ledger {}\npub fn open(path: &Path) {}\npub fn close(all: bool) {}\nfn pad() {}\n"
	got := offerOf(t, fixture.New().User("Add a ledger.").
		Call("Write", "file_path", "src/ledger.rs", "content", source).Result("File created successfully at: src/ledger.rs").
		Edit("src/ledger.rs", "pub fn close(all: bool) {}", "").Work(20))
	if outline := got.has("pub fn open").in(layout.Files); outline.Tier != atoms.TierWritten {
		t.Errorf("it is in the tier %v", outline.Tier)
	}
	got.omits("fn close", "fn helper")
}

func TestTheEditsOfTheTurnBeforeAreOfferedToAFreshRequest(t *testing.T) {
	c := fixture.New().User("Reword the warning.").Edit("ui/warn.go", "old words", `notify("The disk is nearly full")`).
		Assistant("It is reworded.").User("How can I try that?")
	offerOf(t, c).has("nearly full").in(layout.Files)
	offerOf(t, c.Work(8)).omits("nearly full")
}

func TestAShortProcedureIsKeptWhole(t *testing.T) {
	c := fixture.New().User("Cut a release.").Run("./bump minor", "0.5.0").Run("./sign dist", "signed").Run("./announce", "sent")
	offerOf(t, movedOn(c).Work(20)).has("./sign dist").in(layout.Commands).brings("./bump minor", "./announce")
}

func TestALineOfALongOldOutputIsSpareUnlessItTellsHowItWent(t *testing.T) {
	output := numberedLines("copied the tile number %d", 20) + "error: tile 20 is missing"
	got := offerOf(t, fixture.New().User("Copy the tiles.").Run("./copy-tiles", output).Work(20))
	got.spares("tile number 0")
	got.has("tile 20 is missing").in(layout.CurrentWork)
}

func TestTheLastEditIsOfferedWhole(t *testing.T) {
	c := fixture.New().User("Add the rates.").Edit("rates.go", "// none", numberedLines("rate[%d] = lookUp(region)", 30))
	offerOf(t, c).has("rate[29]").in(layout.LastSteps).brings("rate[0]", "rate[15]")
	offerOf(t, c.Edit("main.go", "a", "b")).omits("rate[29]")
}
