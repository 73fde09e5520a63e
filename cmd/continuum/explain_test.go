package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
)

func TestExplainAgreesWithCompact(t *testing.T) {
	session := string(sample.Session())
	var compacted struct {
		Audit struct{ Kept, Candidates int }
	}
	stdout, _, _ := execute(t, session, "compact", "-", "--budget", "900", "--json")
	if err := json.Unmarshal([]byte(stdout), &compacted); err != nil {
		t.Fatal(err)
	}
	kept, all := compacted.Audit.Kept, compacted.Audit.Candidates
	plot := filepath.Join(t.TempDir(), "profile.svg")
	stdout, stderr, _ := execute(t, session, "explain", "-", "--budget", "900", "--all", "--plot", plot)
	fates := map[string]int{}
	for line := range strings.Lines(stdout) {
		if columns := strings.Split(line, "  "); strings.HasPrefix(line, "#") {
			fates[strings.Fields(strings.Join(columns[1:], " "))[0]]++
		}
	}
	if !strings.HasPrefix(stdout, fmt.Sprintf("Kept %d of %d ", kept, all)) || fates["kept"] != kept || fates["dropped"] != all-kept {
		t.Errorf("compact kept %d of %d, and explain lists %v; stderr %q", kept, all, fates, stderr)
	}
	if svg, err := os.ReadFile(plot); !strings.Contains(string(svg), fmt.Sprintf("dropped (%d)", all-kept)) {
		t.Errorf("the plot does not count the dropped items; error %v", err)
	}
}

func TestExplainFilters(t *testing.T) {
	var explained struct {
		Items []struct {
			Seq          int
			Text, Reason string
		}
	}
	explain := func(filters ...string) {
		stdout, stderr, _ := execute(t, string(sample.Session()), append([]string{"explain", "-", "--budget", "900", "--json"}, filters...)...)
		if err := json.Unmarshal([]byte(stdout), &explained); err != nil || len(explained.Items) == 0 {
			t.Fatalf("%q: no items; error %v, stderr %q", filters, err, stderr)
		}
	}
	explain("--query", "JOURNAL")
	seq := explained.Items[0].Seq
	explain("--query", "JOURNAL", "--message", fmt.Sprint(seq))
	for _, item := range explained.Items {
		if item.Seq != seq || item.Reason == "" || !strings.Contains(strings.ToLower(item.Text), "journal") {
			t.Errorf("item %+v", item)
		}
	}
	if stdout, _, _ := execute(t, string(sample.Session()), "explain", "-", "--query", "no such words"); !strings.Contains(stdout, "No candidate matches") {
		t.Errorf("stdout %q", stdout)
	}
}

func TestExplainShowsNoCredentialsOrControlCodes(t *testing.T) {
	const secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
	conversation := `[{"role": "assistant", "content": "` + strings.Repeat("The deployment went well. ", 200) + `"},
		{"role": "user", "content": "Use \u001b[2J ` + secret + ` to publish."}]`
	for _, format := range []string{"--all", "--json"} {
		stdout, stderr, _ := execute(t, conversation, "explain", "-", format)
		if !strings.Contains(stdout, "to publish") || strings.Contains(stdout, secret[4:20]) || strings.Contains(stdout, "\x1b") {
			t.Errorf("%s: stdout %q, stderr %q", format, stdout, stderr)
		}
	}
}

func TestExplainReportsARefusal(t *testing.T) {
	if _, stderr, status := execute(t, string(sample.Session()), "explain", "-", "--budget", "5"); status != exitRefusal {
		t.Errorf("status %d, stderr %q", status, stderr)
	}
}

func TestExplainWarnsAsCompactDoes(t *testing.T) {
	unknown := `[{"role":"user","content":[{"type":"hologram"}]},` + strings.TrimPrefix(strings.TrimSpace(string(sample.Session())), "[")
	args := []string{"-", "--budget", "900", "--focus", "zyzzyva"}
	_, want, _ := execute(t, unknown, append([]string{"compact"}, args...)...)
	_, got, status := execute(t, unknown, append([]string{"explain"}, args...)...)
	if status != 0 || got != want || strings.Count(got, "warning:") != 2 {
		t.Errorf("status %d: explain says %q, and compact %q", status, got, want)
	}
}
