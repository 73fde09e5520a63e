package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each top-level folder may import itself and the folders listed for it.
func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/structural-compression/continuum/"
	core := []string{"fem", "kkt", "certify", "condense", "transcript", "atoms", "internal"}
	allowed := map[string][]string{
		"fem": nil, "kkt": nil, "certify": nil, "transcript": nil, "plots": nil,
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
				path, ours := strings.CutPrefix(path, module)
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
