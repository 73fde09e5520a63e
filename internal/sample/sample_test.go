package sample_test

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/internal/secrets"
	"github.com/structural-compression/continuum/transcript"
)

func TestConversationsAreWellFormed(t *testing.T) {
	names, _ := fs.Glob(sample.FS(), "*")
	if len(names) != 4 {
		t.Fatalf("the bundle holds %v", names)
	}
	for _, name := range names {
		data, _ := fs.ReadFile(sample.FS(), name)
		conversation, err := transcript.Parse(data, name)
		if err != nil || len(conversation.Warnings) > 0 {
			t.Fatalf("%s: %+v, %v", name, conversation, err)
		}
		open := map[string]bool{}
		for _, m := range conversation.Messages {
			if m.Kind == transcript.Result && !open[m.CallID] {
				t.Errorf("%s: message %d answers no call", name, m.Seq)
			}
			delete(open, m.CallID)
			for _, call := range m.Calls {
				open[call.ID] = true
			}
			if len(secrets.Find(m.Text)) > 0 {
				t.Errorf("%s: message %d holds text shaped like a credential", name, m.Seq)
			}
		}
		if len(open) > 0 {
			t.Errorf("%s: calls without a result: %v", name, open)
		}
	}
}

func ExampleSession() {
	conversation, _ := transcript.Parse(sample.Session(), "session.json")
	fmt.Println(len(conversation.Messages), "messages")
	// Output: 145 messages
}
