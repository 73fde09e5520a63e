package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/transcript"
)

const codexStart = `{"type":"session_meta","payload":{"id":"a"}}`

func codexItem(payload string) string { return `{"type":"response_item","payload":` + payload + `}` }

func codexEvent(payload string) string { return `{"type":"event_msg","payload":` + payload + `}` }

func codexDone(item string) string {
	return codexEvent(`{"type":"item_completed","item":` + item + `}`)
}

func codexSays(role, text, rest string) string {
	return codexItem(`{"type":"message","role":"` + role + `","content":[{"type":"input_text","text":` + quoted(text) + `}]` + rest + `}`)
}

func codexTyped(text string) string {
	return codexSays("user", text, "") + "\n" + codexDone(`{"type":"UserMessage","content":[{"type":"text","text":`+quoted(text)+`}]}`)
}

func codexScript(code, output string, events ...string) string {
	return lines(codexStart, codexItem(`{"type":"custom_tool_call","name":"exec","call_id":"x","input":`+quoted(code)+`}`)) +
		lines(events...) + codexItem(`{"type":"custom_tool_call_output","call_id":"x","output":`+quoted(output)+`}`)
}

func TestCodexRequests(t *testing.T) {
	label := func(kind string) string {
		return `,"internal_chat_message_metadata_passthrough":{"content_item_kinds":["` + kind + `"]}`
	}
	started := codexEvent(`{"type":"task_started"}`)
	checkReadings(t, transcript.Codex, []reading{
		{
			name:  "confirmed by events",
			input: lines(codexStart, codexSays("user", "Use the kiln plugin.", ""), codexTyped("<cone>6</cone>")),
			want:  []string{"injected: Use the kiln plugin.", "request: <cone>6</cone>"},
		},
		{
			name:  "labelled",
			input: lines(codexStart, codexSays("user", "Fire it.", label("user.text")), codexSays("user", "Keep going.", label("goal.internal_context"))),
			want:  []string{"request: Fire it.", "injected: Keep going."},
		},
		{
			name: "rolled back, with its compaction",
			input: lines(codexStart, codexTyped("Fire it."), codexTyped("Smash it."), `{"type":"compacted","payload":{"message":"Smashed."}}`,
				codexTyped("Sweep up."), codexEvent(`{"type":"thread_rolled_back","num_turns":2.0}`), codexTyped("Sell it.")),
			want: []string{"request: Fire it.", "request: Sell it."},
		},
		{
			name: "in mid-turn",
			input: lines(codexStart, started, codexTyped("Fire it."), codexSays("assistant", "Looking.", `,"phase":"commentary"`),
				codexTyped("Slowly."), started, codexTyped("Sell it.")),
			want: []string{"request: Fire it.", "assistant: Looking. +interim", "request: Slowly. +mid-turn", "request: Sell it."},
		},
		{
			name:  "only a compaction holds it",
			input: lines(codexStart, `{"type":"compacted","payload":{"message":"Fired.","replacement_history":[{"role":"user","content":"Fire it."}]}}`),
			want:  []string{"request: Fire it.", "summary: Fired."},
		},
		{
			name:  "a subagent's report",
			input: lines(codexStart, codexItem(`{"type":"agent_message","content":[{"type":"input_text","text":"Always vent."}]}`)),
			want:  []string{"injected: Always vent."},
		},
		{
			name:  "without envelopes",
			input: lines(`{"id":"a","instructions":null}`, `{"record_type":"state"}`, `{"type":"message","role":"user","content":"Fire it."}`),
			want:  []string{"request: Fire it."},
		},
	})
}

func TestCodexActions(t *testing.T) {
	const completed = "Script completed\nWall time 1 seconds\nOutput:\n{}"
	command := codexDone(`{"type":"CommandExecution","id":"e1","command":["bash","-lc","make"],"cwd":"file:///srv/my%20kiln","status":"failed","aggregated_output":"no","exit_code":2}`)
	made := []string{"assistant:  shell[{command make} {workdir /srv/my kiln}]", "result of shell: no +failed +exit 2"}
	checkReadings(t, transcript.Codex, []reading{
		{name: "a command", input: codexScript("tools.exec_command(c)", completed, command), want: made},
		{
			name:  "a command and more",
			input: codexScript("tools.exec_command(c); tools.update_plan(p)", completed, command),
			want:  append(made[:2:2], "assistant:  exec[{code tools.exec_command(c); tools.update_plan(p)}]", "result of exec: {}"),
		},
		{
			name: "a patch",
			input: codexScript("tools.apply_patch(p)", completed, codexDone(`{"type":"FileChange","id":"e2","status":"completed","stdout":"ok","changes":{`+
				`"a":{"type":"add","content":"x\ny\n"},"b":{"type":"delete"},"c":{"type":"update","unified_diff":"-p\n+q\n","move_path":"d"}}}`)),
			want: []string{
				"assistant:  apply_patch[{input *** Begin Patch\n*** Add File: a\n+x\n+y\n*** Delete File: b\n*** Update File: c\n*** Move to: d\n-p\n+q\n*** End Patch}]",
				"result of apply_patch: ok +succeeded create a delete b move c d",
			},
		},
		{
			name:  "a patch that does not fit",
			input: codexScript("tools.apply_patch(p)", "Script failed\nOutput:\nno such line"),
			want:  []string{"assistant:  exec[{input tools.apply_patch(p)}]", "result of exec: no such line +failed +errored"},
		},
		{
			name: "outside a script",
			input: lines(codexStart, codexItem(`{"type":"function_call","name":"exec_command","call_id":"e1"}`), command,
				codexItem(`{"type":"function_call_output","call_id":"e1","output":"as shown"}`)),
			want: []string{"assistant:  exec_command[]", "result of exec_command: as shown +exit 2"},
		},
	})
}

func TestCodexFollowsItsHistoryAcrossFiles(t *testing.T) {
	home := t.TempDir()
	write := func(path, base string, from int, texts ...string) string {
		log := fmt.Sprintf(`{"ordinal":%d,"type":"session_meta","payload":{"history_base":%s}}`, from, base)
		for i, text := range texts {
			log += fmt.Sprintf("\n"+`{"ordinal":%d,%s`, from+i+1, codexSays("user", text, "")[1:])
		}
		path = filepath.Join(home, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	write("archived_sessions/rollout-1-aa.jsonl", "null", 0, "First.", "Rewound.")
	write("sessions/2026/01/01/rollout-2-aa_bb.jsonl", `{"thread_id":"aa","end_ordinal_exclusive":2}`, 2, "Second.", "After the fork.")
	read, err := transcript.ReadFile(write("sessions/2026/02/01/rollout-3-cc.jsonl", `{"thread_id":"bb","end_ordinal_exclusive":4}`, 4, "Third."))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"request: First.", "request: Second.", "request: Third."}, briefs(read.Messages)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, base := range []string{"gone", "dd", "*"} {
		_, err := transcript.ReadFile(write("sessions/2026/02/01/rollout-4-dd.jsonl", `{"thread_id":"`+base+`"}`, 9))
		if err == nil || !strings.Contains(err.Error(), `rollout "`+base+`"`) {
			t.Errorf("with the base %q: error %v", base, err)
		}
	}
}
