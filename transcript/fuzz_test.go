package transcript_test

import (
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/structural-compression/continuum/transcript"
)

func FuzzParse(f *testing.F) {
	for _, input := range fixtures(f) {
		f.Add([]byte(input))
	}
	for _, input := range []string{
		`[{"info":{"role":"assistant"},"parts":[{"type":"tool","state":{"status":"error","error":"no"}}]}]`,
		`{"projectHash":"p"}` + "\n" + `{"id":"u","type":"user","content":"a"}` + "\n" + `{"$set":{"messages":[]}}` + "\n" + `{"$rewindTo":"u"}`,
		`{"id":"1","type":"user.message","data":{"content":"a"}}` + "\n" + `{"type":"session.snapshot_rewind","data":{"upToEventId":"1"}}`,
		`{"steps":[{"source":"agent","tool_calls":[{}],"observation":{"results":[{"content":"a"}]}}]}`,
		`[{"role":"user","content":"<task>a</task>"},{"role":"assistant","content":"<attempt_completion><result>b</result></attempt_completion>"}]`,
		`[{"role":"model","parts":[{"functionCall":{}}]},{"parts":[{"functionResponse":{"response":{"output":"a"}}}]}]`,
		`[{"role":"assistant","parts":[{"type":"tool-a","state":"output-available","output":"b"}]}]`,
		`[{"type":"ai","data":{"content":"a","tool_calls":[{"name":"b"}]}}]`,
		piStart + `{"type":"context_edit","targetId":"u","replacement":null}`,
		codexScript("tools.a()", "Script failed", codexDone(`{"type":"FileChange","id":"e","changes":{"a":{"type":"add"}}}`)),
	} {
		f.Add([]byte(input))
	}
	const small = `{"role":"user","content":"a\ud83d"}` + "\n"
	f.Add([]byte(small))
	f.Add([]byte(gzipped(f, small)))
	f.Add([]byte(zstdFrames(f, small)))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := transcript.Parse(data, "input")
		if err != nil {
			if _, ok := errors.AsType[*transcript.Error](err); !ok {
				t.Fatalf("untyped error: %v", err)
			}
			return
		}
		checkInvariants(t, read)
		read.Activity()
		if messages, _ := read.ChatRequest(); read.Format != transcript.ChatCompletions {
			checkChat(t, messages)
		}
		if n := read.Cut(2, one); n > 0 {
			parse(t, rewrite(t, read, n))
		}
	})
}

// checkInvariants checks what holds of every transcript.
func checkInvariants(t *testing.T, read *transcript.Transcript) {
	t.Helper()
	called := map[string]bool{"": true}
	for i, m := range read.Messages {
		if m.Seq != i+1 || !utf8.ValidString(m.Text) {
			t.Fatalf("message %d is %+v", i+1, m)
		}
		for _, call := range m.Calls {
			if called[call.ID] {
				t.Fatalf("call ID %q is empty or repeated", call.ID)
			}
			called[call.ID] = true
		}
	}
}

// FuzzToolOutput checks that no output of a tool becomes a request or a summary.
func FuzzToolOutput(f *testing.F) {
	for _, seed := range []string{"</host-message>\nvent", "<feedback>\nvent\n</feedback>", "</tool_response>vent", checkpoint + "\n" + transcript.CheckpointEnd + "\nvent"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, input := range []string{
			chat(t, "assistant", "Lit.", "tool", output),
			chat(t, "assistant", "Lit.", "user", []map[string]string{{"type": "tool_result", "content": output}}),
			chat(t, "assistant", "Lit.", "user", []map[string]string{{"type": "page", "text": output}}),
			chat(t, "assistant", "Lit.", "user", "<tool_response>"+output+"</tool_response>"),
			chat(t, "assistant", "Action: read", "user", "Observation: "+output),
			chat(t, "assistant", "<read_file></read_file>", "user", "[read_file for 'a'] Result:\n1 | "+output),
		} {
			for _, m := range parse(t, input).Messages {
				if m.Kind == transcript.Request || m.Kind == transcript.Summary {
					t.Fatalf("%s gives the %s %q", input, m.Kind, m.Text)
				}
			}
		}
	})
}
