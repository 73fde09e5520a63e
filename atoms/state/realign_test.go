package state_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

func callsOf(commands ...string) transcript.Message {
	m := transcript.Message{Kind: transcript.Assistant}
	for _, command := range commands {
		m.Calls = append(m.Calls, transcript.Call{ID: command, Name: "Bash", Args: []transcript.Arg{{Key: "command", Value: command}}})
	}
	return m
}

func resultOf(id, text string) transcript.Message {
	return transcript.Message{Kind: transcript.Result, CallID: id, Text: text}
}

func TestResultsThatCameAfterFurtherCalls(t *testing.T) {
	for want, last := range map[string]transcript.Message{
		"1 2 3": resultOf("lost", "3"),
		"1 3 2": resultOf("b", "3"), // the ids are right, and only the order differs
	} {
		s := build(begin().Add(callsOf("a", "b")).Add(resultOf("a", "1")).Add(callsOf("c")).Add(resultOf("c", "2")).Add(last))
		var outputs []string
		for _, step := range s.Steps {
			outputs = append(outputs, s.Passages[step.Result].Text)
		}
		expect(t, last.CallID, strings.Join(outputs, " "), want)
	}
}

func TestACommitWithoutItsCallWithdrawsWhatWasSaidOfFiles(t *testing.T) {
	staged := func() *talk { return play(begin(), "edit a.go", "git add a.go") }
	committed := staged().Add(resultOf("lost", "[main 1a2b3c4] Mend the pump\n 1 file changed, 1 insertion(+)"))
	before, after := build(staged()), build(committed)
	if was, is := before.Passages[before.Files[0]].Facts.Saved, after.Passages[after.Files[0]].Facts.Saved; was == 0 || is != 0 {
		t.Errorf("saved is %v before the commit, and %v after it", was, is)
	}
}
