package atoms_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/internal/fixture"
)

// stories returns what each atom of kind Story shows.
func stories(o offer) []string {
	var shown []string
	for i := range o.Atoms {
		if o.Atoms[i].Kind == atoms.Story {
			shown = append(shown, o.shown(i))
		}
	}
	return shown
}

func TestEachEarlierRequestIsOfferedWithItsOutcome(t *testing.T) {
	got := offerOf(t, fixture.New().User("hi").Assistant("Hello.").
		User("Upgrade the driver to version 9.").Work(1).Assistant("The upgrade is blocked by a licence change.").
		User("Write to the vendor about it, then."))
	told := stories(got)
	if len(told) != 1 || !strings.Contains(told[0], "Upgrade the driver") || !strings.Contains(told[0], "blocked by a licence change") {
		t.Errorf("the stories are %q; want the one turn that is more than a greeting", told)
	}
	got.has("validates its input").in(layout.TurnBefore).brings("Upgrade the driver", "blocked by a licence change")
}

func TestAnEarlierGoAheadIsToldWithWhatItChose(t *testing.T) {
	for response, want := range map[string]string{"B": "Write it to disk", "yes": "Which one do you want?", "no, neither of them would survive a restart of the whole cluster": "Which one do you want?"} {
		c := fixture.New().User("How should we cache the feed?").Assistant(cacheOptions).User(response).Work(1)
		offerOf(t, movedOn(c)).has("validates its input").brings(want)
	}
}

func TestARequestThatEndsInAQuestionIsToldWithIt(t *testing.T) {
	request := "The install fails, as this log shows.\n\n" + numberedLines("Part %d could not be fetched.", 30) + "\nWhere is the proxy set?"
	told := stories(offerOf(t, fixture.New().User(request).Work(1).Assistant("In the profile.").User("Change it there, then.")))
	if len(told) != 1 || !strings.Contains(told[0], "Where is the proxy set?") {
		t.Errorf("the stories are %q", told)
	}
}

func TestAnOlderTurnIsToldByItsRequestUnlessItHadNoReply(t *testing.T) {
	begun := func() *fixture.Conversation { return fixture.New().User("Upgrade the driver to version 9.").Work(1) }
	replied := begun().Assistant("The upgrade is blocked by a licence change.").User("Write to the vendor about it, then.")
	offerOf(t, movedOn(replied)).has("validates its input").in(layout.History).brings("Upgrade the driver").without("licence change")
	brokenOff := begun().Assistant("Half of the calls are ported so far.").Run("./port", "ok").User("Write to the vendor about it, then.")
	offerOf(t, movedOn(brokenOff)).has("Upgrade the driver").brings("Half of the calls")
}
