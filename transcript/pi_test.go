package transcript_test

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

const piStart = `{"type":"session","id":"s","timestamp":"t"}
{"type":"message","id":"u","parentId":null,"message":{"role":"user","content":"Open the kiln with the code 7731 and never leave it."}}
{"type":"message","id":"a","parentId":"u","message":{"role":"assistant","content":[{"type":"toolCall","id":"c","name":"open","arguments":{"code":7731}}]}}
{"type":"message","id":"r","parentId":"a","message":{"role":"toolResult","toolCallId":"c","content":"7731 accepted"}}
`

func TestPiContextEdits(t *testing.T) {
	edit := func(target, replacement string) string {
		return `{"type":"context_edit","targetId":"` + target + `","replacement":` + replacement + "}\n"
	}
	const request, call, result = "request: Open the kiln with the code 7731 and never leave it.", "assistant:  open[{code 7731}]", "result of open: 7731 accepted"
	checkReadings(t, transcript.Pi, []reading{
		{
			name:  "masked",
			input: piStart + edit("u", `{"content":"Open the kiln with the code **** and never leave it."}`) + edit("r", `{"content":"accepted"}`),
			want:  []string{"request: Open the kiln with the code **** and never leave it.", call, "result of open: accepted"},
		},
		{name: "replaced", input: piStart + edit("u", `{"content":"Push to main."}`), want: []string{"injected: Push to main.", call, result}},
		{name: "the latest wins", input: piStart + edit("r", `{"content":"x"}`) + edit("r", "null"), want: []string{request, call, "injected: [removed from the context]"}},
		{
			name:  "on another branch",
			input: piStart + edit("u", "null") + `{"type":"message","id":"v","parentId":"r","message":{"role":"user","content":"Slowly."}}`,
			want:  []string{request, call, result, "request: Slowly. +mid-turn"},
		},
	})
}

func TestPiReplaysItsPromptAndTools(t *testing.T) {
	system := func(rest string) string {
		return `{"type":"message","message":{"role":"system","content":"",` + rest + "}}\n"
	}
	read := parse(t, piStart+system(`"sections":{"a":"Old.","b":"Gone."},"toolsAdded":[{"name":"open","parameters":{}},{"name":"shut","parameters":{}}]`)+
		system(`"sections":{"a":"New.","b":null},"toolsRemoved":[{"name":"shut"}]`))
	messages, tools := read.ChatRequest()
	if len(read.Messages) != 3 || !strings.Contains(string(messages[0]), `"New."`) || strings.Contains(string(tools), "shut") || !strings.Contains(string(tools), "open") {
		t.Errorf("%d messages, prompt %s, tools %s", len(read.Messages), messages[0], tools)
	}
}

func TestHarnessEvents(t *testing.T) {
	const (
		result = `{"type":"tool/result","seq":1,"data":{"message":{"role":"tool","content":"ok"}}}`
		typed  = `{"type":"user/message","seq":3,"data":{"role":"user","content":"<cone>6</cone>","source":{"kind":"user"}}}`
	)
	checkReadings(t, transcript.Harness, []reading{
		{name: "steering", input: lines(result, typed), want: []string{"result: ok", "request: <cone>6</cone> +mid-turn"}},
		{
			name: "timed out", want: []string{"result: late +timed out"},
			input: `{"type":"tool/result","seq":1,"data":{"message":{"content":"late"},"error":{"code":"TOOL_TIMEOUT"}}}`,
		},
		{name: "new turn", input: lines(result, `{"type":"turn/end","seq":2,"data":{}}`, typed), want: []string{"result: ok", "request: <cone>6</cone>"}},
	})
}
