package transcript

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// codexHistory returns the lines of a rollout after those that it inherits. A rewind
// or a fork starts a new file, which names the one that it goes on from, and how far.
func codexHistory(in *Input) ([]value, error) {
	lines, size := in.records, len(in.document)
	seen := map[string]bool{}
	for oldest, end := in, math.MaxInt; len(oldest.records) > 0; {
		base := oldest.records[0].get("payload", "history_base")
		id := base.get("thread_id").text()
		if id == "" {
			break
		}
		path := findRollout(in.path, id)
		if path == "" || seen[id] {
			return nil, fmt.Errorf("this Codex log goes on from the rollout %.40q, which was not found; give its path in Codex's sessions folder, or put both in one folder", id)
		}
		seen[id] = true
		var err error
		if oldest, err = readRollout(path); err != nil {
			return nil, err
		}
		if size += len(oldest.document); size > MaxBytes {
			return nil, tooLarge()
		}
		end = min(end, base.get("end_ordinal_exclusive").int())
		inherited := slices.IndexFunc(oldest.records, func(line value) bool { return line.get("ordinal").int() >= end })
		if inherited < 0 {
			inherited = len(oldest.records)
		}
		lines = slices.Concat(oldest.records[:inherited], lines)
	}
	return lines, nil
}

// findRollout returns the path of the rollout with that ID, or "". It lies beside
// the one at near, in the folder of another day, or in the archive.
func findRollout(near, id string) string {
	if near == "" || strings.ContainsAny(id, `/\*?[.`) {
		return ""
	}
	dir, err := filepath.Abs(filepath.Dir(near))
	if err != nil {
		return ""
	}
	sessions := filepath.Join(dir, "..", "..", "..")
	places := [][2]string{{dir, ""}}
	if filepath.Base(dir) == "archived_sessions" {
		sessions = filepath.Join(dir, "..", "sessions")
	}
	if filepath.Base(sessions) == "sessions" {
		places = append(places, [2]string{sessions, "*/*/*/"}, [2]string{filepath.Dir(sessions), "archived_sessions/"})
	}
	for _, place := range places {
		if found, _ := fs.Glob(os.DirFS(place[0]), place[1]+"rollout-*"+id+".jsonl*"); len(found) > 0 {
			return filepath.Join(place[0], found[0])
		}
	}
	return ""
}

func readRollout(path string) (*Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readAll(file)
	if err != nil {
		return nil, &Error{Name: path, Err: err}
	}
	text, _, err := unpack(data)
	if err != nil {
		return nil, &Error{Name: path, Err: err}
	}
	in := newInput(text, path, path)
	return in, in.invalid
}
