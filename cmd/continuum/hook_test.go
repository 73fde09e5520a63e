package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestHook(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	short := filepath.Join(t.TempDir(), "short.json")
	if err := os.WriteFile(short, []byte(`[{"role": "user", "content": "Hello."}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	event := func(source, path string) string {
		return fmt.Sprintf(`{"hook_event_name": "SessionStart", "source": %q, "transcript_path": %q}`, source, path)
	}
	const long = "../../internal/sample/session.json"
	for _, test := range []struct {
		name, event, stdout, stderr string
		status                      int
	}{
		{"after a compaction", event("compact", long), "## Next Step", "", 0},
		{"at start-up", event("startup", long), "", "", 0},
		{"in a subagent", `{"agent_id": "a",` + event("compact", long)[1:], "", "", 0},
		{"too short to shrink", event("compact", short), `{"systemMessage":"Continuum: no checkpoint`, "cannot shrink", 0},
		{"no log yet", event("compact", "absent.jsonl"), `{"systemMessage":"Continuum: this session has no log`, "", 0},
		{"not a log", event("compact", "hook.go"), "", "hook.go", exitFailure},
		{"no log named", event("compact", ""), "", "transcript_path", exitFailure},
		{"not an event", "{}", "", "hook_event_name", exitFailure},
		{"no input", "", "", "want a hook event", exitFailure},
	} {
		stdout, stderr, status := execute(t, test.event, "hook")
		printed := strings.Contains(stdout, test.stdout) && (stdout == "") == (test.stdout == "")
		if status != test.status || !printed || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%s: status %d, stderr %q, stdout %.80q", test.name, status, stderr, stdout)
		}
	}
}

func TestAMistypedHookDoesNotBlockPrompts(t *testing.T) {
	for _, mistake := range []string{"--no-such-flag", "--budget=0", "argument"} {
		if _, stderr, status := execute(t, `{"hook_event_name": "UserPromptSubmit"}`, "hook", mistake); status != exitFailure {
			t.Errorf("%s: status %d, stderr %q", mistake, status, stderr)
		}
	}
}

func TestPluginReportsTheVersion(t *testing.T) {
	stdout, stderr, status := execute(t, `{"op": "describe", "host": "pi"}`, "plugin")
	if status != 0 || !strings.Contains(stdout, fmt.Sprintf(`"version":%q`, version())) {
		t.Errorf("status %d, stderr %q, stdout %q", status, stderr, stdout)
	}
}
