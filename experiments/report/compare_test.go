package report_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/pipeline"
)

const (
	savedResults = "method,budget,probeRetention,probeRetentionLow,recommended\ncontinuum,800,0.5,0.4,true\n"
	savedCuts    = "transcript,cut,method,budget,role,recommended,probes,probeRetention\n"
)

func savedRun(results, cuts string) fstest.MapFS {
	return fstest.MapFS{"results.csv": {Data: []byte(results)}, "baselines.csv": {Data: []byte("method\n")}, "cuts.csv": {Data: []byte(cuts)}}
}

func compare(t *testing.T, all bool, folders ...fs.FS) report.Table {
	t.Helper()
	var runs []*report.Run
	for _, folder := range folders {
		run, err := report.Open(folder)
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	table, err := report.Compare(runs[0], runs[1], all)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// The transcripts differ by far more than the runs do, so only pairing shows the change.
func TestComparisonIsPairedAndPooled(t *testing.T) {
	first := savedCuts + "a,9,continuum,800,grid,true,30,0.1\nb,9,continuum,800,grid,true,10,0.8\nc,9,continuum,800,grid,true,10,1\n"
	second := savedCuts + "b,9,continuum,800,grid,true,10,0.9\na,9,continuum,800,grid,true,30,0.3\n"
	table := compare(t, false, savedRun(savedResults, first), savedRun(savedResults, second))
	if want := []string{"recommended", "+0.175 (+0.100 to +0.200)†"}; len(table.Cells) != 2 || !slices.Equal(table.Cells[1], want) {
		t.Errorf("got %q, want %q", table.Cells, want)
	}
	if !strings.Contains(table.Note, "2 cuts of 2 transcripts") {
		t.Errorf("the note is %q", table.Note)
	}
}

// The first release wrote testdata/v0, without a cuts.csv.
func TestResultsOfTheFirstReleaseStillOpen(t *testing.T) {
	sources, _ := retention.Open(sample.FS(), 1)
	r, err := sweep(pipeline.DefaultConfig(), experiments.Grid{Budgets: []int{800}, Thresholds: []float64{0.01}, MinKeeps: []int{8}}, sources[:2])
	dir := t.TempDir()
	if err != nil || r.Write(dir) != nil {
		t.Fatal("no report: ", err)
	}
	old, present := os.DirFS("testdata/v0"), os.DirFS(dir)
	if table := compare(t, false, old, present); len(table.Cells) != 3 || table.Cells[2][0] != "budget 800" || !strings.Contains(table.Note, "no intervals") {
		t.Errorf("against the present: %q, %q", table.Note, table.Cells)
	}
	if table := compare(t, true, old, old); len(table.Cells) != 8 || table.Cells[7][3] != "+0.000" {
		t.Errorf("against itself: %q", table.Cells)
	}
	if table := compare(t, true, present, present); len(table.Cells) != 5 || table.Cells[2][0] != "default" || table.Cells[4][1] != "+0 (+0 to +0)" {
		t.Errorf("the present against itself: %q", table.Cells)
	}

	data, _ := fs.ReadFile(old, report.ConfigFile)
	if cfg, err := pipeline.ParseConfig(data); err != nil || cfg.Budget != 3000 || cfg.Threshold() != 0.01 || cfg.MinKeep != 8 {
		t.Errorf("%s gives %+v, %v", data, cfg, err)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(savedResults, savedCuts+"a,9,continuum,800,grid,true,30,0.1\nb,9,continuum,800,grid,true,10,0.8\n")
	f.Fuzz(func(t *testing.T, results, cuts string) {
		run, err := report.Open(savedRun(results, cuts))
		if err != nil {
			return
		}
		if table, err := report.Compare(run, run, true); err != nil || len(table.Cells) == 0 {
			t.Errorf("a run cannot be compared with itself: %v", err)
		}
	})
}
