package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHook(t *testing.T) {
	short := filepath.Join(t.TempDir(), "short.json")
	if err := os.WriteFile(short, []byte(`[{"role": "user", "content": "Hello."}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	event := func(source, path string) string {
		return fmt.Sprintf(`{"hook_event_name": "SessionStart", "source": %q, "transcript_path": %q}`, source, path)
	}
	const long = "../../internal/sample/session.json"
	for _, test := range []struct {
		name, event string
		checkpoint  bool
		stderr      string
		status      int
	}{
		{"after a compaction", event("compact", long), true, "", 0},
		{"at start-up", event("startup", long), false, "", 0},
		{"in a subagent", `{"agent_id": "a",` + event("compact", long)[1:], false, "", 0},
		{"too short to shrink", event("compact", short), false, "cannot shrink", 0},
		{"no such log", event("compact", "absent.jsonl"), false, "absent.jsonl", exitFailure},
		{"no log named", event("compact", ""), false, "transcript_path", exitFailure},
		{"not an event", "{}", false, "hook_event_name", exitFailure},
		{"no input", "", false, "want a hook event", exitFailure},
	} {
		stdout, stderr, status := execute(t, test.event, "hook")
		if status != test.status || (stdout != "") != test.checkpoint || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%s: status %d, stderr %q, stdout %.80q", test.name, status, stderr, stdout)
		}
	}
}

func TestPluginReportsTheVersion(t *testing.T) {
	stdout, stderr, status := execute(t, `{"op": "describe", "host": "pi"}`, "plugin")
	if status != 0 || !strings.Contains(stdout, fmt.Sprintf(`"version":%q`, version())) {
		t.Errorf("status %d, stderr %q, stdout %q", status, stderr, stdout)
	}
}
