package main

import (
	"strings"
	"testing"

	"github.com/structural-compression/continuum/experiments/fitting"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/internal/page"
)

func TestTable(t *testing.T) {
	got := table(&fitting.Result{Cuts: 6, Probes: 70, Projects: 3, Folds: 2, Rows: []fitting.Row{{
		Budget: 2000, Probes: stats.Estimate{Mean: 0.75, Low: 0.7, High: 0.8}, Identifiers: stats.Estimate{Mean: 0.6},
		OverLoads: stats.Estimate{Mean: 0.01, Low: -0.01, High: 0.03},
	}}})
	const row = "| 2000 | 0.750 (0.700 to 0.800) | 0.60 | +0.010 (−0.010 to +0.030) |\n"
	if !strings.HasPrefix(got, "70 probes at 6 cuts of 3 repositories, in 2 folds") || !strings.HasSuffix(got, row) {
		t.Errorf("got\n%s", got)
	}
}

func TestThePageHasAPlaceForTheTable(t *testing.T) {
	if err := page.Check("../../../"+pagePath, tableName); err != nil {
		t.Error(err)
	}
}
