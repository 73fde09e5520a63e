package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const modulePrefix = "github.com/structural-compression/continuum/"

// Each top-level folder may import itself and the folders listed for it.
func TestImportsRunOneWay(t *testing.T) {
	core := []string{"fem", "kkt", "certify", "condense", "transcript", "atoms", "internal"}
	allowed := map[string][]string{
		"fem": nil, "kkt": nil, "certify": nil, "plots": nil,
		"transcript":   {"internal"},
		"condense":     {"fem", "kkt", "certify"},
		"atoms":        {"transcript", "internal"},
		"pipeline":     core,
		"integrations": slices.Concat(core, []string{"pipeline"}),
		"experiments":  slices.Concat(core, []string{"pipeline", "plots"}),
	}
	for top, others := range allowed {
		err := filepath.WalkDir(filepath.Join("..", top), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if entry.Name() == "node_modules" {
				return filepath.SkipDir
			}
			pkg, _ := build.ImportDir(dir, 0) // a folder without Go files has no imports
			for _, path := range pkg.Imports {
				path, ours := strings.CutPrefix(path, modulePrefix)
				if target, _, _ := strings.Cut(path, "/"); ours && target != top && !slices.Contains(others, target) {
					t.Errorf("%s imports %s", dir, path)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

// reach adds the project's packages that a package imports, directly or through others.
func reach(t *testing.T, path string, reached map[string]bool) {
	t.Helper()
	pkg, err := build.ImportDir(filepath.Join("..", path), 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, imported := range pkg.Imports {
		if imported, ours := strings.CutPrefix(imported, modulePrefix); ours && !reached[imported] {
			reached[imported] = true
			reach(t, imported, reached)
		}
	}
}

// What is true must not depend on what is worth keeping, or new weights would fail old checkpoints.
func TestFactsAndTheVerifierDoNotReachTheRanker(t *testing.T) {
	for _, path := range []string{"atoms/state", "atoms/layout", "pipeline/checkpoint"} {
		reached := map[string]bool{}
		reach(t, path, reached)
		if !reached["transcript"] {
			t.Errorf("the imports of %s were not followed", path)
		}
		for _, ranker := range []string{"atoms", "atoms/llm", "condense", "pipeline", "pipeline/passages"} {
			if reached[ranker] {
				t.Errorf("%s depends on %s", path, ranker)
			}
		}
	}
}
