package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
)

func TestMessagesAsJSON(t *testing.T) {
	const lines = `{"role": "user", "content": "Fire the kiln."}` + "\n" + `{"role": "assistant", "content": "It is hot."}`
	for _, test := range []struct {
		input, flags string
		most         int
		compacted    bool
	}{
		{string(sample.Session()), "--messages --retain-tokens 500 --budget 1000", 4000, true},
		{string(sample.Session()), "--messages --fit 6000", 4000, true},
		{lines, "--fit 100", 100, false},
	} {
		stdout, stderr, status := execute(t, test.input, strings.Fields("compact - --json "+test.flags)...)
		var got struct {
			Messages  json.RawMessage
			Tokens    int
			Compacted bool
			Text      string
			Audit     *struct{ Requests int }
		}
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != 0 {
			t.Fatalf("%s: status %d, %v, stderr %q", test.flags, status, err, stderr)
		}
		if got.Compacted != test.compacted || (got.Audit != nil) != got.Compacted || (got.Text != "") != got.Compacted || got.Tokens > test.most {
			t.Errorf("%s: compacted %v to %d tokens, audit %v", test.flags, got.Compacted, got.Tokens, got.Audit)
		}
		again, _, status := execute(t, string(got.Messages), "compact", "-", "--fit", "6000")
		if status != 0 || again != string(got.Messages) {
			t.Errorf("%s: its messages do not pass through unchanged: status %d", test.flags, status)
		}
	}
}

func TestFitStatuses(t *testing.T) {
	for limit, want := range map[string]int{"0": exitUsage, "-5": exitUsage, "50": exitRefusal} {
		if stdout, stderr, status := execute(t, string(sample.Session()), "compact", "-", "--fit", limit); status != want || stdout != "" {
			t.Errorf("--fit %s: status %d, stderr %q", limit, status, stderr)
		}
	}
}
