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
	"github.com/structural-compression/continuum/plots"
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

func TestFiguresShowTheRecommendation(t *testing.T) {
	sources, _ := retention.Open(sample.FS(), 1)
	grid := experiments.Grid{Budgets: []int{600, 1200, 9000, 26000}, Thresholds: []float64{0, 0.5}, MinKeeps: []int{8}}
	result, err := experiments.Sweep{Base: pipeline.DefaultConfig(), Grid: grid, SkipAblations: true}.Run(t.Context(), sources[:2])
	if err != nil {
		t.Fatal(err)
	}
	r, err := report.New(t.Context(), result, experiments.Target{Measure: "requests", Tokens: 600})
	if err != nil {
		t.Fatal(err)
	}
	tradeOff := r.Figures[0].Plot.(plots.Chart)
	front, chosen := tradeOff.Series[0], tradeOff.Series[2]
	if at := slices.Index(front.X, chosen.X[0]); at < 0 || front.Y[at] != chosen.Y[0] || !strings.Contains(tradeOff.Y.Label, "requests") {
		t.Errorf("%v is not on the front %v, in %s", chosen, front, tradeOff.Y.Label)
	}
	if heatMap := r.Figures[2].Plot.(plots.Row)[0].(plots.HeatMap); !strings.HasSuffix(heatMap.Title, " 600") || len(heatMap.Marked) != 1 {
		t.Errorf("the heat map %q marks %v", heatMap.Title, heatMap.Marked)
	}
	for _, figure := range slices.Concat(plots.Row{tradeOff}, r.Figures[1].Plot.(plots.Row), r.Figures[3].Plot.(plots.Row)) {
		chart := figure.(plots.Chart)
		for _, s := range chart.Series {
			if s.Name == "" || chart.NoLegend || !slices.IsSorted(s.X) {
				t.Errorf("%s: the series %q is not labelled, or doubles back: %v", chart.Title, s.Name, s.X)
			}
		}
	}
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

	if cuts := read("cuts.csv"); strings.Contains(cuts, secret) || strings.Contains(cuts, "\n=") || !strings.Contains(cuts, "\n'=1+1") {
		t.Errorf("cuts.csv is not safe to open: %.400s", cuts)
	}

	saved, err := pipeline.ParseConfig([]byte(read(report.ConfigFile)))
	base.Budget, base.MinKeep, base.SelectionThreshold = 800, 3, new(saved.Threshold())
	if diff := cmp.Diff(base, saved); err != nil || diff != "" {
		t.Errorf("error %v; %s", err, diff)
	}
}
