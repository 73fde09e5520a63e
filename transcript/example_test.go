package transcript_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

const conversation = `[
{"role":"system","content":"Be brief."},
{"role":"user","content":"<system-reminder>It is Tuesday.</system-reminder>\nRun the tests."},
{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"bash","arguments":"{\"command\":\"go test\"}"}}]},
{"role":"tool","tool_call_id":"1","content":"ok"},
{"role":"assistant","content":"They pass."}
]`

func ExampleRead() {
	t, err := transcript.Read(strings.NewReader(conversation), "example")
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range t.Messages {
		fmt.Printf("%d %s %q\n", m.Seq, m.Kind, m.Text)
		for _, call := range m.Calls {
			fmt.Println("  calls", call.Name, call.Args)
		}
	}
	// Output:
	// 1 system "Be brief."
	// 2 request "Run the tests."
	// 3 assistant ""
	//   calls bash [{command go test}]
	// 4 result "ok"
	// 5 assistant "They pass."
}

func ExampleTranscript_Rewrite() {
	t, err := transcript.Parse([]byte(conversation), "example")
	if err != nil {
		log.Fatal(err)
	}
	n := t.Cut(20, func(m *transcript.Message) int { return 10 + len(m.Text)/4 })
	if err := t.Rewrite(os.Stdout, n, "(a checkpoint of t.Prefix(n))", nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [
	// {"role":"system","content":"Be brief."},
	// {"role":"user","content":"(a checkpoint of t.Prefix(n))"},
	// {"role":"assistant","content":"They pass."}
	// ]
}
