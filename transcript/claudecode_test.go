package transcript_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/transcript"
)

func ccLine(kind, uuid, parent, rest string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"sessionId":"s",%s}`, kind, uuid, parent, rest)
}

func ccUser(uuid, parent, text string) string {
	return ccLine("user", uuid, parent, `"message":{"role":"user","content":`+quoted(text)+`}`)
}

func ccReply(uuid, parent, text string) string {
	return ccLine("assistant", uuid, parent, `"message":{"role":"assistant","id":"m`+uuid+`","content":`+quoted(text)+`}`)
}

func ccCall(uuid, parent, id string) string {
	return ccLine("assistant", uuid, parent, `"message":{"role":"assistant","id":"m`+uuid+`","content":[{"type":"tool_use","id":"`+id+`","name":"Bash","input":{}}]}`)
}

func ccResult(uuid, parent, id, structured string) string {
	return ccLine("user", uuid, parent, `"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"`+id+`","content":"ok"}]},"toolUseResult":`+structured)
}

func ccQueue(operation, rest string) string {
	return `{"type":"queue-operation","sessionId":"s","operation":"` + operation + `"` + rest + `}`
}

func TestClaudeCodeKeepsWhatWasTypedInMidTurn(t *testing.T) {
	const rule = `,"content":"Do not commit."`
	notice := `,"content":"<task-notification>\n<task-id>j</task-id>\n</task-notification>"`
	attachment := `"attachment":{"type":"queued_command","prompt":"Do not commit.","commandMode":"prompt"}`
	turn := func(between ...string) string {
		return lines(ccUser("1", "", "Glaze it."), ccCall("2", "1", "t")) + lines(between...) + ccReply("9", "3", "Done.")
	}
	result := ccResult("3", "2", "t", "null")
	without := []string{"request: Glaze it.", "assistant:  Bash[]", "result of Bash: ok", "assistant: Done."}
	with := []string{"request: Glaze it.", "assistant:  Bash[]", "result of Bash: ok", "request: Do not commit. +mid-turn", "assistant: Done."}
	checkReadings(t, transcript.ClaudeCode, []reading{
		{name: "removed without text, ahead of the result", input: turn(ccQueue("enqueue", rule), ccQueue("remove", ""), result), want: with},
		{name: "removed by name", input: turn(result, ccQueue("remove", rule+`,"reason":"absorbed_mid_turn"`)), want: with},
		{name: "behind a notice", input: turn(ccQueue("enqueue", notice), ccQueue("enqueue", rule), result, ccQueue("remove", "")), want: with},
		{name: "attached after", input: turn(ccQueue("enqueue", rule), result, ccQueue("remove", ""), `{"type":"attachment",`+attachment+`}`), want: with},
		{name: "attached before", input: turn(ccQueue("enqueue", rule), result, ccLine("attachment", "a", "3", attachment), ccQueue("remove", rule)), want: with},
		{name: "cancelled", input: turn(ccQueue("enqueue", rule), result, ccQueue("remove", rule+`,"reason":"cleared_on_cancel"`)), want: without},
		{name: "taken back", input: turn(ccQueue("enqueue", rule), ccQueue("popAll", rule), result, ccQueue("remove", "")), want: without},
		{name: "still waiting", input: turn(ccQueue("enqueue", rule), result), want: without},
		{name: "not logged", input: turn(ccQueue("enqueue", ""), result, ccQueue("remove", "")), want: without, warning: "typed in mid-turn"},
		{
			name: "after one that was dequeued",
			input: lines(ccQueue("enqueue", `,"content":"Glaze it."`), ccQueue("dequeue", "")) +
				turn(ccQueue("enqueue", rule), ccQueue("remove", ""), result),
			want: with,
		},
		{
			name: "in a rewound turn",
			input: lines(ccReply("0", "", "Ready."), ccUser("1", "0", "Glaze it."), ccQueue("enqueue", rule), ccQueue("remove", ""),
				ccReply("2", "1", "Done."), ccUser("3", "0", "Fire it.")),
			want: []string{"assistant: Ready.", "request: Fire it."},
		},
		{
			name: "from another agent",
			input: lines(ccUser("1", "", "Glaze it."),
				ccLine("attachment", "2", "1", `"attachment":{"type":"queued_command","prompt":"Push.","origin":{"kind":"peer"}}`)),
			want: []string{"request: Glaze it.", "injected: Push."},
		},
	})
}

