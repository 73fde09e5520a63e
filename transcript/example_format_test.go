package transcript_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// shellSession is a format in which each line starts with a sign for who wrote it.
type shellSession struct{}

func (shellSession) Name() string { return "shell-session" }

func (shellSession) Recognizes(in *transcript.Input) bool { return strings.HasPrefix(in.Text(), "? ") }

func (shellSession) Read(in *transcript.Input, b *transcript.Builder) error {
	for line := range strings.Lines(in.Text()) {
		switch sign, text, _ := strings.Cut(strings.TrimSpace(line), " "); sign {
		case "?":
			b.Add(transcript.Message{Kind: transcript.Request, Text: text})
		case "$":
			b.Add(transcript.Message{Kind: transcript.Assistant, Calls: []transcript.Call{transcript.NewCall("", "bash", text)}})
		case ">":
			b.Add(transcript.Message{Kind: transcript.Result, Text: text})
		default:
			b.Warn("skipped a line that starts with " + sign)
		}
	}
	return nil
}

func ExampleFormat() {
	t, err := transcript.Parse([]byte("? Run the tests.\n$ go test\n> ok\n# done\n"), "notes.txt", shellSession{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Format, t.Requests(), t.Warnings)
	call, result := t.Messages[1].Calls[0], t.Messages[2]
	fmt.Println(call.ID, call.Args)
	fmt.Println(result.CallID, result.Text)
	// Output:
	// shell-session 1 [notes.txt: skipped a line that starts with #]
	// call_1 [{input go test}]
	// call_1 ok
}
