package transcript_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

func one(*transcript.Message) int { return 1 }

func rewrite(t testing.TB, read *transcript.Transcript, n int, images ...transcript.Image) string {
	t.Helper()
	var out strings.Builder
	if err := read.Rewrite(&out, n, checkpoint, images); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// checkChat fails unless the API would accept the order of messages: each call
// is answered before anything else is said, and each answer has a call.
func checkChat(t testing.TB, messages []json.RawMessage) {
	t.Helper()
	var open []string
	for _, raw := range messages {
		var m struct {
			Role  string
			ID    string `json:"tool_call_id"`
			Calls []struct {
				ID       string
				Function struct{ Arguments string }
			} `json:"tool_calls"`
		}
		if err := json.Unmarshal(raw, &m); err != nil {
			t.Fatal(err)
		}
		if i := slices.Index(open, m.ID); m.Role == "tool" && i >= 0 {
			open = slices.Delete(open, i, i+1)
		} else if m.Role == "tool" || len(open) > 0 {
			t.Fatalf("%.200s comes while the open calls are %q", raw, open)
		}
		for _, call := range m.Calls {
			open = append(open, call.ID)
			if arguments := call.Function.Arguments; !json.Valid([]byte(arguments)) || arguments[0] != '{' || len(call.ID) > 40 {
				t.Fatalf("call %q has the arguments %q", call.ID, arguments)
			}
		}
	}
	if len(open) > 0 {
		t.Fatalf("calls %q have no answer", open)
	}
}

// checkRewrite fails unless the output reads back as the prompt, the checkpoint
// and a tail with the same requests and calls.
func checkRewrite(t testing.TB, read *transcript.Transcript, n int) {
	t.Helper()
	out := rewrite(t, read, n)
	again, tail := parse(t, out), &transcript.Transcript{Messages: read.Messages[n:]}
	first := slices.IndexFunc(again.Messages, func(m transcript.Message) bool { return m.Text == checkpoint })
	if first < 0 || again.Requests() != tail.Requests() || again.ToolCalls() != tail.ToolCalls() {
		t.Fatalf("cut at %d reads back as\n%.3000s", n, outline(again.Messages))
	}
	if !slices.Contains([]string{transcript.ChatCompletions, transcript.Anthropic, transcript.Responses}, read.Format) {
		var body struct{ Messages []json.RawMessage }
		if err := json.Unmarshal([]byte(out), &body); err != nil {
			t.Fatal(err)
		}
		checkChat(t, body.Messages)
	}
}

func TestEveryCutOfEveryFormatReadsBack(t *testing.T) {
	for name, input := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			read := parse(t, input)
			if read.Cut(0, one) == 0 || read.Cut(len(read.Messages), one) != 0 {
				t.Fatal("no tail must leave a span, and a whole tail none")
			}
			for retain := range read.Messages {
				if n := read.Cut(retain, one); n > 0 {
					checkRewrite(t, read, n)
				}
			}
		})
	}
}

