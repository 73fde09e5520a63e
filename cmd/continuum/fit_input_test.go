package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
)

func TestFitRefusesBadArgumentsBeforeItStarts(t *testing.T) {
	set := t.TempDir()
	cases, out := filepath.Join(set, "cases.json"), filepath.Join(set, "weights.json")
	if err := os.WriteFile(cases, []byte(`[{"transcript": "a", "cut": 2, "identifiers": ["x"]}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"would replace the input": {set, "--out", cases},
		"each of --budgets":       {set, "--out", out, "--budgets", "2000,0"},
		"--folds must":            {set, "--out", out, "--folds", "0"},
		"--out is required":       {set},
		"a set is a folder":       {cases, "--out", out},
	} {
		if _, stderr, status := execute(t, "", append([]string{"fit"}, args...)...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%q: status %d, stderr %q", args, status, stderr)
		}
	}
}

func TestAWeightsFileHoldsOneObject(t *testing.T) {
	const weights = `{"loads": {"base": -3}}`
	_, stderr, status := execute(t, weights+"\n"+weights, "compact", "unread.json", "--weights", "-")
	if status != exitUsage || !strings.Contains(stderr, "text after the JSON object") {
		t.Errorf("status %d, stderr %q", status, stderr)
	}
}

func TestAModelOutsideModeExtractIsWarnedOf(t *testing.T) {
	_, stderr, status := execute(t, string(sample.Session()), "compact", "-", "--budget", "500", "--model", "mine")
	if status != 0 || !strings.Contains(stderr, "without --mode extract") {
		t.Errorf("status %d, stderr %q", status, stderr)
	}
}
