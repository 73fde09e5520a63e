package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/stats"
)

type row = experiments.Row

// A column is a heading with the way to fill its cells. Cells hold numbers and
// the program's own words, never a user's text.
type column struct {
	name string
	cell func(*row) string
}

func measureKey(m experiments.Measure) string {
	return experiments.ByMeasure[string]{
		experiments.Retention: "retention", experiments.Requests: "requestRetention", experiments.Probes: "probeRetention",
		experiments.Compression: "compression", experiments.Tokens: "tokens", experiments.Kept: "kept",
	}[m]
}

func (r *Report) resultsCSV() ([]byte, error) {
	front := r.result.Front()
	return encodeCSV(r.result.Select(experiments.Candidate), append(r.commonColumns(),
		column{"pareto", func(w *row) string { return strconv.FormatBool(slices.Contains(front, w)) }},
		column{"recommended", func(w *row) string { return strconv.FormatBool(w == r.advice.Row) }},
	))
}

func (r *Report) baselinesCSV() ([]byte, error) {
	return encodeCSV(r.result.Select(experiments.Current, experiments.Baseline), r.commonColumns())
}

func (r *Report) ablationsCSV() ([]byte, error) {
	columns := r.commonColumns()
	for _, m := range []experiments.Measure{experiments.Retention, experiments.Requests, experiments.Probes} {
		columns = append(columns, estimateColumns(measureKey(m)+"Change", func(w *row) stats.Estimate { return w.Changes[m] })...)
	}
	return encodeCSV(r.result.Select(experiments.Control, experiments.Ablation), columns)
}

func (r *Report) commonColumns() []column {
	ofPipeline := func(name string, cell func(*row) string) column {
		return column{name, func(w *row) string {
			if !w.UsesPipeline() {
				return ""
			}
			return cell(w)
		}}
	}
	columns := []column{
		{"method", func(w *row) string { return w.Method }},
		ofPipeline("structure", func(w *row) string { return w.Config.Structure }),
		ofPipeline("selector", func(w *row) string { return w.Config.SelectorName() }),
		ofPipeline("termWeight", func(w *row) string { return exact(w.Config.TermWeight) }),
		{"budget", func(w *row) string { return strconv.Itoa(w.Config.Budget) }},
		ofPipeline("selectionThreshold", func(w *row) string { return exact(w.Config.Threshold()) }),
		ofPipeline("minKeep", func(w *row) string { return strconv.Itoa(w.Config.MinKeep) }),
	}
	for _, m := range []experiments.Measure{
		experiments.Kept, experiments.Tokens, experiments.Compression, experiments.Retention, experiments.Requests, experiments.Probes,
	} {
		columns = append(columns, estimateColumns(measureKey(m), func(w *row) stats.Estimate { return w.Estimates[m] })...)
	}
	return append(columns,
		column{"cuts", func(*row) string { return strconv.Itoa(r.result.Cuts()) }},
		column{"failed", func(w *row) string { return strconv.Itoa(w.Failed) }},
		column{"steppedDown", func(w *row) string { return strconv.Itoa(w.SteppedDown) }},
	)
}

func estimateColumns(name string, of func(*row) stats.Estimate) []column {
	number := func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return exact(math.Round(x*1e4)/1e4 + 0) // adding zero clears the sign of -0
	}
	return []column{
		{name, func(w *row) string { return number(of(w).Mean) }},
		{name + "Low", func(w *row) string { return number(of(w).Low) }},
		{name + "High", func(w *row) string { return number(of(w).High) }},
	}
}

func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// tabulate returns the headings, followed by the cells of each row.
func tabulate(rows []*row, columns []column) [][]string {
	cells := make([][]string, 1+len(rows))
	for _, c := range columns {
		cells[0] = append(cells[0], c.name)
		for i, w := range rows {
			cells[1+i] = append(cells[1+i], c.cell(w))
		}
	}
	return cells
}

func encodeCSV(rows []*row, columns []column) ([]byte, error) {
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(tabulate(rows, columns))
	return out.Bytes(), err
}
