package atoms_test

import (
	"testing"

	"github.com/structural-compression/continuum/internal/fixture"
)

func TestFeaturesSayWhatTheirNamesSay(t *testing.T) {
	got := offerOf(t, fixture.New().User("Look at the mailer for me.").Assistant("Gardens grow quietly overnight in spring.").
		User("Why does the invoice bounce?").Assistant(
		"- It bounces because the relay is strict.\n- Shall we page someone?\n- The limit is 512 bytes.\n"+
			"- See `retry` for that.\n- The log lies in var/mail tonight.\n- That invoice was large."))
	plain := got.has("Gardens grow")
	for feature, part := range map[string]string{
		"question": "Shall we", "number": "512", "backtick": "retry", "slash": "var/mail", "depth": "That invoice", "item": "relay", "live": "relay",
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
