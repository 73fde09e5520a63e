package state_test

import (
	"fmt"

	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/transcript"
)

func ExampleBuild() {
	run := func(id, command string) transcript.Message {
		call := transcript.NewCall(id, "Bash", fmt.Sprintf(`{"command": %q}`, command))
		return transcript.Message{Kind: transcript.Assistant, Calls: []transcript.Call{call}}
	}
	messages := []transcript.Message{
		{Kind: transcript.Request, Text: "Drop the old pump."},
		run("a", "go test ./..."),
		{Kind: transcript.Result, CallID: "a", Text: "Exit code 1\n--- FAIL: TestOldPump", Failed: true},
		run("b", "rm old_pump.go # keep main.go"),
		{Kind: transcript.Result, CallID: "b"},
	}
	for i := range messages {
		messages[i].Seq = i + 1
	}

	s := state.Build(messages, state.Options{})
	for _, check := range s.Checks {
		facts := s.Facts(check.Step)
		fmt.Println("check: exit", facts.Exit, "with", facts.Edits, "edit since")
	}
	for _, file := range s.Files {
		fmt.Println(s.Passages[file].Text, "deleted:", s.Passages[file].Facts.Fate == state.Deleted)
	}
	// Output:
	// check: exit 1 with 1 edit since
	// old_pump.go deleted: true
}
