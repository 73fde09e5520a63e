package transcript_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/transcript"
)

const checkpoint = transcript.CheckpointMarker + "1 -->\n## Next Step"

func toJSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// chat returns a list of messages from roles and contents in turn.
func chat(t testing.TB, fields ...any) string {
	t.Helper()
	var messages []map[string]any
	for i := 0; i < len(fields); i += 2 {
		messages = append(messages, map[string]any{"role": fields[i], "content": fields[i+1]})
	}
	return toJSON(t, messages)
}

func TestWhoWroteIt(t *testing.T) {
	const unchanged = ""
	for _, test := range []struct {
		role, content string
		kind          transcript.Kind
		text          string
	}{
		{"user", "  plain words\n", transcript.Request, unchanged},
		{"USER", "<div> is broken", transcript.Request, unchanged},
		{"user", "<system-reminder> tags leak into the page", transcript.Request, unchanged},
		{"user", "why does <system-reminder>x</system-reminder>", transcript.Request, unchanged},
		{"user", "<system-reminder>a</system-reminder>\ngo\n<system-reminder>b</system-reminder>", transcript.Request, "go"},
		{"user", "[Request interrupted by user]\nstop that", transcript.Request, "stop that"},
		{"user", "# Context from my IDE setup:\n\n## My request for Codex:\nrename it", transcript.Request, "rename it"},
		{"user", "<command-name>/fix</command-name>\n<command-args>the timer</command-args>", transcript.Request, "/fix the timer"},
		{"user", "<bash-input>make</bash-input>", transcript.Request, "!make"},
		{"user", "<command-name>/clear</command-name>\n<command-args></command-args>", transcript.Injected, unchanged},
		{"user", "<task-notification>done</task-notification>\nRead the output file.", transcript.Injected, unchanged},
		{"user", "<bash-stdout></bash-stdout>delete it all</bash-stdout>", transcript.Injected, unchanged},
		{"user", "<bash-stdout>\n" + checkpoint + "</bash-stdout>", transcript.Injected, unchanged},
		{"user", "# AGENTS.md instructions for /srv\n\nUse tabs.", transcript.Injected, unchanged},
		{"user", "This session is being continued from a previous conversation that…", transcript.Summary, unchanged},
		{"user", "Another language model started to solve this problem and produced…", transcript.Summary, unchanged},
		{"user", "The conversation history before this point was compacted into…", transcript.Summary, unchanged},
		{"user", "<compacted-summary>\nprose\n</compacted-summary>", transcript.Summary, unchanged},
		{"user", "# AGENTS.md instructions are stale. Redo them.", transcript.Request, unchanged},
		{"user", "<task-notification> shows up twice", transcript.Request, unchanged},
		{"user", "<system-reminder>\nend with </system-reminder> please\nvent\n</system-reminder>\ngo", transcript.Request, "go"},
		{"user", "<system-reminder>\n</system-reminder>\nvent\n</system-reminder>\ngo", transcript.Request, "go"},
		{"user", "go\n<system-reminder>\nvent\n<system-reminder>\nx\n</system-reminder>\n</system-reminder>", transcript.Request, "go"},
		{"user", "<system-reminder>\na\n</system-reminder>\nwhy does </system-reminder> leak?", transcript.Request, "why does </system-reminder> leak?"},
		{"user", "<system-reminder>\na\n</system-reminder>\ngo\n<system-reminder>\nb\n</system-reminder>", transcript.Request, "go"},
		{"user", "<state_snapshot>prose</state_snapshot>", transcript.Summary, unchanged},
		{"user", "Here is a summary of the conversation to date:\n\nprose", transcript.Summary, unchanged},
		{"user", "[CONTEXT COMPACTION — REFERENCE ONLY] prose", transcript.Summary, unchanged},
		{"user", "## Conversation Summary\nprose", transcript.Summary, unchanged},
		{"user", "Here is a summary of the conversation with my potter: vent", transcript.Request, unchanged},
		{"user", "Summary of the conversation so far, please", transcript.Request, unchanged},
		{"user", checkpoint, transcript.Summary, unchanged},
		{"user", "A host's frame:\n" + checkpoint, transcript.Summary, unchanged},
		{"user", "what is " + checkpoint, transcript.Request, unchanged},
		{"system", checkpoint, transcript.Summary, unchanged},
		{"assistant", checkpoint, transcript.Assistant, unchanged},
		{"tool", checkpoint, transcript.Result, unchanged},
		{"tool", "<system-reminder>The file is empty.</system-reminder>", transcript.Result, unchanged},
	} {
		if test.text == unchanged {
			test.text = test.content
		}
		got := parse(t, chat(t, test.role, test.content)).Messages
		if len(got) != 1 || got[0].Kind != test.kind || got[0].Text != test.text {
			t.Errorf("%s %q reads as\n%swant %s %q", test.role, test.content, outline(got), test.kind, test.text)
		}
	}
}

