package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/kkt"
)

const (
	marketBanner = "%%MatrixMarket matrix coordinate real "
	groundedPair = marketBanner + "symmetric\n2 2 3\n1 1 2\n2 1 -1\n2 2 1\n"
	floatingPair = marketBanner + "symmetric\n2 2 3\n1 1 1\n2 1 -1\n2 2 1\n"
)

func marketFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSolvePrintsOneNumberALine(t *testing.T) {
	for want, args := range map[string][]string{
		"2\n3\n":     {"solve", "-"},
		"1 2\n1 4\n": {"solve", "-", "--rhs", marketFile(t, "1 0\n0 2\n")},
		"0.25\n0\n":  {"solve", "--rhs", marketFile(t, "0.5\n-0.25\n"), "-", "--solver", "sparse"},
	} {
		if stdout, stderr, status := execute(t, groundedPair, args...); status != 0 || stdout != want {
			t.Errorf("%v: status %d, stdout %q, stderr %q", args, status, stdout, stderr)
		}
	}
}

func TestSolveWithConstraintsAsJSON(t *testing.T) {
	stdout, stderr, _ := execute(t, "5", "solve", marketFile(t, floatingPair), "--json", "--solver", "cg",
		"--constraints", marketFile(t, marketBanner+"general\n1 2 1\n1 1 1\n"), "--values", "-")
	var got kkt.Solution
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatal(err, stderr)
	}
	if !slices.Equal(got.U, []float64{5, 6}) || !slices.Equal(got.Lambda, []float64{2}) || got.Stats.Solver != "cg" {
		t.Errorf("got %+v", got)
	}
}

func TestSolveDiagnosesEachRightHandSide(t *testing.T) {
	stdout, stderr, _ := execute(t, groundedPair, "solve", "-", "--diagnose", "--solver", "cg", "--rhs", marketFile(t, "1 0\n0 2\n"))
	if strings.Count(stdout, "\n") != 2 {
		t.Fatal(stdout, stderr)
	}
	for line := range strings.Lines(stdout) {
		var got kkt.Solution
		if err := json.Unmarshal([]byte(line), &got); err != nil {
			t.Fatal(err)
		}
		if d := got.Stats.Diagnostics; d == nil || len(d.History) == 0 || d.Condition < 5 {
			t.Errorf("got %s", line)
		}
	}
}

func TestSolveExplainsWhatIsWrong(t *testing.T) {
	for _, test := range []struct {
		stdin   string
		args    []string
		status  int
		mention string
	}{
		{floatingPair, []string{"-"}, exitFailure, "standard input: kkt: system is singular"},
		{marketBanner + "general\n2 2 1\n1 2 1\n", []string{"-"}, exitFailure, "not symmetric"},
		{groundedPair + "2 2 1\n", []string{"-"}, exitFailure, "standard input:6: more entries"},
		{groundedPair, []string{"-", "--rhs", marketFile(t, "1 2 3")}, exitFailure, "input.txt:1: the file has 3 values"},
		{groundedPair, []string{"-", "--rhs", marketFile(t, "1 2\n3 4"), "--constraints", marketFile(t, marketBanner+"general\n1 2 1\n1 1 1\n"),
			"--values", marketFile(t, "1 2 3")}, exitFailure, "has 2 columns"},
		{"", []string{"absent.mtx"}, exitFailure, "absent.mtx"},
		{"", []string{"-", "--solver", "lu"}, exitUsage, "auto, dense, sparse, cg"},
		{"", []string{"-", "--rhs", "-"}, exitUsage, "only one file"},
		{"", []string{"-", "--values", "d"}, exitUsage, "needs --constraints"},
	} {
		stdout, stderr, status := execute(t, test.stdin, append([]string{"solve"}, test.args...)...)
		if stdout != "" || status != test.status || !strings.Contains(stderr, test.mention) {
			t.Errorf("%v: status %d, stdout %q, stderr %q", test.args, status, stdout, stderr)
		}
	}
}