func TestClaudeCodeTellsRewindsFromTheHostsBranches(t *testing.T) {
	start := lines(ccUser("1", "", "Glaze it."), ccCall("2", "1", "t"), ccLine("progress", "p", "2", `"data":{}`),
		ccResult("3", "2", "t", "null"), ccReply("4", "3", "Glazed."), ccUser("5", "4", "Fire it."), ccReply("6", "5", "Fired."))
	first := []string{"request: Glaze it.", "assistant:  Bash[]", "result of Bash: ok", "assistant: Glazed."}
	both := slices.Concat(first, []string{"request: Fire it.", "assistant: Fired.", "request: Sell it."})
	checkReadings(t, transcript.ClaudeCode, []reading{
		{name: "rewind", input: start + ccUser("7", "4", "Sell it."), want: append(first[:4:4], "request: Sell it.")},
		{
			name:  "rewind and a hook",
			input: start + lines(ccLine("progress", "h", "4", `"data":{"hookEvent":"SessionStart"}`), ccUser("7", "h", "Sell it.")),
			want:  append(first[:4:4], "request: Sell it."),
		},
		{name: "rewind and no more", input: start + `{"type":"last-prompt","leafUuid":"4","rewound":true}`, want: first},
		{
			name:  "rewind of the first prompt",
			input: start + lines(`{"type":"last-prompt","leafUuid":null,"rewound":true}`, ccUser("7", "", "Sell it.")),
			want:  []string{"request: Sell it."},
		},
		{name: "stale progress", input: start + ccUser("7", "p", "Sell it."), want: both},
		{name: "stale end of turn", input: start + lines(ccLine("system", "e", "4", `"subtype":"turn_duration"`), ccUser("7", "e", "Sell it.")), want: both},
		{
			name:  "siblings that repeat a call",
			input: lines(ccUser("1", "", "Glaze it."), ccCall("2", "1", "t"), ccCall("x", "1", "t"), ccResult("3", "x", "t", "null"), ccReply("4", "1", "Glazed.")),
			want:  first,
		},
	})
}

func TestClaudeCodeForkKeepsTheHooksCheckpoint(t *testing.T) {
	checkpoint := transcript.CheckpointMarker + "1 -->"
	compaction := lines(ccLine("user", "c", "0", `"isCompactSummary":true,"message":{"content":"Prose."}`),
		ccLine("attachment", "h", "c", `"attachment":{"type":"hook_success","hookEvent":"SessionStart","content":`+quoted(checkpoint)+`}`))
	checkReadings(t, transcript.ClaudeCode, []reading{
		{name: "fork", input: compaction, want: []string{"summary: Prose.", "summary: " + checkpoint}},
		{name: "added late", input: strings.Replace(compaction, "SessionStart", "UserPromptSubmit", 1), want: []string{"summary: Prose.", "summary: " + checkpoint}},
		{name: "whole log", input: lines(ccReply("0", "", "Ready.")) + compaction, want: []string{"assistant: Ready.", "summary: Prose."}},
	})
}

func TestTheInstructionsOfCompactAreNoRequest(t *testing.T) {
	for name, requests := range map[string]int{"compact": 0, "review": 1} {
		command := "<command-name>/" + name + "</command-name>\n<command-args>the glaze</command-args>"
		if got := parse(t, ccUser("1", "", command)).Requests(); got != requests {
			t.Errorf("/%s makes %d requests", name, got)
		}
	}
}

func TestClaudeCodeOutcomes(t *testing.T) {
	var readings []reading
	for structured, want := range map[string]string{
		`{"stdout":"","interrupted":false}`:                           " +exit 0",
		`{"stdout":"","interrupted":true}`:                            " +interrupted",
		`{"stdout":"","returnCodeInterpretation":"No matches found"}`: "",
		`{"task":{"task_id":"j","status":"failed","exitCode":2}}`:     " +exit 2 job j",
		`{"type":"create","filePath":"a.go","structuredPatch":[]}`:    " +succeeded create a.go",
		`"refused","toolDenialKind":"permission-rule"`:                " +declined",
	} {
		input := lines(ccCall("1", "", "t"), ccResult("2", "1", "t", structured))
		readings = append(readings, reading{name: structured, input: input, want: []string{"assistant:  Bash[]", "result of Bash: ok" + want}})
	}
	notice := "<task-notification>\n<task-id>j</task-id>\n<status>failed</status>\n<summary>It failed with exit code 3</summary>\n</task-notification>"
	checkReadings(t, transcript.ClaudeCode, append(readings, reading{
		name: "a job's end in mid-turn",
		input: lines(ccCall("1", "", "t"), ccResult("2", "1", "t", `{"stdout":"","backgroundTaskId":"j"}`),
			ccQueue("enqueue", `,"content":`+quoted(notice)), ccQueue("remove", "")),
		want: []string{"assistant:  Bash[]", "result of Bash: ok +running job j", "injected of Bash: " + notice + " +exit 3 job j"},
	}))
}

func TestSettledMessagesStayWhenTheLogGrows(t *testing.T) {
	log := lines(ccUser("1", "", "Glaze it."), ccReply("2", "1", "Glazed."), ccUser("3", "2", "<command-name>/context</command-name>"))
	if settled := parse(t, log).Settled().Messages; len(settled) != 3 {
		t.Errorf("a command that may be for the model leaves %q", briefs(settled))
	}
	log += lines(ccUser("4", "3", "<local-command-stdout>9k</local-command-stdout>"))
	settled, grown := briefs(parse(t, log).Settled().Messages), briefs(parse(t, log+ccUser("5", "2", "Fire it.")).Messages)
	if !slices.Equal(settled, grown[:2]) {
		t.Errorf("%q grew into %q", settled, grown)
	}
}
