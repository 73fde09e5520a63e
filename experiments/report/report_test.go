package report_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/report"
	"github.com/structural-compression/continuum/experiments/retention"
	"github.com/structural-compression/continuum/internal/sample"
	"github.com/structural-compression/continuum/pipeline"
)

func sweep(base pipeline.Config, grid experiments.Grid, sources []retention.Source) (*report.Report, error) {
	result, err := experiments.Sweep{Base: base, Grid: grid}.Run(context.Background(), sources)
	if err != nil {
		return nil, err
	}
	return report.New(context.Background(), result, experiments.Target{})
}

func Example() {
	sources, _ := retention.Open(sample.FS(), 1)
	r, err := sweep(pipeline.DefaultConfig(), experiments.Grid{Budgets: []int{800}, MinKeeps: []int{8}}, sources[:1])
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(r.Scope()) // r.Write(dir) saves the files
	for _, figure := range r.Figures {
		fmt.Print(figure.Name, " ")
	}
	// Output:
	// 9 settings, each on 1 cut of 1 transcript.
	// tradeoff threshold heatmap budget displacement solvers
}

func TestFiles(t *testing.T) {
	const hostile, secret = `=1+1<script>alert(1)</script>`, "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
	sources, _ := retention.Open(sample.FS(), 1)
	sources[0].Name = hostile + " " + secret
	sources[2].Cases = func() ([]retention.Case, error) { return nil, errors.New(sources[0].Name + ": torn") }
	base := pipeline.DefaultConfig()
	base.Mode, base.RecallTool = pipeline.ModeExtract, false // with no model, which a sweep must not need
	r, err := sweep(base, experiments.Grid{Budgets: []int{5, 800}, Thresholds: []float64{0.01, 0.5}, MinKeeps: []int{3}}, sources[:3])
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "new")
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}

	page := read(report.PageFile)
	for text, want := range map[string]int{
		"<script": 0, secret: 0, "NaN<": 0, "&lt;script&gt;": 4, "at a budget of 5": 1, " src=": 6, ` src="data:image/svg`: 6,
	} {
		if got := strings.Count(page, text); got != want {
			t.Errorf("the page holds %q %d times, want %d", text, got, want)
		}
	}

	rows, err := csv.NewReader(strings.NewReader(read("results.csv"))).ReadAll()
	if err != nil || len(rows) != 5 {
		t.Fatalf("%d rows, error %v", len(rows), err)
	}
	for name, want := range map[string][]string{
		"selectionThreshold": {"0.01", "0.5", "0.01", "0.5"}, "minKeep": {"3", "3", "3", "3"}, "failed": {"2", "2", "0", "0"},
		"tokens": {"", ""}, "compression": {"", ""}, "kept": {"", ""}, "retention": {"0", "0"}, "pareto": {"false", "false"},
	} {
		for i := range want {
			if got := rows[1+i][slices.Index(rows[0], name)]; got != want[i] {
				t.Errorf("row %d of %s is %q, want %q", i+1, name, got, want[i])
			}
		}
	}

	saved, err := pipeline.ParseConfig([]byte(read(report.ConfigFile)))
	base.Budget, base.MinKeep, base.SelectionThreshold = 800, 3, new(saved.Threshold())
	if diff := cmp.Diff(base, saved); err != nil || diff != "" {
		t.Errorf("error %v; %s", err, diff)
	}
}
