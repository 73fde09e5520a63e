package retention

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structural-compression/continuum/transcript"
)

const casesFile, projectsFile = "cases.json", "sources.tsv"

func labelledFile(transcript string) string { return "transcripts/" + transcript + ".json.gz" }

// label is one element of cases.json.
type label struct {
	Transcript  string   `json:"transcript"`
	Cut         int      `json:"cut"`
	Identifiers []string `json:"identifiers"`
	Probes      []Probe  `json:"probes"`
}

func openLabelled(folder fs.FS) ([]Source, error) {
	labels, err := readLabels(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", casesFile, err)
	}
	projects, err := readProjects(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", projectsFile, err)
	}
	var sources []Source
	byName := map[string][]label{}
	for i, l := range labels {
		name := l.Transcript
		if name == "" || l.Cut < 1 || len(l.Identifiers) == 0 {
			return nil, fmt.Errorf("%s: case %d needs a transcript, a positive cut and some identifiers", casesFile, i+1)
		}
		if byName[name] == nil {
			cases := func() ([]Case, error) { return cutAtLabels(folder, labelledFile(name), byName[name]) }
			sources = append(sources, Source{Name: name, Project: projects[name], Cases: cases})
		}
		byName[name] = append(byName[name], l)
	}
	return sources, nil
}

// readText returns a file as UTF-8, whatever byte order mark it starts with.
func readText(folder fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return text, err
}

func readLabels(folder fs.FS) ([]label, error) {
	text, err := readText(folder, casesFile)
	if err != nil {
		return nil, err
	}
	var labels []label
	err = json.Unmarshal([]byte(text), &labels)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	return labels, err
}

// readProjects returns the project of each transcript, by name.
func readProjects(folder fs.FS) (map[string]string, error) {
	text, err := readText(folder, projectsFile)
	if err != nil {
		return nil, err
	}
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.LazyQuotes = '\t', true
	rows, err := table.ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	column := func(name string) int {
		return slices.IndexFunc(rows[0], func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	name, project := column("transcript"), column("repository")
	if name < 0 || project < 0 {
		return nil, errors.New(`line 1: want the tab-separated columns "transcript" and "repository"`)
	}
	projects := map[string]string{}
	for _, row := range rows[1:] {
		projects[row[name]] = row[project]
	}
	return projects, nil
}

// cutAtLabels cuts the array before reading it, since one of its elements may
// become several messages or none.
func cutAtLabels(folder fs.FS, name string, labels []label) ([]Case, error) {
	array, err := gunzip(folder, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var ends []int
	decoder := json.NewDecoder(bytes.NewReader(array))
	if opening, _ := decoder.Token(); opening == json.Delim('[') {
		for decoder.More() && decoder.Decode(new(json.RawMessage)) == nil {
			ends = append(ends, int(decoder.InputOffset()))
		}
	}
	cases := make([]Case, len(labels))
	for i, l := range labels {
		if l.Cut > len(ends) {
			return nil, fmt.Errorf("%s: a cut at %d needs an array of that many messages, not %d", name, l.Cut, len(ends))
		}
		past, err := transcript.Parse(slices.Concat(array[:ends[l.Cut-1]], []byte("]")), name)
		if err != nil {
			return nil, err
		}
		cases[i] = Case{Past: past, Identifiers: l.Identifiers, Probes: l.Probes}
	}
	return cases, nil
}

func gunzip(folder fs.FS, name string) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stream, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(stream, transcript.MaxBytes+1))
	if len(data) > transcript.MaxBytes {
		return nil, &transcript.LimitError{Limit: transcript.MaxBytes >> 20, Unit: "MiB"}
	}
	return data, err
}
