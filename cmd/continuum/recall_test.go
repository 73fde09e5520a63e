package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
)

const kilnTalk = `{"role":"user","content":"Fire at cone 6."}
{"role":"assistant","content":"Firing."}
`

func TestRecall(t *testing.T) {
	for _, test := range []struct {
		input, flags, stdout, stderr string
		status                       int
	}{
		{kilnTalk, "--query CONE", "[#1 user]\nFire at cone 6.\n\n", "", 0},
		{kilnTalk, "--from 2 --to 2 --max-chars 19", "[#2 assistant]\nFiri", "--offset 19", 0},
		{kilnTalk, "--from 2 --to 2 --offset 19", "ng.\n\n", "", 0},
		{kilnTalk + `{"ro`, "--from 2", "[#2 assistant]\nFiring.\n\n", "warning: standard input: line 3", 0},
		{kilnTalk, "--question cones --max-chars 40", "[#1 user]\nFire at cone 6.\n\n", "", 0},
		{kilnTalk, "--question a --query b", "", "either", exitUsage},
		{`{"role":"user","content":"PASSWORD=hunter2"}`, "--from 1", "[#1 user]\nPASSWORD=⟦secret⟧\n\n", "", 0},
		{`{"role":"user","content":"PASSWORD=hunter2"}`, "--from 1 --show-secrets", "[#1 user]\nPASSWORD=hunter2\n\n", "", 0},
		{kilnTalk, "--from 3", "", "from 1 to 2", exitFailure},
		{kilnTalk, "", "", "give text", exitUsage},
		{"{", "--from 1", "", "standard input: line 1, column 2", exitFailure},
	} {
		stdout, stderr, status := execute(t, test.input, strings.Fields("recall - "+test.flags)...)
		if stdout != test.stdout || !strings.Contains(stderr, test.stderr) || status != test.status {
			t.Errorf("%s: status %d, stdout %q, stderr %q", test.flags, status, stdout, stderr)
		}
	}
}

func TestRecallGoesOnFromACheckpointsNumbers(t *testing.T) {
	compacted, stderr, status := execute(t, string(sample.Session()), "compact", "-", "--budget", "1000")
	if status != 0 {
		t.Fatal(stderr)
	}
	var span int
	_, header, _ := strings.Cut(compacted, "span=")
	if _, err := fmt.Sscan(header, &span); err != nil {
		t.Fatal(err)
	}
	carried, err := json.Marshal(map[string]string{"role": "user", "content": compacted})
	if err != nil {
		t.Fatal(err)
	}
	stdout, _, _ := execute(t, string(carried)+"\n"+kilnTalk, "recall", "-", "--query", "cone 6")
	if want := fmt.Sprintf("[#%d user]", span+1); !strings.HasPrefix(stdout, want) {
		t.Errorf("got %q, want it under %s", stdout, want)
	}
}
