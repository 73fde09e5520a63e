package pipeline_test

import (
	"os"
	"testing"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/pipeline"
)

func storedFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAConfigurationOfTheFirstReleaseOpens(t *testing.T) {
	cfg, err := pipeline.ParseConfig(storedFile(t, "config.json"))
	if err != nil {
		t.Fatal(err)
	}
	if audit := compact(t, session(t), cfg).Audit; audit.Budget != 3000 || audit.Selector != "coverage" || len(cfg.Tools) != 10 {
		t.Errorf("the budget is %d, the selector %q, and the tools %v", audit.Budget, audit.Selector, cfg.Tools)
	}
}

func TestTheSupportsOfVersion1AreCarried(t *testing.T) {
	for _, name := range []string{"chinese-o200k.md", "dialogue.md", "oncall-default.md", "second.md", "session-atoms.md"} {
		stored := string(storedFile(t, name))
		got := compact(t, &after(stored).Work(60).Transcript, pipeline.DefaultConfig()).Text
		cited := map[int]bool{}
		for _, e := range entries(t, got) {
			cited[e.Seq] = true
		}
		for _, e := range entries(t, stored) {
			if isSupport := e.Pinned || e.Section == layout.NextStep; isSupport && !cited[e.Seq] {
				t.Errorf("%s loses %+v", name, e)
			}
		}
	}
}
