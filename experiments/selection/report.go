package selection

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/natefinch/atomic"

	"github.com/structural-compression/continuum/plots"
)

// Write saves results.csv and the figures tradeoff, threshold and heatmap in dir.
func (rows Rows) Write(dir string, recommended Row) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var table bytes.Buffer
	if err := csv.NewWriter(&table).WriteAll(rows.cells(recommended)); err != nil {
		return err
	}
	if err := atomic.WriteFile(filepath.Join(dir, "results.csv"), &table); err != nil {
		return err
	}
	for name, figure := range map[string]plots.Figure{
		"tradeoff": rows.tradeOff(recommended), "threshold": rows.byThreshold(), "heatmap": rows.heatMap(recommended),
	} {
		if err := plots.Save(filepath.Join(dir, name), figure); err != nil {
			return err
		}
	}
	return nil
}

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func (rows Rows) cells(recommended Row) [][]string {
	cells := [][]string{{
		"budget", "selectionThreshold", "minKeep", "kept", "cost", "objective", "meanSquaredDistance", "bound", "retention", "pareto", "recommended",
	}}
	front := rows.Front()
	for _, row := range rows {
		var distance, bound string
		if len(row.Distances) > 0 {
			distance = number(row.Distances[len(row.Distances)-1])
		}
		if row.Certificate.OptimalityBound != nil {
			bound = number(*row.Certificate.OptimalityBound)
		}
		cells = append(cells, []string{
			number(row.Options.Budget), number(row.Options.Threshold), strconv.Itoa(row.Options.MinKeep),
			strconv.Itoa(len(row.Kept)), number(row.Cost), number(row.Objective), distance, bound, number(row.Retention),
			strconv.FormatBool(slices.ContainsFunc(front, row.is)), strconv.FormatBool(row.is(recommended)),
		})
	}
	return cells
}

func (row Row) is(other Row) bool { return row.Result == other.Result }

func (rows Rows) series(name string, style plots.Style, x, y func(Row) float64) plots.Series {
	s := plots.Series{Name: name, Style: style}
	for _, row := range rows {
		s.X, s.Y = append(s.X, x(row)), append(s.Y, y(row))
	}
	return s
}

func cost(row Row) float64      { return row.Cost }
func retention(row Row) float64 { return row.Retention }

const retentionLabel = "share of the greatest value"

func (rows Rows) tradeOff(recommended Row) plots.Chart {
	return plots.Chart{
		Title: "Value against cost", X: plots.Axis{Label: "cost of what is kept"}, Y: plots.Axis{Label: retentionLabel, Max: 1},
		Series: []plots.Series{
			rows.Front().series("Pareto front", plots.Solid, cost, retention),
			rows.series("other settings", plots.Cloud, cost, retention),
			Rows{recommended}.series("recommended", plots.Highlight, cost, retention),
		},
	}
}

// axes returns the number of thresholds, and that of the settings at each budget.
func (rows Rows) axes() (thresholds, perBudget int) {
	for _, row := range rows {
		if row.Options.Budget == rows[0].Options.Budget {
			perBudget++
			if row.Options.MinKeep == rows[0].Options.MinKeep {
				thresholds++
			}
		}
	}
	return thresholds, perBudget
}

// byThreshold has a curve for each budget, at the least minKeep.
func (rows Rows) byThreshold() plots.Row {
	thresholds, perBudget := rows.axes()
	x, from := plots.Axis{Label: "selectionThreshold", Log: thresholds > 2}, 0
	if x.Log && rows[0].Options.Threshold == 0 {
		from = 1
	}
	panel := func(title, label string, y func(Row) float64) plots.Chart {
		chart := plots.Chart{Title: title, X: x, Y: plots.Axis{Label: label, Max: 1}}
		for atBudget := range slices.Chunk(rows, perBudget) {
			name := "budget " + number(atBudget[0].Options.Budget)
			threshold := func(row Row) float64 { return row.Options.Threshold }
			chart.Series = append(chart.Series, atBudget[from:thresholds].series(name, plots.Solid, threshold, y))
		}
		return chart
	}
	return plots.Row{panel("What a threshold loses", retentionLabel, retention), panel("What a threshold saves", "cost of what is kept", cost)}
}

func (rows Rows) heatMap(recommended Row) plots.HeatMap {
	thresholds, perBudget := rows.axes()
	at := slices.IndexFunc(rows, recommended.is)
	h := plots.HeatMap{
		Title:  fmt.Sprintf("Share of the greatest value at a budget of %v", recommended.Options.Budget),
		XLabel: "selectionThreshold", YLabel: "minKeep", Decimals: 2,
		Marked: []plots.Cell{{Row: at % perBudget / thresholds, Column: at % thresholds}},
	}
	for _, row := range rows[:thresholds] {
		h.Columns = append(h.Columns, number(row.Options.Threshold))
	}
	for atMinKeep := range slices.Chunk(rows[at-at%perBudget:][:perBudget], thresholds) {
		h.Rows = append(h.Rows, strconv.Itoa(atMinKeep[0].Options.MinKeep))
		h.Values = append(h.Values, atMinKeep.series("", plots.Solid, cost, retention).Y)
	}
	return h
}
