package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline"
)

const sampleSession = "../../internal/sample/session.json"

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func compactJSON(t *testing.T, args ...string) (result pipeline.Result, stderr string) {
	t.Helper()
	stdout, stderr, status := execute(t, "", append([]string{"compact", sampleSession, "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &result); status != 0 || err != nil {
		t.Fatalf("status %d, %v: %s", status, err, stderr)
	}
	return result, stderr
}

func TestVerifyAcceptsACheckpointAndRejectsTampering(t *testing.T) {
	text, _, _ := execute(t, "", "compact", "--budget", "2000", sampleSession)
	asJSON, _, _ := execute(t, "", "compact", "--budget", "2000", "--json", sampleSession)
	nextStep := strings.Split(text, "\n")[4] + "\n"
	for name, c := range map[string]struct {
		checkpoint string
		status     int
	}{
		"as written":        {text, 0},
		"as JSON":           {asJSON, 0},
		"saved by Notepad":  {"\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), 0},
		"a changed word":    {strings.Replace(text, "never change", "always change", 1), exitRefusal},
		"a changed speaker": {strings.Replace(text, "] assistant", "] user", 1), exitRefusal},
		"a removed support": {strings.Replace(text, nextStep, "", 1), exitRefusal},
		"prose":             {"The user wants pauses.", exitRefusal},
	} {
		if _, stderr, status := execute(t, c.checkpoint, "verify", "-", sampleSession); status != c.status {
			t.Errorf("%s: status %d, %s", name, status, stderr)
		}
	}
}

func TestCompactRejectsBadInputWithoutOutput(t *testing.T) {
	unknownKey := tempFile(t, "config.json", `{"minkep": 2}`)
	for _, c := range []struct {
		stdin, args string
		status      int
		message     string
	}{
		{"", "-", exitFailure, "standard input"},
		{"hello", "-", exitFailure, "standard input"},
		{"[]", "-", exitFailure, "messages"},
		{`[{"role": "user", "content": "Hi"}]`, "-", exitRefusal, "cannot shrink"},
		{"", sampleSession + " --budget 20", exitRefusal, "budget too small"},
		{"", sampleSession + " --mode off", exitRefusal, "off"},
		{"", sampleSession + " --budget 0", exitUsage, "--budget"},
		{"", sampleSession + " --selection-threshold NaN", exitUsage, "selectionThreshold"},
		{"", sampleSession + " --mode extract", exitUsage, "--endpoint"},
		{"", sampleSession + " --config " + unknownKey, exitUsage, "config.json: minkep"},
		{"", sampleSession + " --out " + sampleSession, exitUsage, "replace the input"},
		{"", "absent.json", exitFailure, "absent.json"},
	} {
		t.Setenv("CONTINUUM_ENDPOINT", "")
		stdout, stderr, status := execute(t, c.stdin, append([]string{"compact"}, strings.Fields(c.args)...)...)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.message) {
			t.Errorf("%q %s: status %d, stdout %q, stderr %q", c.stdin, c.args, status, stdout, stderr)
		}
	}
}

func TestFlagsWinOverTheConfigFile(t *testing.T) {
	config := tempFile(t, "config.json", "\uFEFF{\"budget\": 900,\r\n\"minKeep\": 3}")
	result, _ := compactJSON(t, "--config", config, "--min-keep", "5")
	if audit := result.Audit; audit.Budget != 900 || audit.MinKeep != 5 || audit.Requests == 0 || !audit.Certificate.CondensationExact {
		t.Errorf("%+v", audit)
	}
}

func TestMessagesOutCanBeCompactedAgain(t *testing.T) {
	out := filepath.Join(t.TempDir(), "smaller.json")
	if stdout, stderr, status := execute(t, "", "compact", sampleSession, "--messages", "--budget", "3000", "-o", out); status != 0 || stdout != "" {
		t.Fatalf("status %d: %s", status, stderr)
	}
	text, stderr, _ := execute(t, "", "compact", out, "--budget", "1500")
	if !strings.Contains(text, "never change the journal record format") || !strings.Contains(text, "* [111] user") {
		t.Errorf("%s%s", stderr, text)
	}
}

func TestExtractModeUsesTheModelOrASavedReply(t *testing.T) {
	const key = "test-key-that-must-stay-private"
	reply := `{"atoms": [{"kind": "constraint", "quote": "change the journal record format"}, {"kind": "goal", "quote": "Find out why we gave up"},
		{"kind": "anchor", "quote": "0d3aa4f"}, {"kind": "next_step", "quote": "it needs a ` + "`Queue.Reschedule`" + ` method"}]}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+key {
			http.Error(w, "bad key "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		content, _ := json.Marshal(reply)
		_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "stop", "message": {"content": `+string(content)+`}}], "usage": {"prompt_tokens": 50, "prompt_cache_hit_tokens": 40}}`)
	}))
	defer server.Close()
	t.Setenv("CONTINUUM_ENDPOINT", server.URL)
	t.Setenv("CONTINUUM_MODEL", "mock")
	t.Setenv("CONTINUUM_API_KEY", key)

	called, _ := compactJSON(t, "--mode", "extract")
	saved, _ := compactJSON(t, "--atoms", tempFile(t, "reply.json", reply))
	if called.Audit.Mode != pipeline.ModeExtract || called.Audit.Extraction.Usage.Cached != 40 || saved.Text != called.Text {
		t.Errorf("called %+v, saved %+v", called.Audit, saved.Audit)
	}
	refused, stderr := compactJSON(t, "--mode", "extract", "--api-key", "wrong-"+key)
	if len(refused.Audit.StepsDown) != 1 || !strings.Contains(stderr, "401") || strings.Contains(stderr+refused.Audit.StepsDown[0].Reason, key) {
		t.Errorf("%v, %s", refused.Audit.StepsDown, stderr)
	}
	if help, _, _ := execute(t, "", "compact", "--help"); strings.Contains(help, key) {
		t.Error("help prints the key")
	}
}
