package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
)

func TestSweepRecommendsAFileThatCompactReads(t *testing.T) {
	logs, out := t.TempDir(), t.TempDir()
	for name, data := range map[string][]byte{"session.json": sample.Session(), "notes.txt": []byte("not a log")} {
		if err := os.WriteFile(filepath.Join(logs, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stdout, stderr, status := execute(t, "", "sweep", logs, "--out", out, "--cuts", "2", "--no-ablations",
		"--budget", "700", "--budget", "3000", "--selection-threshold", "0.01:0.04:x2", "--min-keep", "5", "--target-tokens", "700")
	if status != 0 || !strings.HasPrefix(stdout, "6 settings, each on 2 cuts of 1 transcript.") {
		t.Fatalf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
	if !strings.Contains(stderr, "skipped notes.txt") || !strings.Contains(stderr, "2 of 2") {
		t.Errorf("stderr %q", stderr)
	}
	stdout, stderr, _ = execute(t, string(sample.Session()), "compact", "-", "--json", "--config", filepath.Join(out, "recommended.json"))
	if !strings.Contains(stdout, `"budget": 700`) || !strings.Contains(stdout, `"minKeep": 5`) {
		t.Errorf("compact did not use the recommendation; stderr %q", stderr)
	}
}

func TestSweepOfAProblemRecommendsFlagsForCondense(t *testing.T) {
	inProblemFolder(t)
	stdout, stderr, status := execute(t, "", strings.Fields("sweep --points line.csv --budget 1:6:1 --selection-threshold 0,0.5 --min-keep 0,1 --target-retention 0.9")...)
	if status != 0 || !strings.Contains(stdout, "reaches 0.9: --budget 2 --selection-threshold 0 --min-keep 0") {
		t.Fatalf("status %d, stdout %q, stderr %q", status, stdout, stderr)
	}
	if results, _ := os.ReadFile("out/results.csv"); strings.Count(string(results), "\n") != 25 || !strings.Contains(string(results), "\n2,0,0,2,2,") {
		t.Errorf("results.csv is\n%s", results)
	}
	if _, stderr, status := execute(t, "", "sweep", "compare", "out", "out"); status != exitFailure || !strings.Contains(stderr, "not a table from a sweep of conversations") {
		t.Errorf("compare: status %d, stderr %q", status, stderr)
	}
}

func TestSweepErrors(t *testing.T) {
	for _, test := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--selection-threshold", "2"}, exitUsage, "between 0 and 1"},
		{[]string{"--min-keep", "1:2"}, exitUsage, "FROM:TO:STEP"},
		{[]string{"--target-retention", "80"}, exitUsage, "between 0 and 1"},
		{[]string{"--target-compression", "10"}, exitUsage, "a tenth of the size is 0.1"},
		{[]string{"--measure", "probes"}, exitUsage, "needs labels"},
		{[]string{"--measure", "speed"}, exitUsage, "identifiers, requests or probes"},
		{[]string{"--budget", "2.5"}, exitUsage, "whole number"},
		{[]string{"--costs", "c.txt"}, exitUsage, "needs --points"},
		{[]string{"--points", "p.csv", "--cuts", "2"}, exitUsage, "--cuts is for conversations"},
		{[]string{"--cuts", "0"}, exitUsage, "--cuts"},
		{[]string{"sweep.go"}, exitUsage, "not a folder"},
		{[]string{"no-such-folder"}, exitFailure, "no-such-folder"},
		{[]string{t.TempDir()}, exitFailure, "no transcript"},
	} {
		_, stderr, status := execute(t, "", append([]string{"sweep", "--out", t.TempDir()}, test.args...)...)
		if status != test.status || !strings.Contains(stderr, test.want) {
			t.Errorf("%q: status %d, stderr %q", test.args, status, stderr)
		}
	}
}

func TestInterruptedSweepWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	out := t.TempDir()
	var output strings.Builder
	status := run(ctx, []string{"sweep", "--out", out}, nil, &output, &output)
	if files, _ := os.ReadDir(out); status != exitFailure || len(files) > 0 || !strings.Contains(output.String(), "interrupted") {
		t.Errorf("status %d, %d files, output %q", status, len(files), output.String())
	}
}
