package atoms_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
)

const searchPlan = "Implement this plan for the search service.\n\n" +
	"It replaces the nightly batch, which the shop has outgrown.\n\n%s" +
	"## Step 1: Create the index schema\n\nThe schema has one row for each product.\n\nIts columns are copied from the catalogue.\n\n" +
	"## Step 2: Write the query parser\n\nThe parser accepts quoted phrases.\n\n### Errors\n\nA stray quote counts as a letter.\n\n" +
	"## Step 3: Add the ranking function\n\nRanking goes by sales and by age.\n\n" +
	"## Docs in docs/search.md\n\nDescribe the syntax with examples.\n\nMention the limit on phrases too.\n\n" +
	"## Verification\n\nRun the relevance suite against staging.\n\n%[1]s"

func TestAPlanIsCutByWhatIsLeftToDo(t *testing.T) {
	// The padding keeps the steps away from the ends of the request, which are pinned anyway.
	c := fixture.New().User(fmt.Sprintf(searchPlan, numberedLines("Shop %d has its own catalogue and its own prices.\n", 20)))
	withTodos(c, "Create the index schema", "completed", "Write the query parser", "in_progress", "Add the ranking function", "pending")
	got := offerOf(t, c.Edit("docs/search.md", "a", "b").Edit("search/parse.go", "a", "b"))

	atHand := got.has("accepts quoted phrases").pinned(atoms.PinIfRoom)
	if ahead := got.has("by sales and by age").pinned(atoms.PinIfRoom); ahead.Pin >= atHand.Pin {
		t.Errorf("the step ahead has pin %d, and the one at hand %d", ahead.Pin, atHand.Pin)
	}
	got.has("A stray quote").pinned(atHand.Pin).brings("Step 2")
	got.has("relevance suite").pinned(atoms.PinIfRoom).brings("Verification")
	got.has("one row for each product").unpinned().brings("Step 1")
	got.spares("copied from the catalogue", "limit on phrases")
}

func TestANumberedStepIsJudgedByItsOwnToDo(t *testing.T) {
	padding := numberedLines("Shop %d has its own catalogue and its own prices.\n", 30)
	c := fixture.New().User("Implement this plan.\n\n" + padding + "\n## Phased parser work\n\n" +
		"### Phase 1: Create the index schema\n\nThe schema has one row for each product.\n\nIts columns are copied from the catalogue.\n\n" +
		"### Phase 2: Write the query parser\n\nThe parser accepts quoted phrases.\n\n## Background\n\n" + padding)
	withTodos(c, "Phase 1: Create the index schema", "completed", "Phase 2: Write the query parser", "in_progress")
	got := offerOf(t, c.Edit("search/parse.go", "a", "b"))

	got.spares("copied from the catalogue")
	if open, done := got.has("accepts quoted phrases"), got.has("one row for each"); open.Section != layout.OpenPlan || done.Section != layout.CurrentWork {
		t.Errorf("the open step is in section %d, and the finished one in %d", open.Section, done.Section)
	}
}

func TestAPlanThatTheRequestPointsToIsCutLikewise(t *testing.T) {
	var listing strings.Builder
	for i, line := range strings.Split(fmt.Sprintf(searchPlan, numberedLines("Shop %d has its own catalogue and its own prices.\n", 80)), "\n") {
		fmt.Fprintf(&listing, "%6d→%s\n", i+1, line)
	}
	c := fixture.New().User("Carry out plans/search.md.").Call("Read", "file_path", "plans/search.md").Result(listing.String())
	withTodos(c, "Create the index schema", "completed", "Write the query parser", "in_progress")
	got := offerOf(t, c.Work(20))

	got.has("accepts quoted phrases").pinned(atoms.PinAction).brings("## Step 2", "plans/search.md").without("→")
	got.spares("copied from the catalogue")
}

func TestHowToVerifyOutlastsItsRequest(t *testing.T) {
	plan := "# Port the importer\n\n## Design\n\n" + numberedLines("The table number %d moves to the new schema, with all its rows.", 40) +
		"\n## Verification\n\n```\n./import --provider mock\n```\n\n## Notes\n\nThe old schema has no owner column."
	got := offerOf(t, movedOn(fixture.New().User(plan)))
	if got.has("--provider mock").brings("Verification").Tier != atoms.TierCommands || got.has("no owner column").Tier != atoms.TierOpen {
		t.Error("the verification is not set apart from the rest")
	}
}
