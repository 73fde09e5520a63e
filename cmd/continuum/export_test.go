package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/kkt"
)

func TestWhatIsExportedCanBeSolved(t *testing.T) {
	for _, structure := range []string{"foundation", "reference"} {
		folder := filepath.Join(t.TempDir(), "new", "span")
		in := func(name string) string { return filepath.Join(folder, name) }
		if _, stderr, status := execute(t, string(sample.Session()), "export", "-", "--out", folder, "--structure", structure); status != 0 {
			t.Fatalf("%s: %s", structure, stderr)
		}
		stdout, stderr, _ := execute(t, "", "solve", in("K.mtx"), "--rhs", in("f.mtx"), "--constraints", in("C.mtx"), "--values", in("d.mtx"), "--json")
		var got kkt.Solution
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || len(got.U) < 3 {
			t.Errorf("%s: %q, %q", structure, stdout, stderr)
		}
	}
}

func TestExportKeepsItsInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.mtx")
	if err := os.WriteFile(path, sample.Session(), 0o600); err != nil {
		t.Fatal(err)
	}
	_, stderr, status := execute(t, "", "export", path, "--out", filepath.Dir(path))
	if left, _ := os.ReadDir(filepath.Dir(path)); status != exitUsage || !strings.Contains(stderr, "would replace") || len(left) != 1 {
		t.Errorf("status %d, %d files, %q", status, len(left), stderr)
	}
}
