package retention

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/structural-compression/continuum/transcript"
)

// ErrNoCut reports a transcript on which identifier retention is undefined.
var ErrNoCut = errors.New("the agent never reuses an identifier from earlier on, so there is nothing to measure")

// Source is one transcript, not yet read.
type Source struct {
	Name string
	// Project is equal for transcripts that are too alike to check each other,
	// such as those from one repository.
	Project string
	// Cases reads and cuts the transcript. Its errors name the file.
	Cases func() ([]Case, error)
}

// IsLabelled reports whether a folder is a labelled set.
func IsLabelled(folder fs.FS) bool {
	_, err := fs.Stat(folder, casesFile)
	return err == nil
}

// Open lists the transcripts of a folder.
//
// A folder with a cases.json is a labelled set. That file is an array of
// {"transcript": NAME, "cut": N, "identifiers": [...], "probes": [{"evidence":
// [...]}]}, where N counts elements of the message array in
// transcripts/NAME.json.gz. An optional sources.tsv names each transcript's
// project, in the columns "transcript" and "repository".
//
// In any other folder, every file that is not hidden is taken for a transcript,
// to be cut at up to cuts points. Each folder at the top is a project.
func Open(folder fs.FS, cuts int) ([]Source, error) {
	if IsLabelled(folder) {
		return openLabelled(folder)
	}
	var sources []Source
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			sources = append(sources, Source{Name: name, Cases: func() ([]Case, error) { return nil, err }})
		case strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			cases := func() ([]Case, error) { return cutFile(folder, name, cuts) }
			project := name[:max(strings.IndexByte(name, '/'), 0)]
			sources = append(sources, Source{Name: name, Project: project, Cases: cases})
		}
		return nil
	})
	return sources, err
}

// Files names the files that a folder's sources, as [Open] lists them, are read from.
func Files(folder fs.FS, sources []Source) []string {
	var names []string
	fileOf := func(name string) string { return name }
	if IsLabelled(folder) {
		names, fileOf = []string{casesFile, projectsFile}, labelledFile
	}
	for _, source := range sources {
		names = append(names, fileOf(source.Name))
	}
	return names
}

func cutFile(folder fs.FS, name string, cuts int) ([]Case, error) {
	// Opening a pipe would wait for a writer.
	if info, err := fs.Stat(folder, name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, err := transcript.Read(file, name)
	if err != nil {
		return nil, err
	}
	cases := Cut(t, cuts)
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s: %w", name, ErrNoCut)
	}
	return cases, nil
}
