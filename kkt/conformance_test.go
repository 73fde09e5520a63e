package kkt_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/kkt"
	"github.com/structural-compression/continuum/kkt/kkttest"
	"github.com/structural-compression/continuum/kkt/mtx"
)

func eachSolver(t *testing.T, test func(t *testing.T, solver kkt.Solver)) {
	for _, name := range kkt.Names() {
		solver, err := kkt.ByName(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) { test(t, solver) })
	}
}

func TestConformance(t *testing.T) { eachSolver(t, kkttest.Run) }

func TestCollectionMatrices(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(shareddata.Path(t, "matrices"), "*.mtx"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no matrices: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := readProblem(t, path)
			eachSolver(t, func(t *testing.T, solver kkt.Solver) {
				solution, err := kkt.Solve(t.Context(), p, solver)
				if err != nil {
					t.Fatal(err)
				}
				residual := backwardError(p, solution)
				t.Logf("backward error %.1e, %+v", residual, solution.Stats)
				if !(residual <= 1e-10) {
					t.Fail()
				}
			})
		})
	}
}

func readProblem(t *testing.T, path string) kkt.Problem {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	k, err := mtx.Read(file, path)
	if err != nil {
		t.Fatal(err)
	}
	n, _ := k.Dims()
	f := slices.Repeat([]float64{1}, n)
	if rhs, err := os.Open(strings.TrimSuffix(path, "mtx") + "rhs"); err == nil {
		defer rhs.Close()
		if f, err = mtx.ReadVector(rhs, rhs.Name()); err != nil {
			t.Fatal(err)
		}
	}
	return kkt.Problem{K: k, F: f}
}
