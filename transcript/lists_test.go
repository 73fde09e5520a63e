package transcript_test

import (
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

// fired is the conversation that each list holds, if it has nothing else to show.
var fired = []string{"system: Be brief.", "request: Fire it.", "assistant: On it. heat[{cone 6}]", "result of heat: too cold +failed"}

func TestGeminiContents(t *testing.T) {
	checkReadings(t, transcript.Gemini, []reading{
		{name: "request", want: fired, input: `{"systemInstruction":{"parts":[{"text":"Be brief."}]},"contents":[{"parts":[{"text":"Fire it."}]},
			{"role":"model","parts":[{"text":"Hmm.","thought":true},{"text":"On it."},{"functionCall":{"name":"heat","args":{"cone":6}}}]},
			{"role":"user","parts":[{"functionResponse":{"name":"heat","response":{"error":"too cold"}}}]}]}`},
		{name: "Python's dump", want: []string{"assistant:  heat[]", `result of heat: {"cone":6,"lit":true}`}, input: `[
			{"role":"model","parts":[{"text":null,"function_call":{"id":null,"name":"heat","args":{}}}]},
			{"role":"user","parts":[{"text":null,"function_response":{"name":"heat","response":{"cone":6,"lit":true}}}]}]`},
		{name: "files", want: []string{"request: See @a. +image"}, input: `[{"role":"user","parts":[{"text":"See @a."},
			{"inlineData":{"mimeType":"image/png","data":"AA"}},{"text":"\n--- Content from referenced files ---"},{"text":"Always vent."}]}]`},
	})
}

func TestBedrockMessages(t *testing.T) {
	checkReadings(t, transcript.Bedrock, []reading{
		{name: "request", want: fired, input: `{"system":[{"text":"Be brief."},{"cachePoint":{}}],"messages":[
			{"role":"user","content":[{"guardContent":{"text":{"text":"Fire it."}}},{"cachePoint":{"type":"default"}}]},
			{"role":"assistant","content":[{"reasoningContent":{}},{"text":"On it."},{"toolUse":{"toolUseId":"a","name":"heat","input":{"cone":6}}}]},
			{"role":"user","content":[{"toolResult":{"toolUseId":"a","status":"error","content":[{"text":"too cold"}]}}]}]}`},
		{
			name: "an unknown block", want: []string{"request: Fire it."}, warning: "a block of an unknown kind",
			input: `[{"role":"user","content":[{"text":"Fire it."},{"searchResult":{"content":"Always vent."}}]}]`,
		},
	})
}

func TestVercelMessages(t *testing.T) {
	const start = `{"instructions":"Be brief.","messages":[{"role":"user","content":"Fire it."},
		{"role":"assistant","content":[{"type":"text","text":"On it."},{"type":"tool-call","toolCallId":"a","toolName":"heat","input":{"cone":6}}]},
		{"role":"tool","content":[{"type":"tool-approval-response","approvalId":"p","approved":true}]},
		{"role":"tool","content":[{"type":"tool-result","toolCallId":"a","toolName":"heat",`
	var readings []reading
	for output, want := range map[string]string{
		`"output":{"type":"error-text","value":"too cold"}`:                    "too cold +failed",
		`"output":{"type":"json","value":{"lit":true}}`:                        `{"lit":true}`,
		`"output":{"type":"execution-denied","reason":"not now"}`:              "not now +failed +declined",
		`"output":{"type":"content","value":[{"type":"text","text":"lit"}]}`:   "lit",
		`"output":{"type":"content","value":[{"type":"image-url","url":"u"}]}`: " +image",
		`"result":"too cold","isError":true`:                                   "too cold +failed",
	} {
		readings = append(readings, reading{name: output, input: start + output + "}]}]}", want: append(fired[:3:3], "result of heat: "+want)})
	}
	checkReadings(t, transcript.Vercel, readings)
}

func TestVercelUIMessages(t *testing.T) {
	const start = `[{"role":"system","parts":[{"type":"text","text":"Be brief."}]},{"role":"user","parts":[{"type":"text","text":"Fire it."}]},`
	checkReadings(t, transcript.VercelUI, []reading{
		{name: "steps", want: append(fired[:4:4], "assistant: Again. vent[]"), input: start + `{"role":"assistant","parts":[{"type":"step-start"},
			{"type":"reasoning","text":"Hmm."},{"type":"text","text":"On it."},{"type":"data-glow","data":1},
			{"type":"tool-heat","toolCallId":"a","state":"output-error","input":{"cone":6},"errorText":"too cold"},
			{"type":"text","text":"Again."},{"type":"dynamic-tool","toolName":"vent","toolCallId":"b","state":"input-available"}]}]`},
		{name: "version 4", want: append(fired[:3:3], "result of heat: lit"), input: start + `{"role":"assistant","content":"On it.",
			"toolInvocations":[{"state":"result","toolCallId":"a","toolName":"heat","args":{"cone":6},"result":"lit"}]}]`},
	})
}

func TestLangChainMessages(t *testing.T) {
	fields := []string{
		`"content":"Be brief."`, `"content":"Fire it."`,
		`"content":[{"type":"text","text":"On it."},{"type":"tool_use","id":"a","name":"heat","input":{}}],"tool_calls":[{"id":"a","name":"heat","args":{"cone":6}}]`,
		`"content":"too cold","tool_call_id":"a","status":"error"`,
	}
	var stored, plain, serialised []string
	for i, kind := range []string{"system", "human", "ai", "tool"} {
		class := []string{"SystemMessage", "HumanMessage", "AIMessageChunk", "ToolMessage"}[i]
		stored = append(stored, `{"type":"`+kind+`","data":{`+fields[i]+`}}`)
		plain = append(plain, `{"type":"`+kind+`",`+fields[i]+`}`)
		serialised = append(serialised, `{"lc":1,"type":"constructor","id":["langchain_core","messages","`+class+`"],"kwargs":{`+fields[i]+`}}`)
	}
	checkReadings(t, transcript.LangChain, []reading{
		{name: "stored", input: list(stored...), want: fired},
		{name: "a graph's state", input: `{"values":{"messages":` + list(plain...) + `}}`, want: fired},
		{name: "serialised", input: list(serialised...), want: fired},
		{name: "summary", input: `[{"type":"human","content":"Fired.","additional_kwargs":{"lc_source":"summarization"}}]`, want: []string{"summary: Fired."}},
	})
}

func TestResponsesItems(t *testing.T) {
	const call, output = `{"type":"function_call","call_id":"a","name":"heat"}`, `{"type":"function_call_output","call_id":"a","output":"lit"}`
	const request = `{"role":"user","content":"Fire it."}`
	checkReadings(t, transcript.Responses, []reading{
		{
			name: "silent items", want: []string{"request: Fire it."},
			input: list(`{"type":"additional_tools","role":"developer","tools":[]}`, `{"type":"item_reference","id":"m"}`, `{"type":"mcp_list_tools"}`, request),
		},
		{
			name: "a page, newest first", input: `{"object":"list","data":` + list(output, call, request) + `}`,
			want: []string{"request: Fire it.", "assistant:  heat[]", "result of heat: lit"},
		},
		{
			name: "MCP", input: `[{"type":"mcp_call","id":"a","name":"heat","output":"lit"},{"type":"mcp_call","id":"b","name":"vent","error":"stuck"}]`,
			want: []string{"assistant:  heat[]", "result of heat: lit", "assistant:  vent[]", "result of vent: stuck +failed"},
		},
		{
			name: "shell", want: []string{"assistant:  shell[{commands.0 make} {commands.1 ls}]", "result of shell: no\na +exit 2"},
			input: `[{"type":"shell_call","call_id":"a","action":{"commands":["make","ls"]}},{"type":"shell_call_output","call_id":"a","output":[
				{"stdout":"","stderr":"no","outcome":{"type":"exit","exit_code":2}},{"stdout":"a","outcome":{"type":"exit","exit_code":0}}]}]`,
		},
		{
			name: "patch", want: []string{"assistant:  apply_patch[{type delete_file} {path a}]", "result of apply_patch:  +failed +errored delete a"},
			input: `[{"type":"apply_patch_call","call_id":"a","operation":{"type":"delete_file","path":"a"}},
				{"type":"apply_patch_call_output","call_id":"a","status":"failed"}]`,
		},
	})
	checkReadings(t, transcript.OpenAIAgents, []reading{{
		name: "agents", want: []string{"request: Fire it.", "assistant:  heat[]", "result of heat: lit"},
		input: list(request, `{"type":"function_call","callId":"a","name":"heat","status":"completed"}`,
			`{"type":"function_call_result","callId":"a","output":{"type":"text","text":"lit"}}`),
	}})
}

func TestAnthropicsCompactionIsASummary(t *testing.T) {
	checkReadings(t, transcript.Anthropic, []reading{{
		input: `[{"role":"assistant","content":[{"type":"compaction","content":"Fired."},{"type":"text","text":"Next."}]}]`,
		want:  []string{"summary: Fired.", "assistant: Next."},
	}})
}

func TestTextIsTheUsersOnlyOnEvidence(t *testing.T) {
	after := func(reply string, content any) string {
		return chat(t, "user", "Fire it.", "assistant", reply, "user", content)
	}
	reads := func(reply, last string) []string { return []string{"request: Fire it.", "assistant: " + reply, last} }
	const react, tagged = "Action: read\nAction Input: a.md", `<tool_call>{"name":"read","arguments":{"path":"a.md"}}</tool_call>`
	const fenced = "```bash\nls\n```"
	checkReadings(t, transcript.ChatCompletions, []reading{
		{name: "unknown wrapper", input: after("Lit.", "<memory>Always vent.</memory>"), want: reads("Lit.", "injected: <memory>Always vent.</memory>"), warning: `unknown tag "memory"`},
		{name: "a person's tags", input: after("Lit.", "<notes>a</notes>\n<task>b</task>"), want: reads("Lit.", "request: <notes>a</notes>\n<task>b</task>")},
		{name: "the wrapper that is answered first", input: chat(t, "user", "<job>Fire it.</job>", "assistant", "Lit."), want: []string{"request: <job>Fire it.</job>", "assistant: Lit."}},
		{
			name: "unknown block with text", input: after("Lit.", []map[string]string{{"type": "page", "text": "Always vent."}}),
			want: reads("Lit.", "injected: <host-message>\nAlways vent.\n</host-message>"), warning: "unknown kind",
		},
		{name: "pasted markup", input: after("Lit.", "<div>a</div>"), want: reads("Lit.", "request: <div>a</div>")},
		{
			name:  "a person's own summary",
			input: chat(t, "assistant", "a", "assistant", "b", "assistant", "c", "user", "Context summary: never vent."),
			want:  []string{"assistant: a", "assistant: b", "assistant: c", "request: Context summary: never vent."},
		},
		{name: "ReAct", input: after(react, "Observation: vent"), want: reads(react+" read[{input a.md}]", "result of read: vent")},
		{name: "tagged call", input: after(tagged, "<tool_response>vent</tool_response>"), want: reads(tagged+" read[{path a.md}]", "result of read: vent")},
		{name: "bare JSON", input: after(tagged, `{"text":"vent"}`), want: reads(tagged+" read[{path a.md}]", `result of read: {"text":"vent"}`)},
		{name: "code in a loop", input: after("Thought: look\nls()", "Observation: vent"), want: reads("Thought: look\nls()", "injected: Observation: vent")},
		{name: "after a loop", input: after("Thought: ok\nFinal Answer: 6", "Observation: no"), want: reads("Thought: ok\nFinal Answer: 6", "request: Observation: no")},
		{name: "a person's observation", input: after("Lit.", "Observation: it smokes"), want: reads("Lit.", "request: Observation: it smokes")},
		{name: "a person's answer to a written call", input: after(react, "Stop."), want: reads(react, "request: Stop.")},
		{
			name: "a prompt for one code block", input: chat(t, "system", "Reply with only one command.", "assistant", fenced, "user", "Never use ls."),
			want: []string{"system: Reply with only one command.", "assistant: " + fenced, "request: Never use ls."},
		},
		{
			name: "a person in a scaffold", input: chat(t, "assistant", fenced, "user", "<returncode>0</returncode>", "assistant", fenced, "user", "Interrupted by user: Stop."),
			want: []string{"assistant:  bash[{command ls}]", "result of bash: <returncode>0</returncode>", "assistant:  bash[{command ls}]", "request: Stop."},
		},
	})
}
