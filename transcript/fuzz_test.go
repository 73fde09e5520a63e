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
		read.Activity()
		if messages, _ := read.ChatRequest(); read.Format != transcript.ChatCompletions {
			checkChat(t, messages)
		}
		if n := read.Cut(2, one); n > 0 {
			parse(t, rewrite(t, read, n))
		}
	})
}
