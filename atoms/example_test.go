package atoms_test

import (
	"fmt"
	"log"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

func ExampleCollect() {
	s := state.Build([]transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Never push to main."},
		{Seq: 2, Kind: transcript.Assistant, Text: "Understood."},
		{Seq: 3, Kind: transcript.Request, Text: "Add a retry to the webhook sender."},
	}, state.Options{})
	set, err := atoms.Collect(s, atoms.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for i, a := range set.Atoms {
		switch a.Pin {
		case atoms.PinRule:
			fmt.Println("rule, from message", set.Seq(i), "-", s.Text(a.Spans[0]))
		case atoms.PinNextStep:
			fmt.Println("next step, from message", set.Seq(i), "-", s.Text(a.Spans[0]))
		}
	}
	// Output:
	// rule, from message 1 - Never push to main.
	// next step, from message 3 - Add a retry to the webhook sender.
}

func ExampleParseWeights() {
	_, err := atoms.ParseWeights([]byte(`{"loads": {"base": -3, "colour": 1}}`))
	fmt.Println(err)
	// Output: loads: "colour" is not a coefficient
}
