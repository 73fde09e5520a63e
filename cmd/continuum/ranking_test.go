package main

import (
	"strings"
	"testing"
)

func TestAWeightsFileOpensAsPeopleSaveItAndABadOneIsNamed(t *testing.T) {
	const weights = "{\n\"loads\": {\"base\": -4, \"output\": 3}\n}\n"
	with := func(content string) (stdout, stderr string, status int) {
		return execute(t, "", "compact", sampleSession, "--budget", "1500", "--weights", tempFile(t, "mine.json", content))
	}
	byDefault, _, _ := execute(t, "", "compact", sampleSession, "--budget", "1500")
	clean, stderr, status := with(weights)
	if status != 0 || clean == byDefault {
		t.Errorf("the weights have no effect; status %d, %s", status, stderr)
	}
	if saved, stderr, _ := with("\uFEFF" + strings.ReplaceAll(weights, "\n", "\r\n")); saved != clean {
		t.Errorf("a byte order mark or CRLF changes the result: %s", stderr)
	}
	for content, message := range map[string]string{
		"{\n\"loads\": ,}":         "mine.json: line 2",
		`{"loads": {"colour": 1}}`: `mine.json: loads: "colour"`,
	} {
		if stdout, stderr, status := with(content); status != exitUsage || stdout != "" || !strings.Contains(stderr, message) {
			t.Errorf("%s: status %d, stderr %q", content, status, stderr)
		}
	}
}

func TestFocusKeepsWhatItNames(t *testing.T) {
	talk, _ := queueTalk("shop")
	const line = "Who owns the shopcd queue?"
	plain, _, _ := execute(t, talk, "compact", "-", "--budget", "300")
	focused, stderr, _ := execute(t, talk, "compact", "-", "--budget", "300", "--focus", "the owner of shopcd")
	if strings.Contains(plain, line) || !strings.Contains(focused, line) {
		t.Errorf("%s\nwithout the focus:\n%s\nwith it:\n%s", stderr, plain, focused)
	}
}

func TestModelNotesAreOffByDefaultAndVerifyWhenOn(t *testing.T) {
	reply := tempFile(t, "reply.json", `{"atoms": [{"kind": "constraint", "text": "Hands off the records", "quote": "change the journal record format"},
		{"kind": "goal", "quote": "Find out why we gave up"}, {"kind": "anchor", "quote": "0d3aa4f"}, {"kind": "entity", "quote": "Queue.Reschedule"}]}`)
	if result, _ := compactJSON(t, "--budget", "2000", "--atoms", reply); strings.Contains(result.Text, "Hands off") {
		t.Error("a note is shown without being asked for")
	}
	result, _ := compactJSON(t, "--budget", "2000", "--atoms", reply, "--model-notes")
	if !strings.Contains(result.Text, "(unverified): Hands off the records") {
		t.Errorf("no note in\n%s", result.Text)
	}
	if _, stderr, status := execute(t, result.Text, "verify", "-", sampleSession); status != 0 {
		t.Errorf("status %d: %s", status, stderr)
	}
}
