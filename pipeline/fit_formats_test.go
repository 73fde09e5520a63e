package pipeline_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
	"github.com/structural-compression/continuum/transcript"
)

// turnIn holds a turn in each format, a record a line: a request ASK, a call ID with the
// failed result OUT, and a reply.
var turnIn = map[string]string{
	transcript.Anthropic: `{"role":"user","content":"ASK"}
{"role":"assistant","content":[{"type":"thinking","thinking":"Hm.","signature":"s"},{"type":"tool_use","id":"ID","name":"stock","input":{}}]}
{"role":"user","content":[{"type":"tool_result","tool_use_id":"ID","is_error":true,"content":"OUT"}]}
{"role":"assistant","content":"Counted."}`,
	transcript.Responses: `{"role":"user","content":"ASK"}
{"type":"reasoning","id":"rs_ID","summary":[]}
{"type":"function_call","id":"fc_ID","call_id":"ID","name":"stock","arguments":"{}"}
{"type":"function_call_output","call_id":"ID","output":"OUT"}
{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Counted."}]}`,
	transcript.OpenAIAgents: `{"type":"message","role":"user","content":"ASK"}
{"type":"function_call","callId":"ID","name":"stock","arguments":"{}"}
{"type":"function_call_result","callId":"ID","name":"stock","status":"completed","output":{"type":"text","text":"OUT"}}
{"type":"message","role":"assistant","status":"completed","content":[{"type":"output_text","text":"Counted."}]}`,
	transcript.Gemini: `{"role":"user","parts":[{"text":"ASK"}]}
{"role":"model","parts":[{"functionCall":{"name":"stock","args":{}},"thoughtSignature":"c2ln"}]}
{"role":"user","parts":[{"functionResponse":{"name":"stock","response":{"error":"OUT"}}}]}
{"role":"model","parts":[{"text":"Counted."}]}`,
	transcript.Bedrock: `{"role":"user","content":[{"text":"ASK"}]}
{"role":"assistant","content":[{"toolUse":{"toolUseId":"ID","name":"stock","input":{}}}]}
{"role":"user","content":[{"toolResult":{"toolUseId":"ID","status":"error","content":[{"text":"OUT"}]}}]}
{"role":"assistant","content":[{"text":"Counted."}]}`,
	transcript.Vercel: `{"role":"user","content":"ASK"}
{"role":"assistant","content":[{"type":"tool-call","toolCallId":"ID","toolName":"stock","input":{}}]}
{"role":"tool","content":[{"type":"tool-result","toolCallId":"ID","toolName":"stock","output":{"type":"error-text","value":"OUT"}}]}
{"role":"assistant","content":[{"type":"text","text":"Counted."}]}`,
	transcript.VercelUI: `{"id":"uID","role":"user","parts":[{"type":"text","text":"ASK"}]}
{"id":"aID","role":"assistant","parts":[{"type":"tool-stock","toolCallId":"ID","state":"output-error","input":{},"errorText":"OUT"},{"type":"step-start"},{"type":"text","text":"Counted."}]}`,
	transcript.LangChain: `{"type":"human","data":{"content":"ASK"}}
{"type":"ai","data":{"content":"","tool_calls":[{"id":"ID","name":"stock","args":{}}]}}
{"type":"tool","data":{"content":"OUT","tool_call_id":"ID","status":"error"}}
{"type":"ai","data":{"content":"Counted."}}`,
	transcript.Cline: `{"role":"user","content":[{"type":"text","text":"<task>\nASK\n</task>"},{"type":"text","text":"<environment_details>\n</environment_details>"}]}
{"role":"assistant","content":[{"type":"text","text":"<execute_command>\n<command>stock ID</command>\n</execute_command>"}]}
{"role":"user","content":[{"type":"text","text":"[execute_command for 'stock ID'] Result:"},{"type":"text","text":"OUT"}]}
{"role":"assistant","content":[{"type":"text","text":"Counted."}]}`,
}

// The history is fitted after every record, so cuts fall at every kind of place.
func TestEveryFormatLastsThroughGenerations(t *testing.T) {
	for format, turn := range turnIn {
		t.Run(format, func(t *testing.T) {
			l := &agentLoop{TB: t, limit: 2500, cfg: pipeline.DefaultConfig()}
			for n := range 30 {
				// The lengths vary, so that requests, results and replies each overflow.
				request := fmt.Sprintf("Count aisle %d.", n) + strings.Repeat(" Mind the step.", n%4*20)
				if n == 0 {
					request += " " + loopRule
				}
				output := strings.Repeat(fmt.Sprintf("shelf %d is locked; ", n), 1+n%5*25)
				for record := range strings.SplitSeq(strings.NewReplacer("ASK", request, "OUT", output, "ID", fmt.Sprint("c", n)).Replace(turn), "\n") {
					l.history, l.full = append(l.history, json.RawMessage(record)), append(l.full, json.RawMessage(record))
					if strings.Contains(record, `"thinking"`) || strings.Contains(record, `"reasoning"`) {
						continue // the rest of the response comes first
					}
					if err := l.fit(); err != nil {
						t.Fatalf("turn %d: %v", n, err)
					}
				}
			}
			now, full := l.read(l.history), l.read(l.full)
			if l.compactions < 4 || full.Format != format || !strings.Contains(now.Messages[0].Text, loopRule) {
				t.Fatalf("%d compactions of %s leave\n%s", l.compactions, full.Format, l.encode(l.history))
			}
			for _, m := range checkpoint.Numbered(now.Messages)[1:] {
				if original := full.Messages[m.Seq-1]; m.Kind != original.Kind || m.Text != original.Text || m.Failed != original.Failed {
					t.Errorf("message %d is %+v, and was %+v", m.Seq, m, original)
				}
			}
		})
	}
}