func TestRewriteKeepsTheShapeAndTheBytes(t *testing.T) {
	const (
		system = `{"role": "system", "content": "S"}`
		old    = `{"role":"user","content":"old"}`
		tail   = `{"content":"n\u0065w <b>",  "role":"assistant","extra":1.0}`
		middle = `{"role":"user","content":"<!-- continuum checkpoint v1 -->\n## Next Step"}`
	)
	before, after := system+","+old+","+tail, "[\n"+system+",\n"+middle+",\n"+tail+"\n]"
	for input, want := range map[string]string{
		"// note\n[" + before + "]":                 after + "\n",
		`{"a":1,"messages":[` + before + `],"z":2}`: `{"a":1,"messages":` + after + `,"z":2}` + "\n",
		system + "\n" + old + "\n" + tail:           system + "\n" + middle + "\n" + tail + "\n",
	} {
		if got := rewrite(t, parse(t, input), 2); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestRetainedImagesAreRealBlocks(t *testing.T) {
	inputs := fixtures(t)
	for name, block := range map[string]string{
		"anthropic.json": `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"QUJD"}}`,
		"chat.json":      `{"type":"image_url","image_url":{"url":"data:image/png;base64,QUJD"}}`,
		"pi.jsonl":       `{"type":"image_url","image_url":{"url":"data:image/png;base64,QUJD"}}`,
	} {
		read := parse(t, inputs[name])
		pictured := slices.IndexFunc(read.Messages, func(m transcript.Message) bool { return len(m.Images) > 0 })
		if out := rewrite(t, read, len(read.Messages), read.Messages[pictured].Images...); !strings.Contains(out, `Step"},`+block) {
			t.Errorf("%s gives\n%s", name, out)
		}
	}
}

func TestRewriteRefusesABadCut(t *testing.T) {
	read := parse(t, fixtures(t)["anthropic.json"])
	for _, n := range []int{-1, 1, 3, 4, 5, 99} {
		if err := read.Rewrite(new(strings.Builder), n, checkpoint, nil); err == nil {
			t.Errorf("cut after %d", n)
		}
	}
}

// Calls are parallel, answered late and out of order, or never.
func TestNoCutOrphansACallOrAResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		read := &transcript.Transcript{}
		add := func(m transcript.Message) {
			m.Seq, m.Text = len(read.Messages)+1, "text"
			read.Messages = append(read.Messages, m)
		}
		add(transcript.Message{Kind: transcript.Request})
		var open []string
		calledAt := map[string]int{}
		call := func() {
			m := transcript.Message{Kind: transcript.Assistant}
			for range 1 + random.IntN(3) {
				id := fmt.Sprint(len(calledAt))
				m.Calls, open, calledAt[id] = append(m.Calls, transcript.Call{ID: id}), append(open, id), len(read.Messages)
			}
			add(m)
		}
		for range 20 {
			switch choice := random.IntN(6); {
			case choice < 4 && len(open) > 0:
				i := random.IntN(len(open))
				add(transcript.Message{Kind: transcript.Result, CallID: open[i]})
				open = slices.Delete(open, i, i+1)
			case choice == 4:
				add(transcript.Message{Kind: transcript.Request})
			default:
				call()
			}
		}
		call()
		n := read.Cut(random.IntN(15), one)
		if n == len(read.Messages) {
			t.Fatalf("the running call was cut away:\n%s", outline(read.Messages))
		}
		for _, m := range read.Messages[n:] {
			if m.Kind == transcript.Result && calledAt[m.CallID] < n {
				t.Fatalf("the cut at %d orphans result %d:\n%s", n, m.Seq, outline(read.Messages))
			}
		}
		checkRewrite(t, read, n)
	}
}

func TestCutKeepsTheLongestTailThatFits(t *testing.T) {
	read := parse(t, fixtures(t)["chat.json"])
	for retain, want := range []int{7, 7, 7, 6, 5, 5, 5, 2, 0} {
		if got := read.Cut(retain, one); got != want {
			t.Errorf("retaining %d cuts at %d, want %d", retain, got, want)
		}
	}
}

func TestChatRequestRepeatsChatInputExactly(t *testing.T) {
	input := fixtures(t)["chat.json"]
	messages, tools := parse(t, input).Prefix(5).ChatRequest()
	lines := strings.Split(input, "\n")
	if len(messages) != 5 || len(tools) == 0 || !strings.Contains(lines[0], string(tools)) {
		t.Fatalf("%d messages, tools %s", len(messages), tools)
	}
	for i, m := range messages {
		if string(m)+"," != lines[i+1] {
			t.Errorf("message %d is %s", i+1, m)
		}
	}
}

func TestChatRequestConvertsTheCurrentContext(t *testing.T) {
	messages, tools := parse(t, fixtures(t)["harness-v0.jsonl"]).ChatRequest()
	const want = `1 system "Be brief."
2 summary "<compacted-summary>\nSecond summary.\n</compacted-summary>"
3 request "Go on."
4 assistant "Going."
5 assistant "More."
6 assistant "Done."
`
	if got := outline(parse(t, toJSON(t, messages)).Messages); got != want {
		t.Errorf("messages\n%s", got)
	}
	if !strings.HasPrefix(string(tools), `[{"type":"function","function":{"name":"read","description":"Read a file.","parameters":{`) {
		t.Errorf("tools %s", tools)
	}
}
