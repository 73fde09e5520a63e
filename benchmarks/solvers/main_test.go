package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestRunPrintsEverySolverAndPlots(t *testing.T) {
	dir := t.TempDir()
	singular := filepath.Join(dir, "singular.mtx")
	if err := os.WriteFile(singular, []byte("%%MatrixMarket matrix array real symmetric\n2 2\n1\n-1\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), []string{"-max", "300", "-runs", "2", "-plots", dir, singular}, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	for _, solver := range []string{"auto", "sparse", "cg", "dense", "bowman"} {
		for _, want := range []string{`mesh 17x17 +289  ` + solver + `.* \de-1\d `, `singular +` + solver + ` +failed`} {
			if !regexp.MustCompile(want).MatchString(out.String()) {
				t.Errorf("no row matches %q in\n%s", want, &out)
			}
		}
	}
	if figures, _ := filepath.Glob(filepath.Join(dir, "solvers-*.svg")); len(figures) != 3 {
		t.Errorf("figures: %v", figures)
	}
}

func TestRunRejectsUnknownNames(t *testing.T) {
	for _, flag := range []string{"-suite", "-solvers"} {
		if err := run(t.Context(), []string{flag, "lu"}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), `"lu"`) {
			t.Errorf("%s: got error %v", flag, err)
		}
	}
}
