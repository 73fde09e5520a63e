package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/pipeline/ledger"
	"github.com/structural-compression/continuum/transcript"
)

const formatFixtures = "../../transcript/testdata"

func TestReportSumsAFolderAndQuotesNothing(t *testing.T) {
	stdout, stderr, status := execute(t, "", "report", "--json", formatFixtures, formatFixtures+"/pi.jsonl")
	var report ledger.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 0 {
		t.Fatalf("status %d, %v, stderr %q", status, err, stderr)
	}
	if want := (transcript.Usage{Uncached: 2005, Cached: 790, Output: 154}); report.Total.Usage != want || len(report.Sessions) != 7 {
		t.Errorf("%d sessions use %+v, want %+v", len(report.Sessions), report.Total.Usage, want)
	}
	table, _, _ := execute(t, "", "report", formatFixtures)
	for _, private := range []string{"timer", "Second summary", "no smaller", "kiln", "testdata"} {
		if strings.Contains(stdout+table, private) {
			t.Errorf("a report holds %q", private)
		}
	}
	if named, _, _ := execute(t, "", "report", "--paths", formatFixtures); !strings.Contains(named, "codex.jsonl") {
		t.Errorf("--paths names no file:\n%s", named)
	}
}

func TestReportFailsWithoutUsage(t *testing.T) {
	for path, want := range map[string]string{"-": "no token usage", "missing.jsonl": "missing.jsonl", t.TempDir(): "no token usage"} {
		if _, stderr, status := execute(t, kilnTalk, "report", path); status != exitFailure || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, stderr %q", path, status, stderr)
		}
	}
}
