package atoms_test

import (
	"fmt"
	"log"
	"regexp"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

var deprecation = regexp.MustCompile(`(?m)^.*\bis deprecated\b.*$`)

// deprecations finds the lines in which a tool warned of a deprecation.
func deprecations(s *state.State) []atoms.Atom {
	var found []atoms.Atom
	for passage, p := range s.Passages {
		if p.Speaker != state.Output {
			continue
		}
		for _, at := range deprecation.FindAllStringIndex(p.Text, -1) {
			line := state.Span{Passage: passage}
			line.Start, line.End = at[0], at[1]
			found = append(found, atoms.Atom{Section: layout.Workspace, Spans: []state.Span{line}, Pin: atoms.PinOpenLoop})
		}
	}
	return found
}

// A new kind of item is one function. Collect adds what it needs: here, the command.
func ExampleExtractor() {
	s := state.Build([]transcript.Message{
		{Seq: 1, Kind: transcript.Request, Text: "Install the packages."},
		{Seq: 2, Kind: transcript.Assistant, Calls: []transcript.Call{{ID: "a", Name: "Bash", Args: []transcript.Arg{{Key: "command", Value: "./install"}}}}},
		{Seq: 3, Kind: transcript.Result, CallID: "a", Text: "fetching 41 packages\nleftpad 1.3 is deprecated\ndone"},
		{Seq: 4, Kind: transcript.Assistant, Text: "They are installed."},
	}, state.Options{})
	set, err := atoms.Collect(s, atoms.Options{First: []atoms.Extractor{deprecations}})
	if err != nil {
		log.Fatal(err)
	}
	for i, a := range set.Atoms {
		if a.Kind == atoms.Custom {
			fmt.Println("item:", s.Text(a.Spans[0]))
			for _, required := range set.Requires[i] {
				fmt.Println("shown with:", s.Text(set.Atoms[required].Spans[0]))
			}
		}
	}
	// Output:
	// item: leftpad 1.3 is deprecated
	// shown with: ./install
}
