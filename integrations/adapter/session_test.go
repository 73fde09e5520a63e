package adapter

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type object = map[string]any

const rule = "Never change the schema of the invoices table."

func textBlocks(text string) []object { return []object{{"type": "text", "text": text}} }

// harnessMessages returns a conversation as the Harness holds it: a request, then
// reads whose output is made of filler. In the newer shape, the system prompt leads
// and results have a role of their own.
func harnessMessages(reads int, filler string, newer bool) []object {
	var messages []object
	add := func(role, kind string, content []object) object {
		m := object{"id": fmt.Sprint("m", len(messages)), "role": role, "source": object{"kind": kind}, "content": content}
		messages = append(messages, m)
		return m
	}
	if newer {
		add("system", "plugin", textBlocks("You are a coding agent."))
	}
	add("user", "user", textBlocks("Find out why the nightly export is slow. "+rule))
	for i := range reads {
		id := fmt.Sprint("call", i)
		var output strings.Builder
		for line := range 30 {
			fmt.Fprintf(&output, "night %d batch %d: %s\n", i, line, filler)
		}
		add("assistant", "model", append(textBlocks(fmt.Sprintf("Night %d is slow because of %s.", i, filler)),
			object{"type": "tool-call", "id": id, "name": "read", "arguments": fmt.Sprintf(`{"file_path":"night%d.log"}`, i)}))
		if newer {
			add("tool", "tool", textBlocks(output.String()))["toolCallId"] = id
		} else {
			add("user", "tool", []object{{"type": "tool-result", "toolCallId": id, "content": textBlocks(output.String())}})
		}
	}
	return messages
}

// harnessEvent returns the event that appends a message to a log.
func harnessEvent(seq int, m object) object {
	event := object{"type": "user/message", "seq": seq, "surfaceOp": "append", "data": m}
	switch m["source"].(object)["kind"] {
	case "model":
		event["type"], event["data"] = "assistant/message", object{"message": m}
	case "tool":
		event["type"], event["data"] = "tool/result", object{"message": m}
	}
	return event
}

// harnessLog returns a log of the messages, followed by further events.
func harnessLog(messages []object, more ...object) []object {
	records := []object{{"type": "session", "version": 0, "id": "session-1", "cwd": "/work"}}
	for seq, m := range messages {
		records = append(records, harnessEvent(seq, m))
	}
	return append(records, more...)
}

func writeLines(t *testing.T, name string, records []object) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(jsonLines(t, records...)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func jsonLines(tb testing.TB, records ...object) string {
	tb.Helper()
	var b strings.Builder
	for _, record := range records {
		if err := json.NewEncoder(&b).Encode(record); err != nil {
			tb.Fatal(err)
		}
	}
	return b.String()
}

// answer is all that Serve wrote for one request.
type answer struct {
	Result  compiled
	Error   *failure
	Extract *extraction
}

// serve sends a request, and any replies to what Serve asks in turn.
func serve(t *testing.T, lines ...object) answer {
	t.Helper()
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(jsonLines(t, lines...)), &out, "v1"); err != nil {
		t.Fatal(err)
	}
	var a answer
	for line := range strings.Lines(out.String()) {
		if err := json.Unmarshal([]byte(line), &a); err != nil {
			t.Fatal(err)
		}
	}
	return a
}

func compactRequest(span []object, spanTokens int, config object) object {
	return object{"op": "compact", "host": "dsh", "config": config, "input": object{"messages": span}, "spanTokens": spanTokens}
}

func deterministic() object { return object{"mode": "deterministic"} }
