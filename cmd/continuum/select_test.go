package main

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	const items = `{"id": "intro", "text": "Welcome, everyone."}
{"id": 7, "text": "The launch is delayed."}
{"id": "why", "text": "A supplier is late."}
{"id": "end", "text": "That is all for today, thank you."}
`
	for _, test := range []struct {
		stdin, flags   string
		stdout, stderr string
		status         int
	}{
		{items, "--query launch --budget 6", "7\n", "", 0},
		{items, "--query launch --budget 100", "intro\n7\nwhy\nend\n", "", 0},
		{items, "--query launch --budget 100 --reach 0", "7\n", "", 0},
		{items, "--query launch --budget 1", "", "fits the budget", 0},
		{items, "--query zebra --budget 100", "", "no passage shares a word", 0},
		{items, "--budget 100", "", "--query", exitUsage},
		{items, "--query launch", "", "--budget", exitUsage},
		{items, "--query launch --budget 9 --reach -1", "", "reach", exitUsage},
		{items + "oops", "--query launch --budget 9", "", "standard input: line 5", exitFailure},
	} {
		stdout, stderr, status := execute(t, test.stdin, strings.Fields("select - "+test.flags)...)
		if stdout != test.stdout || status != test.status || !strings.Contains(stderr, test.stderr) || test.stderr == "" && stderr != "" {
			t.Errorf("%s: status %d, stdout %q, stderr %q", test.flags, status, stdout, stderr)
		}
	}
}
