package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

// records names the pieces from which the cases below build their lists.
var records = map[string]string{
	"system":    `{"role":"system","content":"Be brief."}`,
	"euros":     `{"role":"system","content":"No euros."}`,
	"developer": `{"role":"developer","content":"No jokes."}`,
	"agents":    `{"role":"user","content":"# AGENTS.md instructions for /kiln\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>"}`,
	"ask":       `{"role":"user","content":"Fire the kiln."}`,
	"reply":     `{"role":"assistant","content":"It is hot."}`,
	"CP":        `{"role":"user","content":"CP"}`,

	"call":   `{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]}`,
	"result": `{"role":"tool","tool_call_id":"a","content":"done"}`,
	"orphan": `{"role":"tool","tool_call_id":"gone","content":"late"}`,

	"use":            `{"role":"assistant","content":[{"type":"tool_use","id":"u","name":"f","input":{}}]}`,
	"think+use":      `{"role":"assistant","content":[{"type":"thinking","thinking":"Hm.","signature":"s"},{"type":"tool_use","id":"u","name":"f","input":{}}]}`,
	"think":          `{"role":"assistant","content":[{"type":"redacted_thinking","data":"x"}]}`,
	"unsigned":       `{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"So."}]}`,
	"failed":         `{"role":"user","content":[{"type":"tool_result","tool_use_id":"u","is_error":true,"content":"no"}]}`,
	"compaction":     `{"role":"assistant","content":[{"type":"compaction","content":"Earlier."}]}`,
	"compaction+use": `{"role":"assistant","content":[{"type":"compaction","content":"Earlier."},{"type":"tool_use","id":"u","name":"f","input":{}}]}`,

	"cmp":    `{"type":"compaction","encrypted_content":"x"}`,
	"mcp":    `{"type":"mcp_list_tools","id":"l","server_label":"s","tools":[]}`,
	"low":    `{"type":"configuration_update","reasoning":{"effort":"low"}}`,
	"high":   `{"type":"configuration_update","reasoning":{"effort":"high"}}`,
	"ref":    `{"type":"item_reference","id":"msg_0"}`,
	"rs":     `{"type":"reasoning","id":"rs_1","summary":[]}`,
	"msg":    `{"type":"message","id":"msg_1","role":"assistant","content":[{"type":"output_text","text":"So."}]}`,
	"search": `{"type":"web_search_call","id":"ws_1","status":"completed"}`,
	"fc1":    `{"type":"function_call","id":"fc_1","call_id":"1","name":"f","arguments":"{}"}`,
	"fc2":    `{"type":"function_call","id":"fc_2","call_id":"2","name":"f","arguments":"{}"}`,
	"bare2":  `{"type":"function_call","call_id":"2","name":"f","arguments":"{}"}`,
	"out1":   `{"type":"function_call_output","call_id":"1","output":"done"}`,
	"out2":   `{"type":"function_call_output","call_id":"2","output":"done"}`,
}

func listOf(names string) string {
	var list []string
	for name := range strings.FieldsSeq(names) {
		list = append(list, records[name])
	}
	return "[" + strings.Join(list, ",") + "]"
}

