package retention

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/internal/shareddata"
	"github.com/structural-compression/continuum/transcript"
)

const conversation = ` [{"role": "user", "content": "Please rename loadConfig everywhere that it is called."},
 {"role": "assistant", "content": "Renaming loadConfig."}]`

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func zipped(text string) *fstest.MapFile {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return file(data.String())
}

func TestPlainFolder(t *testing.T) {
	sources, err := Open(fstest.MapFS{
		".git/config":     file("hidden"),
		"app/one.json.gz": zipped(conversation),
		"chat.json":       file(`[{"role": "user", "content": "hello"}, {"role": "assistant", "content": "hi"}]`),
		"notes.txt":       file("not a log"),
	}, 4)
	if err != nil || len(sources) != 3 {
		t.Fatalf("%d sources, error %v", len(sources), err)
	}
	if cases, err := sources[0].Cases(); len(cases) != 1 || sources[0].Project != "app" {
		t.Errorf("%d cases in project %q, error %v", len(cases), sources[0].Project, err)
	}
	if _, err := sources[1].Cases(); !errors.Is(err, ErrNoCut) {
		t.Errorf("a chat without identifiers gave %v", err)
	}
	if _, err := sources[2].Cases(); err == nil || !strings.Contains(err.Error(), "notes.txt") {
		t.Errorf("a file of notes gave %v", err)
	}
}

func TestLabelledFolder(t *testing.T) {
	sources, err := Open(fstest.MapFS{
		casesFile: file("\uFEFF" + `[{"transcript": "a", "cut": 1, "identifiers": ["x"], "probes": [{"evidence": ["rename"]}]},
			{"transcript": "b", "cut": 3, "identifiers": ["x"]}, {"transcript": "a", "cut": 2, "identifiers": ["y"]}]`),
		projectsFile:            file("Transcript\tRepository\r\na\torg/app\r\n"),
		"transcripts/a.json.gz": zipped(conversation),
		"transcripts/b.json.gz": zipped(conversation),
	}, 4)
	if err != nil || len(sources) != 2 || sources[0].Project != "org/app" {
		t.Fatalf("sources %v, error %v", sources, err)
	}
	cases, err := sources[0].Cases()
	if err != nil || len(cases) != 2 || len(cases[0].Past.Messages) != 1 || len(cases[1].Past.Messages) != 2 || len(cases[0].Probes) != 1 {
		t.Errorf("cases %+v, error %v", cases, err)
	}
	if _, err := sources[1].Cases(); err == nil || !strings.Contains(err.Error(), "b.json.gz: a cut at 3") {
		t.Errorf("a cut past the end gave %v", err)
	}
}

func TestBadLabels(t *testing.T) {
	for want, folder := range map[string]fstest.MapFS{
		"cases.json: line 2":  {casesFile: file("[\n{oops}]")},
		"cases.json: case 1":  {casesFile: file(`[{"transcript": "a"}]`)},
		"sources.tsv: line 1": {casesFile: file("[]"), projectsFile: file("name,repository\n")},
	} {
		if _, err := Open(folder, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

// The public set's identifier lists came from another implementation.
func TestNeededMatchesThePublicLabels(t *testing.T) {
	dir := shareddata.Path(t, "retention")
	sources, err := Open(os.DirFS(dir), 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range sources {
		cases, err := source.Cases()
		whole, readErr := transcript.ReadFile(dir + "/transcripts/" + source.Name + ".json.gz")
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		index := newMentions(whole.Messages)
		for _, c := range cases {
			if diff := cmp.Diff(c.Identifiers, index.needed(len(c.Past.Messages))); diff != "" {
				t.Errorf("%s at %d: %s", source.Name, len(c.Past.Messages), diff)
			}
		}
	}
}
