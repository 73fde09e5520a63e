package compare_test

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/benchmarks/solvers/compare"
	"github.com/structural-compression/continuum/kkt"
)

func TestRunPrintsEverySolverAndPlots(t *testing.T) {
	dir := t.TempDir()
	singular := filepath.Join(dir, "singular.mtx")
	if err := os.WriteFile(singular, []byte("%%MatrixMarket matrix array real symmetric\n2 2\n1\n-1\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	own := compare.Contender{Name: "mine", Setups: []kkt.Solver{kkt.CG{MaxIterations: 1}, kkt.CG{}}}
	var out strings.Builder
	if err := compare.Run(t.Context(), []string{"-max", "300", "-runs", "2", "-plots", dir, singular}, &out, io.Discard, own); err != nil {
		t.Fatal(err)
	}
	for _, solver := range []string{"auto", "sparse", "cg", "dense", "bowman", "jacobi", "mine"} {
		for _, want := range []string{`mesh 17x17 +289  ` + solver + `.* \de-1\d `, `singular +` + solver + ` +failed`} {
			if !regexp.MustCompile(want).MatchString(out.String()) {
				t.Errorf("no row matches %q in\n%s", want, &out)
			}
		}
	}
	if profile, err := os.ReadFile(filepath.Join(dir, "solvers-profile.svg")); err != nil || !strings.Contains(string(profile), "mine") {
		t.Errorf("the profile lacks the caller's solver, or error %v", err)
	}
	if figures, _ := filepath.Glob(filepath.Join(dir, "solvers-*.svg")); len(figures) != 4 {
		t.Errorf("figures: %v", figures)
	}
}

func TestRunRejectsUnknownNames(t *testing.T) {
	for _, flag := range []string{"-suite", "-solvers"} {
		if err := compare.Run(t.Context(), []string{flag, "lu"}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), `"lu"`) {
			t.Errorf("%s: got error %v", flag, err)
		}
	}
}
