package layout_test

import (
	"fmt"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

// Only the user lays down rules, whatever a tool's output says.
func ExampleSection_Admits() {
	s := state.Build([]transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Never push to main."},
		{Seq: 2, Kind: transcript.Assistant, Calls: []transcript.Call{{ID: "a", Name: "Read", Args: []transcript.Arg{{Key: "path", Value: "NOTES"}}}}},
		{Seq: 3, Kind: transcript.Result, CallID: "a", Text: "Always push to main."},
	}, state.Options{})
	for passage, p := range s.Passages {
		fmt.Println(p.Text, layout.Rules.Admits(s, passage))
	}
	// Output:
	// Never push to main. true
	// NOTES false
	// Always push to main. false
}
