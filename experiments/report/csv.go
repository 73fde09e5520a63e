package report

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/stats"
	"github.com/structural-compression/continuum/internal/secrets"
)

type row = experiments.Row

// A column is a heading with the way to fill its cells. Cells hold numbers and
// the program's own words, never a user's text.
type column struct {
	name string
	cell func(*row) string
}

// key returns the heading of a measure's column.
func (r *Report) key(m experiments.Measure) string {
	if m <= experiments.Probes {
		return [...]string{"retention", "requestRetention", "probeRetention"}[m]
	}
	return r.result.Names[m]
}

// measures returns every measure, in the order of the columns.
func (r *Report) measures() []experiments.Measure {
	measures := []experiments.Measure{
		experiments.Kept, experiments.Tokens, experiments.Compression, experiments.Retention, experiments.Requests, experiments.Probes,
	}
	for m := experiments.Custom; int(m) < len(r.result.Names); m++ {
		measures = append(measures, m)
	}
	return measures
}

func (r *Report) resultsCSV() ([]byte, error) {
	return encodeCSV(r.result.Select(experiments.Candidate), append(r.commonColumns(),
		column{"pareto", func(w *row) string { return strconv.FormatBool(slices.Contains(r.advice.Front, w)) }},
		column{"recommended", func(w *row) string { return strconv.FormatBool(w == r.advice.Row) }},
	))
}

func (r *Report) baselinesCSV() ([]byte, error) {
	return encodeCSV(r.result.Select(experiments.Default, experiments.Current, experiments.Baseline), r.commonColumns())
}

func (r *Report) ablationsCSV() ([]byte, error) {
	columns := r.commonColumns()
	for _, m := range r.measures()[3:] {
		columns = append(columns, estimateColumns(r.key(m)+"Change", func(w *row) stats.Estimate { return w.Changes[m] })...)
	}
	return encodeCSV(r.result.Select(experiments.Control, experiments.Ablation), columns)
}

// cutsCSV has a row for each setting and cut. The measures come last, after the number of probes.
func (r *Report) cutsCSV() ([]byte, error) {
	settings := tabulate(r.result.Rows, append(settingColumns(),
		column{"role", func(w *row) string { return w.Role.String() }},
		column{"recommended", func(w *row) string { return strconv.FormatBool(w == r.advice.Row) }},
	))
	heading := slices.Concat([]string{"transcript", "cut"}, settings[0], []string{"failed", "probes"})
	for _, m := range r.measures() {
		heading = append(heading, r.key(m))
	}
	var cuts [][]string
	for _, t := range r.result.Transcripts {
		for _, length := range t.Lengths {
			cuts = append(cuts, []string{inert(secrets.Redact(t.Name)), strconv.Itoa(length)})
		}
	}
	cells := [][]string{heading}
	for s, w := range r.result.Rows {
		for c, trial := range w.Trials {
			line := slices.Concat(cuts[c], settings[1+s], []string{strconv.FormatBool(trial.Err != nil), exact(trial.Tallies[experiments.Probes].N)})
			for _, m := range r.measures() {
				line = append(line, rounded(trial.Tallies[m].Mean(), 6))
			}
			cells = append(cells, line)
		}
	}
	return encodeCells(cells)
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

func settingColumns() []column {
	ofPipeline := func(name string, cell func(*row) string) column {
		return column{name, func(w *row) string {
			if !w.UsesPipeline() {
				return ""
			}
			return cell(w)
		}}
	}
	return []column{
		{"method", func(w *row) string { return w.Method }},
		ofPipeline("structure", func(w *row) string { return w.Config.StructureName() }),
		ofPipeline("selector", func(w *row) string { return w.Config.SelectorName() }),
		ofPipeline("termWeight", func(w *row) string { return exact(w.Config.TermWeight) }),
		{"budget", func(w *row) string { return strconv.Itoa(w.Config.Budget) }},
		ofPipeline("selectionThreshold", func(w *row) string { return exact(w.Config.Threshold()) }),
		ofPipeline("minKeep", func(w *row) string { return strconv.Itoa(w.Config.MinKeep) }),
	}
}

func (r *Report) commonColumns() []column {
	columns := settingColumns()
	for _, m := range r.measures() {
		columns = append(columns, estimateColumns(r.key(m), func(w *row) stats.Estimate { return w.Estimates[m] })...)
	}
	return append(columns,
		column{"cuts", func(*row) string { return strconv.Itoa(r.result.Cuts()) }},
		column{"failed", func(w *row) string { return strconv.Itoa(w.Failed) }},
		column{"steppedDown", func(w *row) string { return strconv.Itoa(w.SteppedDown) }},
	)
}

func estimateColumns(name string, of func(*row) stats.Estimate) []column {
	return []column{
		{name, func(w *row) string { return rounded(of(w).Mean, 4) }},
		{name + "Low", func(w *row) string { return rounded(of(w).Low, 4) }},
		{name + "High", func(w *row) string { return rounded(of(w).High, 4) }},
	}
}

// rounded writes x to some decimals, and NaN as nothing.
func rounded(x float64, decimals int) string {
	if math.IsNaN(x) {
		return ""
	}
	return exact(math.Round(x*math.Pow10(decimals))/math.Pow10(decimals) + 0) // adding zero clears the sign of -0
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
	return encodeCells(tabulate(rows, columns))
}

func encodeCells(cells [][]string) ([]byte, error) {
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(cells)
	return out.Bytes(), err
}
