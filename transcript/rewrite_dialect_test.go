package transcript_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

// Each case is a turn, with a picture from a tool where the format has such a block,
// and a last request. Its output is the checkpoint CP with that picture, and the request.
var dialects = []struct{ format, turn, last, want string }{
	{
		transcript.Gemini,
		`{"role":"user","parts":[{"text":"Look."},{"inlineData":{"mimeType":"image/png","data":"QUJD"}}]},
		{"role":"model","parts":[{"functionCall":{"name":"f","args":{}},"thoughtSignature":"s"}]},
		{"role":"user","parts":[{"functionResponse":{"name":"f","response":{"output":"ok"}}}]},{"role":"model","parts":[{"text":"Seen."}]}`,
		`{"parts":[{"text":"Go on."}]}`,
		`{"parts":[{"text":CP},{"inlineData":{"mimeType":"image/png","data":"QUJD"}},{"text":"Go on."}]}`,
	},
	{
		transcript.Bedrock,
		`{"role":"user","content":[{"text":"Look."}]},{"role":"assistant","content":[{"toolUse":{"toolUseId":"a","name":"f","input":{}}}]},
		{"role":"user","content":[{"toolResult":{"toolUseId":"a","content":[{"image":{"format":"png","source":{"bytes":"QUJD"}}}]}}]},
		{"role":"assistant","content":[{"text":"Seen."}]}`,
		`{"role":"user","content":[{"text":"Go on."}]}`,
		`{"role":"user","content":[{"text":CP},{"image":{"format":"png","source":{"bytes":"QUJD"}}},{"text":"Go on."}]}`,
	},
	{
		transcript.Vercel,
		`{"role":"user","content":"Look."},{"role":"assistant","content":[{"type":"tool-call","toolCallId":"a","toolName":"f","input":{}}]},
		{"role":"tool","content":[{"type":"tool-result","toolCallId":"a","toolName":"f",
		"output":{"type":"content","value":[{"type":"image-data","data":"QUJD","mediaType":"image/png"}]}}]},{"role":"assistant","content":"Seen."}`,
		`{"role":"user","content":"Go on."}`,
		`{"role":"user","content":[{"type":"text","text":CP},{"type":"image","image":"data:image/png;base64,QUJD"}]},LAST`,
	},
	{
		transcript.VercelUI,
		`{"id":"1","role":"user","parts":[{"type":"text","text":"Look."}]},{"id":"2","role":"assistant","parts":[{"type":"dynamic-tool","toolName":"f",
		"toolCallId":"a","state":"output-available","input":{},"output":{"content":[{"type":"image","data":"QUJD","mimeType":"image/png"}]}},
		{"type":"step-start"},{"type":"text","text":"Seen."}]}`,
		`{"id":"3","role":"user","parts":[{"type":"text","text":"Go on."}]}`,
		`{"id":"checkpoint-ID","role":"user","parts":[{"type":"text","text":CP},{"type":"file","mediaType":"image/png","url":"data:image/png;base64,QUJD"}]},LAST`,
	},
	{
		transcript.OpenAIAgents,
		`{"role":"user","content":"Look."},{"type":"function_call","callId":"a","name":"f","arguments":"{}"},
		{"type":"function_call_result","callId":"a","name":"f","output":{"type":"image","image":{"data":"QUJD","mediaType":"image/png"}}},
		{"role":"assistant","status":"completed","content":[{"type":"output_text","text":"Seen."}]}`,
		`{"role":"user","content":"Go on."}`,
		`{"type":"message","role":"user","content":[{"type":"input_text","text":CP},{"type":"input_image","image":"data:image/png;base64,QUJD"}]},LAST`,
	},
	{
		transcript.LangChain,
		`{"type":"human","data":{"content":"Look."}},{"type":"ai","data":{"content":"Seen."}}`,
		`{"type":"human","data":{"content":"Go on."}}`,
		`{"type":"human","data":{"content":CP}},LAST`,
	},
	{
		transcript.LangChain,
		`{"lc":1,"type":"constructor","id":["langchain_core","messages","AIMessage"],"kwargs":{"content":"Seen."}}`,
		`{"lc":1,"type":"constructor","id":["langchain_core","messages","HumanMessage"],"kwargs":{"content":"Go on."}}`,
		`{"lc":1,"type":"constructor","id":["langchain_core","messages","HumanMessage"],"kwargs":{"content":CP}},LAST`,
	},
	{
		transcript.LangChain,
		`{"type":"human","content":"Look."},{"type":"ai","content":"Seen."}`,
		`{"type":"human","content":"Go on."}`,
		`{"type":"human","content":CP},LAST`,
	},
}

func TestEachDialectIsWrittenAsItCame(t *testing.T) {
	const whole = checkpoint + "\n" + transcript.CheckpointEnd
	for _, test := range dialects {
		read := parse(t, "["+test.turn+","+test.last+"]")
		var images []transcript.Image
		for _, m := range read.Messages {
			images = append(images, m.Images...)
		}
		body, err := read.Replace(read.Cut(0, one), whole, images)
		if err != nil || read.Format != test.format {
			t.Errorf("%s is read as %s, error %v", test.format, read.Format, err)
			continue
		}
		out, _ := body.MarshalJSON()
		got := regexp.MustCompile(`checkpoint-\w+`).ReplaceAllString(string(out), "checkpoint-ID")
		quoted := `"` + strings.ReplaceAll(whole, "\n", `\n`) + `"`
		if want := "[" + strings.NewReplacer("CP", quoted, "LAST", test.last).Replace(test.want) + "]"; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.format, got, want)
		}
		again := parse(t, string(out)).Messages
		kinds := []transcript.Kind{again[0].Kind, again[len(again)-1].Kind}
		if len(again) != 2 || !slices.Equal(kinds, []transcript.Kind{transcript.Summary, transcript.Request}) {
			t.Errorf("%s reads back as\n%s", test.format, outline(again))
		}
	}
}

func TestSignedThinkingGoesInEveryDialect(t *testing.T) {
	for _, list := range []string{
		`[{"role":"user","content":[{"text":"Look."}]},
		{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"Hm.","signature":"SEAL"}}},{"text":"Seen."}]}]`,
		`[{"role":"user","content":"Look."},{"role":"assistant","content":[
		{"type":"reasoning","text":"Hm.","providerOptions":{"anthropic":{"signature":"SEAL"}}},{"type":"text","text":"Seen."}]}]`,
		`[{"type":"human","data":{"content":"Look."}},
		{"type":"ai","data":{"content":[{"type":"thinking","thinking":"Hm.","signature":"SEAL"},{"type":"text","text":"Seen."}]}}]`,
		`[{"role":"user","content":"Look."},{"role":"assistant","content":"Seen.","thinking_blocks":[{"type":"thinking","signature":"SEAL"}]}]`,
	} {
		if out := rewrite(t, parse(t, list), 1); strings.Contains(out, "SEAL") || !strings.Contains(out, "Seen.") {
			t.Errorf("got\n%s", out)
		}
	}
}
