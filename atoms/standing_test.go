package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
)

func TestWhatTheUserLaysDownIsASupportWhateverItsAge(t *testing.T) {
	for statement, isRule := range map[string]bool{
		"Never push to the release branch.":       true,
		"From now on the logs are kept in UTC.":   true,
		"Please use tabs, not spaces.":            true,
		"Leave the vendor folder alone.":          true,
		"No force pushes.":                        true,
		"不要修改数据库的结构。":                             true,
		"I don't know where the logs are.":        false,
		"No tests found in that folder.":          false,
		"Should we always squash the commits?":    false,
		"The exporter is slow on large accounts.": false,
	} {
		got := offerOf(t, movedOn(fixture.New().User(statement).Work(2)))
		if isRule {
			got.has(statement).in(layout.Rules).pinned(atoms.PinRule)
		} else {
			got.has(statement).in(layout.TurnBefore).unpinned()
		}
	}
}

func TestARuleBringsItsListAndWhatLiftedIt(t *testing.T) {
	c := fixture.New().User("Never edit these folders:\n- vendor\n- generated").Work(1).Assistant("It is done.")
	offerOf(t, movedOn(c.User("Editing the vendor folders is fine after all."))).has("Never edit").brings("generated", "fine after all")

	c = fixture.New().User("Always squash the commits.").Assistant("Understood.").User("Scratch that.")
	offerOf(t, movedOn(c)).has("Always squash").brings("Scratch that")
}

func TestARuleInTheMiddleOfAHugePasteIsFound(t *testing.T) {
	paste := numberedLines("12:00:01 worker[%d] heartbeat=ok", 700)
	got := offerOf(t, movedOn(fixture.New().User("Here is the log.\n"+paste+"Never restart the workers by hand.\n"+paste)))
	got.has("Never restart").in(layout.Rules).pinned(atoms.PinIfRoom)
}