func TestWhatAnAPINeedsSurvives(t *testing.T) {
	for _, test := range []struct {
		name, wrapper, in string
		retain            int
		want, warning     string
	}{
		{"later instructions", "", "system ask developer reply euros ask reply", 1, "system developer euros CP reply", ""},
		{"a repeated instruction", "", "system developer ask reply euros developer ask reply", 1, "system euros developer CP reply", ""},
		{"a project's instructions", "", "system agents ask reply ask reply", 1, "system agents CP reply", ""},
		{"Anthropic's system message", "", "ask euros use failed reply", 1, "CP euros reply", ""},
		{"the same before a request", "", "ask euros use failed reply ask reply", 2, "CP ask euros reply", ""},
		{"the same without a sign of Anthropic", "", "ask euros reply ask", 0, "CP ask euros", ""},

		{"an unseen result", "", "ask reply ask call result", 0, "CP call result", ""},
		{"an unseen request", "", "ask reply ask ask", 0, "CP ask ask", ""},
		{"an error flag", "", "ask reply ask use failed", 0, "CP use failed", ""},

		{"a compaction block", "", "compaction ask reply ask reply", 1, "compaction CP reply", ""},
		{"the same beside a call", "", "ask compaction+use failed reply", 3, "compaction CP reply", ""},
		{"a compaction item and declarations", "", "mcp low ask cmp rs msg high ask rs msg", 1, "mcp cmp high CP rs msg", ""},
		{"a stored item", "", "ask ref ask rs msg", 1, "CP rs msg", "item_reference"},
		{"a compaction at the cut", "", "ask rs msg cmp ask", 0, "cmp CP ask", ""},

		{"signed thinking", "", "ask reply ask think ask think+use failed", 4, "CP ask use failed", "removed 2 signed thinking"},
		{"the same, left to the API", `"thinking":{"block_binding":{"prefix_mismatch_behavior":"drop_block"}}`, "ask reply ask think+use failed", 0, "CP think+use failed", ""},
		{"unsigned thinking", "", "ask reply ask unsigned", 1, "CP unsigned", ""},

		{"a whole response", "", "ask rs msg ask rs search msg fc1 out1", 2, "CP rs search msg fc1 out1", ""},
		{"a response with outputs between its calls", "", "ask rs fc1 out1 fc2 out2 rs msg", 3, "CP rs msg", ""},
		{"the same at the end", "", "ask rs fc1 out1 fc2 out2", 2, "CP bare2 out2", ""},
		{"calls without any reasoning", "", "ask fc1 out1 fc2 out2", 2, "CP fc2 out2", ""},

		{"an orphan", "", "ask reply ask call result orphan reply", 5, "CP reply", ""},
		{"the same at the end", "", "ask reply ask call result orphan", 0, "CP call result", "left out message 6"},
		{"an answer to a stored response", `"previous_response_id":"r"`, "out1 rs msg ask rs msg", 1, "out1 CP rs msg", ""},
		{"an abandoned call", "", "ask reply ask call ask reply", 4, "CP ask reply", ""},
	} {
		wrap := func(names string) string {
			if test.wrapper == "" {
				return listOf(names)
			}
			return fmt.Sprintf(`{%s,"messages":%s}`, test.wrapper, listOf(names))
		}
		read := parse(t, wrap(test.in))
		body, err := read.Replace(read.Cut(test.retain, one), "CP", nil)
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
			continue
		}
		got, _ := body.MarshalJSON()
		warnings := strings.Join(body.Warnings, "\n")
		if string(got) != wrap(test.want) || !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
			t.Errorf("%s: got\n%s\nwant\n%s\nwarnings %q", test.name, got, wrap(test.want), warnings)
		}
	}
}

func TestAConvertedLogKeepsHowCallsEnded(t *testing.T) {
	for want, result := range map[string]transcript.Message{
		`"<tool_use_error>stale</tool_use_error>"`: {Failed: true},
		`"Exit code 3\nstale"`:                     {Outcome: &transcript.Outcome{End: transcript.Exited, Exit: 3}},
		`"stale"`:                                  {Outcome: &transcript.Outcome{End: transcript.Succeeded}},
	} {
		result.Seq, result.Kind, result.CallID, result.Text = 3, transcript.Result, "a", "stale"
		log := &transcript.Transcript{Messages: []transcript.Message{
			{Seq: 1, Kind: transcript.Request, Text: "Edit it."},
			{Seq: 2, Kind: transcript.Assistant, Calls: []transcript.Call{{ID: "a", Name: "edit"}}},
			result,
		}}
		if out := rewrite(t, log, 1); !strings.Contains(out, `"role":"tool","content":`+want) {
			t.Errorf("no %s in\n%s", want, out)
		}
	}
}

func TestBodyIsTheInputToTheByte(t *testing.T) {
	input := " {\"input\": " + listOf("ask rs msg cmp") + ",\r\n\"n\": 1.0}\n\n"
	var out strings.Builder
	if _, err := parse(t, input).Body().WriteTo(&out); err != nil || out.String() != input {
		t.Errorf("got %q, error %v", out.String(), err)
	}
}

func TestEscapesCostNoTokens(t *testing.T) {
	size := func(name string) float64 {
		list := `[{"role":"assistant","content":[{"type":"tool_use","input":{"name": "` + name + `"}}]}]`
		return parse(t, list).Body().Tokens(func(text string) float64 { return float64(len(text)) })
	}
	if escaped, plain := size(`\u7a91\u7089`), size("窑炉"); escaped != plain {
		t.Errorf("%v tokens escaped, %v plain", escaped, plain)
	}
}

func TestBodyTokensCountWhatTheModelReads(t *testing.T) {
	long := strings.Repeat("abcd", 10_000)
	quarter := func(text string) float64 { return float64(len(text)) / 4 }
	for input, want := range map[string]float64{
		`{"system":"%s","messages":[{"role":"user","content":"Hi."}]}`:                               10_000,
		`{"tools":[{"description":"%s"}],"messages":[{"role":"user","content":"Hi."}]}`:              10_000,
		`[{"role":"assistant","content":"Hi.","reasoning_content":"%s"}]`:                            10_000,
		`[{"role":"assistant","content":[{"type":"tool_use","input":{"type":"image","alt":"%s"}}]}]`: 10_000,
		`{"info":"%s","messages":[{"role":"user","content":"Hi.","extra":{"log":"%[1]s"}}]}`:         0,
		`[{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:a/b,%s"}}]}]`:       transcript.ImageTokens,
	} {
		if got := parse(t, fmt.Sprintf(input, long)).Body().Tokens(quarter); got < want || got > want+30 {
			t.Errorf("%s takes %v tokens, want just over %v", input, got, want)
		}
	}
}
