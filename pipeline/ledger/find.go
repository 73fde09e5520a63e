package ledger

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// FindLogs returns the JSON and JSON Lines files under dir, compressed or not,
// in lexical order. Where the Harness keeps several generations of a session's
// log, only the highest counts. Folders that cannot be read are an error.
func FindLogs(dir string) ([]string, error) {
	type candidate struct {
		path       string
		generation int
	}
	newest := map[string]candidate{} // by path without generation or compression
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return &fs.PathError{Op: "search", Path: dir, Err: err}
		}
		if entry.IsDir() && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		key, generation, ok := logName(name)
		if best, seen := newest[key]; ok && !entry.IsDir() && (!seen || generation > best.generation) {
			newest[key] = candidate{filepath.Join(dir, filepath.FromSlash(name)), generation}
		}
		return nil
	})
	paths := make([]string, 0, len(newest))
	for _, c := range newest {
		paths = append(paths, c.path)
	}
	slices.Sort(paths)
	return paths, err
}

// logName splits the name of a log into what its copies share and its generation.
func logName(name string) (key string, generation int, ok bool) {
	if slices.Contains([]string{".gz", ".zst", ".zstd"}, strings.ToLower(path.Ext(name))) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	dir, base := path.Split(name)
	if version, found := strings.CutPrefix(strings.TrimSuffix(base, ".jsonl"), "session.v"); found {
		if generation, err := strconv.Atoi(version); err == nil {
			return dir + "session.jsonl", generation, true
		}
	}
	return name, 0, slices.Contains([]string{".json", ".jsonl", ".ndjson", ".traj"}, strings.ToLower(path.Ext(name)))
}