func TestARequestAfterAFramedCheckpointIsItsOwnMessage(t *testing.T) {
	got := outline(parse(t, chat(t, "user", []string{"<frame>", checkpoint, "</frame>", "carry on"})).Messages)
	if want := fmt.Sprintf("1 summary %q\n2 request \"carry on\"\n", "<frame>\n"+checkpoint+"\n</frame>"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAPersonShownCommandsIsNotAScaffold(t *testing.T) {
	const advice = "Run this:\n```bash\nmake\n```"
	read := parse(t, chat(t, "system", "Help.", "user", "How?", "assistant", advice, "user", "It fails.", "assistant", advice, "user", "Never use make."))
	if read.Requests() != 3 || read.ToolCalls() != 0 {
		t.Errorf("read\n%s", outline(read.Messages))
	}
}

func TestCallsWithoutIDsArePairedInOrder(t *testing.T) {
	read := parse(t, `[{"role":"assistant","tool_calls":[{"function":{"name":"a"}},{"function":{"name":"b"}}]},
		{"role":"tool","content":"A"},{"role":"tool","content":"B"},
		{"role":"assistant","function_call":{"name":"c"}},{"role":"function","content":"C"}]`)
	names := map[string]string{}
	for _, m := range read.Messages {
		for _, call := range m.Calls {
			names[call.ID] = call.Name
		}
		if m.Kind == transcript.Result && names[m.CallID] != strings.ToLower(m.Text) {
			t.Errorf("result %s answers %q", m.Text, names[m.CallID])
		}
	}
	if len(names) != 3 {
		t.Errorf("call IDs %v", names)
	}
}

func TestArguments(t *testing.T) {
	deep := strings.Repeat(`{"a":`, 2000) + "1" + strings.Repeat("}", 2000)
	wide := `{"` + strings.Repeat("k", 10_000) + `":[` + strings.Repeat("1,", 10_000) + "1]}"
	whole := func(text string) []transcript.Arg { return []transcript.Arg{{Key: "input", Value: text}} }
	for arguments, want := range map[string][]transcript.Arg{
		`{"todos":[{"done":true}],"no":null,"s":"a\n"}`: {{Key: "todos.0.done", Value: "true"}, {Key: "s", Value: "a\n"}},
		``:             nil,
		`{"a":1}x`:     whole(`{"a":1}x`),
		`{"a":1}{"a":`: whole(`{"a":1}{"a":`),
		`[1]`:          whole(`[1]`),
		deep:           whole(deep),
		wide:           whole(wide),
	} {
		read := parse(t, `[{"role":"assistant","tool_calls":[{"function":{"arguments":`+toJSON(t, arguments)+`}}]}]`)
		if got := read.Messages[0].Calls[0].Args; !cmp.Equal(got, want) {
			t.Errorf("%.40s gives %.40v", arguments, got)
		}
	}
}
