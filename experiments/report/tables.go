package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/experiments/stats"
)

// Table is a table for people to read.
type Table struct {
	// Name is a single word that is unique within a report.
	Name, Title, Note string
	// Cells starts with the row of headings. The first column names each row.
	Cells [][]string
}

// Tables returns the tables that sum the sweep up.
func (r *Report) Tables() []Table {
	tables := []Table{r.recommendationTable(), r.baselineTable(), r.thresholdTable()}
	if len(r.result.Select(experiments.Ablation)) > 0 {
		tables = append(tables, r.ablationTable())
	}
	return tables
}

// qualities returns the measures of retention that the transcripts allow.
func (r *Report) qualities() []experiments.Measure {
	all := []experiments.Measure{experiments.Retention, experiments.Requests, experiments.Probes}
	return slices.DeleteFunc(all, func(m experiments.Measure) bool { return !r.advice.Row.Estimates[m].Known() })
}

func qualityName(m experiments.Measure) string {
	return experiments.ByMeasure[string]{
		experiments.Retention: "Identifiers", experiments.Requests: "Requests", experiments.Probes: "Probes",
		experiments.Compression: "Compression", experiments.Tokens: "Tokens", experiments.Kept: "Items kept",
	}[m]
}

// format writes a value of a measure to the digits that mean something.
func format(m experiments.Measure, x float64) string {
	switch {
	case math.IsNaN(x):
		return "–"
	case m == experiments.Tokens || m == experiments.Kept:
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3f", x)
}

func withInterval(m experiments.Measure, e stats.Estimate) string {
	if !e.Bounded() {
		return format(m, e.Mean)
	}
	return fmt.Sprintf("%s (%s–%s)", format(m, e.Mean), format(m, e.Low), format(m, e.High))
}

func lowerNames(measures []experiments.Measure) string {
	var names []string
	for _, m := range measures {
		names = append(names, strings.ToLower(qualityName(m)))
	}
	return strings.Join(names, " / ")
}

// byBudget lays out groups of rows, one line for each group and one column for each budget.
func byBudget(corner string, groups [][]*row, name, cell func(*row) string) [][]string {
	cells := [][]string{{corner}}
	for _, w := range groups[0] {
		cells[0] = append(cells[0], fmt.Sprintf("Budget %d", w.Config.Budget))
	}
	for _, group := range groups {
		line := []string{name(group[0])}
		for _, w := range group {
			line = append(line, cell(w))
		}
		cells = append(cells, line)
	}
	return cells
}

// joined returns a cell that shows several measures of a row.
func joined(measures []experiments.Measure, show func(*row, experiments.Measure) string) func(*row) string {
	return func(w *row) string {
		var parts []string
		for _, m := range measures {
			parts = append(parts, show(w, m))
		}
		return strings.Join(parts, " / ")
	}
}

func method(w *row) string                        { return w.Method }
func mean(w *row, m experiments.Measure) string   { return format(m, w.Mean(m)) }
func coarse(w *row, m experiments.Measure) string { return fmt.Sprintf("%.2f", w.Mean(m)) }

func family(w *row) string {
	return fmt.Sprintf("%s, %s, termWeight %v", w.Config.Structure, w.Config.SelectorName(), w.Config.TermWeight)
}

// variesFamily reports whether the grid has several structures, selectors or term weights.
func (r *Report) variesFamily() bool {
	return len(r.result.Family(r.advice.Row.Config)) < len(r.result.Select(experiments.Candidate))
}

// onlyFamily says, if it is in doubt, which rows a view of thresholds shows.
func (r *Report) onlyFamily() string {
	if !r.variesFamily() {
		return ""
	}
	return " Shown for " + family(r.advice.Row) + "."
}

func (r *Report) recommendationTable() Table {
	a, cfg := r.advice, r.advice.Row.Config
	setting := fmt.Sprintf("budget %d, selectionThreshold %v, minKeep %d", cfg.Budget, cfg.Threshold(), cfg.MinKeep)
	if r.variesFamily() {
		setting += ", " + family(a.Row)
	}
	note := fmt.Sprintf("For %v: %s.", a.Target, setting)
	if !a.Met {
		note = fmt.Sprintf("No setting reaches the target, which is %v. The nearest is %s.", a.Target, setting)
	}
	const check = " With %s left out of the choice, %d of %d folds chose the same."
	switch {
	case a.Folds == 0:
		note += " With one transcript, nothing can be left out to check this."
	case a.ByProject:
		note += fmt.Sprintf(check, "whole projects", a.Agreeing, a.Folds)
	default:
		note += fmt.Sprintf(check, "transcripts", a.Agreeing, a.Folds)
	}
	cells := [][]string{{"Mean (95% interval)", "On all transcripts", "On those left out"}}
	for _, m := range append(r.qualities(), experiments.Tokens, experiments.Compression) {
		cells = append(cells, []string{qualityName(m), withInterval(m, a.Row.Estimates[m]), withInterval(m, a.HeldOut[m])})
	}
	return Table{"recommendation", "Recommendation", note, cells}
}

func (r *Report) baselineTable() Table {
	groups := byMethod(r.result.Select(experiments.Current, experiments.Baseline))
	note := fmt.Sprintf("Each cell is %s. Continuum has selectionThreshold %v and minKeep %d.",
		lowerNames(r.qualities()), r.result.Base.Threshold(), r.result.Base.MinKeep)
	return Table{"baselines", "Baselines", note, byBudget("Method", groups, method, joined(r.qualities(), coarse))}
}

func (r *Report) thresholdTable() Table {
	curves := r.result.ThresholdCurves(r.advice.Row.Config)
	groups := make([][]*row, len(curves[0]))
	for _, curve := range curves {
		for i, w := range curve {
			groups[i] = append(groups[i], w)
		}
	}
	measures := append(slices.DeleteFunc(r.qualities(), func(m experiments.Measure) bool { return m == experiments.Requests }), experiments.Tokens)
	note := fmt.Sprintf("Each cell is %s, with minKeep %d.", lowerNames(measures), groups[0][0].Config.MinKeep)
	if len(groups) > 1 {
		note += fmt.Sprintf(" The highest threshold that loses at most %v against the first row, on every measure and at every budget, is %v.",
			experiments.Tolerance, experiments.SafeThreshold(curves))
	}
	threshold := func(w *row) string { return exact(w.Config.Threshold()) }
	return Table{"thresholds", "Thresholds", note + r.onlyFamily(), byBudget("Threshold", groups, threshold, joined(measures, mean))}
}

func (r *Report) ablationTable() Table {
	change := func(w *row, m experiments.Measure) string {
		if w.Role == experiments.Control {
			return mean(w, m)
		}
		e := w.Changes[m]
		text := fmt.Sprintf("%+.3f", math.Round(e.Mean*1e3)/1e3+0)
		if e.Low > 0 || e.High < 0 {
			text += "†"
		}
		return text
	}
	groups := byMethod(r.result.Select(experiments.Control, experiments.Ablation))
	note := fmt.Sprintf("Each cell is %s, with no threshold. Below the first row are changes from it. "+
		"† marks a paired 95%% interval that excludes zero; among so many, expect a few by chance.", lowerNames(r.qualities()))
	return Table{"ablations", "Ablations", note, byBudget("Variant", groups, method, joined(r.qualities(), change))}
}

func (r *Report) settingsTable() Table {
	front := r.result.Front()
	columns := []column{
		{"Budget", func(w *row) string { return strconv.Itoa(w.Config.Budget) }},
		{"minKeep", func(w *row) string { return strconv.Itoa(w.Config.MinKeep) }},
		{"Threshold", func(w *row) string { return exact(w.Config.Threshold()) }},
		{qualityName(experiments.Retention), func(w *row) string { return withInterval(experiments.Retention, w.Estimates[experiments.Retention]) }},
	}
	if r.variesFamily() {
		columns = slices.Insert(columns, 0, column{"Family", family})
	}
	for _, m := range append(r.qualities()[1:], experiments.Kept, experiments.Tokens, experiments.Compression) {
		columns = append(columns, column{qualityName(m), func(w *row) string { return mean(w, m) }})
	}
	columns = append(columns, column{"Failed", func(w *row) string { return strconv.Itoa(w.Failed) }}, column{"", func(w *row) string {
		switch {
		case w == r.advice.Row:
			return "recommended"
		case slices.Contains(front, w):
			return "Pareto front"
		}
		return ""
	}})
	return Table{"settings", "Every setting", "results.csv has the same rows, with every interval.", tabulate(r.result.Select(experiments.Candidate), columns)}
}

func (r *Report) transcriptTable() Table {
	measures := append(r.qualities(), experiments.Tokens, experiments.Compression)
	cells := [][]string{{"Transcript", "Cuts"}}
	for _, m := range measures {
		cells[0] = append(cells[0], qualityName(m))
	}
	for i, t := range r.result.Transcripts {
		line := []string{t.Name, strconv.Itoa(t.Cuts)}
		for _, m := range measures {
			line = append(line, format(m, r.advice.Row.Samples[m][i:i+1].Mean()))
		}
		cells = append(cells, line)
	}
	return Table{"transcripts", "Every transcript", "Under the recommended setting.", cells}
}
