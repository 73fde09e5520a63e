package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
)

func TestFeaturesSayWhatTheirNamesSay(t *testing.T) {
	got := offerOf(t, fixture.New().User("Look at the mailer for me.").Assistant("Gardens grow quietly overnight in spring.").
		User("Why does the invoice bounce?").Assistant(
		"- It bounces because the relay is strict.\n- We chose a queue rather than a loop.\n- Signing remains for tomorrow.\n"+
			"- The header is fixed and merged.\n- Attachments are not affected.\n- Perhaps the clock drifts.\n- Shall we page someone?\n"+
			"- This is **urgent** work.\n- The limit is 512 bytes.\n- See retryPolicy for that.\n- That invoice was large."))
	plain := got.has("Gardens grow")
	for feature, part := range map[string]string{
		"why": "because", "choice": "We chose", "open": "remains", "done": "merged", "negation": "not affected", "doubt": "Perhaps",
		"question": "Shall we", "bold": "urgent", "number": "512", "names": "retryPolicy", "asked": "That invoice", "item": "relay", "live": "relay",
	} {
		if with, without := got.has(part).feature(feature), plain.feature(feature); with <= 0 || without != 0 {
			t.Errorf("%s is %v for %q, and %v for a plain old sentence", feature, with, part, without)
		}
	}
	if plain.feature("age") <= got.has("relay").feature("age") || plain.feature("firstTurn") != 1 {
		t.Error("the first turn's reply is not described as older")
	}
	if got.has("That invoice").Topicality() <= plain.Topicality() {
		t.Error("words of the latest request do not make an atom topical")
	}
}
