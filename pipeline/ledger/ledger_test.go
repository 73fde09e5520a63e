package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/transcript"
)

func request(uncached, cached int) transcript.Event {
	return transcript.Event{Kind: transcript.ModelCall, Usage: transcript.Usage{Uncached: uncached, Cached: cached}}
}

func prune(at, freed int) transcript.Event {
	return transcript.Event{Kind: transcript.Pruning, At: at, Results: 1, Freed: freed}
}

func TestEachRereadIsChargedOnce(t *testing.T) {
	compact := transcript.Event{Kind: transcript.Compaction, Usage: transcript.Usage{Uncached: 5, Cached: 100}}
	fail := transcript.Event{Kind: transcript.Compaction, Failed: true}
	for want, events := range map[string][]transcript.Event{
		"steady 1":                                                        {request(10, 90)},
		"steady 1; compaction 57":                                         {compact, request(40, 20), request(10, 90)},
		"steady 0; compaction 15; compaction 57":                          {compact, compact, request(40, 20)},
		"steady 1; compaction 0":                                          {fail, request(10, 90)},
		"steady 0; 2 pruned, 70 freed, 40 read":                           {prune(10, 30), prune(14, 40), request(40, 20)},
		"steady 0; compaction 57":                                         {prune(10, 30), compact, request(40, 20)},
		"steady 0; compaction 0":                                          {prune(10, 30), fail, request(40, 20)},
		"steady 0; 1 pruned, 30 freed, 0 read":                            {prune(10, 30)},
		"steady 0; 1 pruned, 3 freed, 0 read; 1 pruned, 4 freed, 40 read": {prune(10, 3), prune(15, 4), request(40, 20)},
	} {
		l := fromEvents(append([]transcript.Event{request(100, 0)}, events...))
		got := fmt.Sprint("steady ", l.Steady.Calls)
		for _, c := range l.Compactions {
			got += fmt.Sprint("; compaction ", c.Cost)
		}
		for _, run := range l.PruneRuns {
			got += fmt.Sprintf("; %d pruned, %d freed, %d read", run.Results, run.FreedTokens, run.Reread.Uncached)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBackend(t *testing.T) {
	for _, test := range []struct {
		event         transcript.Event
		backend, mode string
	}{
		{transcript.Event{Output: []string{"A summary in prose."}}, Host, ""},
		{transcript.Event{Output: []string{`{"mode":"extract"}`}}, Continuum, "extract"},
		{transcript.Event{Output: []string{`{"mode":"private words"}`}}, Continuum, ""},
		{transcript.Event{Output: []string{`{"certificate":{}}`}}, Continuum, ""},
		{transcript.Event{Checkpoint: true}, Continuum, ""},
		{transcript.Event{Checkpoint: true, Output: []string{"Prose.", `{"continuumFallback":"timeout"}`}}, Fallback, ""},
	} {
		if backend, mode := backendOf(test.event); backend != test.backend || mode != test.mode {
			t.Errorf("%+v: %s %s", test.event, backend, mode)
		}
	}
}

func TestFindLogsTakesTheHighestGeneration(t *testing.T) {
	dir := t.TempDir()
	want := []string{"a/session.v10.jsonl.zstd", "b/log.JSONL", "b/session.jsonl"}
	for _, name := range append([]string{"a/session.jsonl.zstd", "a/session.v4.jsonl", "b/notes.md", "node_modules/p.json"}, want...) {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for i := range want {
		want[i] = filepath.Join(dir, want[i])
	}
	if got, err := FindLogs(dir); err != nil || !cmp.Equal(got, want) {
		t.Errorf("found %q, error %v", got, err)
	}
}
