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

// name returns a measure's name as a heading.
func (r *Report) name(m experiments.Measure) string {
	if m >= experiments.Custom {
		return r.result.Names[m]
	}
	return [...]string{"Identifiers", "Requests", "Probes", "Compression", "Tokens", "Items kept"}[m]
}

// format writes a value of a measure to the digits that mean something.
func format(m experiments.Measure, x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	return fmt.Sprintf("%.*f", decimalsOf(m), x)
}

func decimalsOf(m experiments.Measure) int {
	if m == experiments.Tokens || m == experiments.Kept {
		return 0
	}
	return 3
}

// signed writes a change, with a plus for one that rounds to zero.
func signed(decimals int, x float64) string {
	return fmt.Sprintf("%+.*f", decimals, math.Round(x*math.Pow10(decimals))/math.Pow10(decimals)+0)
}

// dagger marks a change whose interval excludes zero.
func dagger(e stats.Estimate) string {
	if e.ExcludesZero() {
		return "†"
	}
	return ""
}

// withChange writes a change with its interval.
func withChange(decimals int, e stats.Estimate) string {
	switch {
	case !e.Known():
		return "–"
	case !e.Bounded():
		return signed(decimals, e.Mean)
	}
	return fmt.Sprintf("%s (%s to %s)", signed(decimals, e.Mean), signed(decimals, e.Low), signed(decimals, e.High))
}

func withInterval(m experiments.Measure, e stats.Estimate) string {
	if !e.Bounded() {
		return format(m, e.Mean)
	}
	return fmt.Sprintf("%s (%s–%s)", format(m, e.Mean), format(m, e.Low), format(m, e.High))
}

func (r *Report) names(measures []experiments.Measure) string {
	var names []string
	for _, m := range measures {
		names = append(names, r.result.Names[m])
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
	return fmt.Sprintf("%s, %s, termWeight %v", w.Config.StructureName(), w.Config.SelectorName(), w.Config.TermWeight)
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

// describe names a setting of the grid.
func (r *Report) describe(w *row) string {
	setting := fmt.Sprintf("budget %d, selectionThreshold %v, minKeep %d", w.Config.Budget, w.Config.Threshold(), w.Config.MinKeep)
	if r.variesFamily() {
		setting += ", " + family(w)
	}
	return setting
}

func (r *Report) recommendationTable() Table {
	a, setting := r.advice, r.describe(r.advice.Row)
	note := fmt.Sprintf("For %v: %s.", a.Target, setting)
	if !a.Met {
		note = fmt.Sprintf("No setting reaches the target, which is %v. The nearest is %s.", a.Target, setting)
	}
	for _, s := range a.Sacrifices {
		note += fmt.Sprintf(" This gives up %.3f in %s against %s, which has %s in %s and %s tokens.",
			s.Better.Mean(s.Measure)-a.Row.Mean(s.Measure), r.result.Names[s.Measure], r.describe(s.Better),
			mean(s.Better, a.Quality), a.Target.Measure, mean(s.Better, experiments.Tokens))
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
	cells := [][]string{{"Mean (95% interval)", "On all transcripts", "On those left out", "Default setting", "Change from it"}}
	standard := r.result.Select(experiments.Default)[0]
	for _, m := range append(r.result.Qualities(), experiments.Tokens, experiments.Compression) {
		cells = append(cells, []string{
			r.name(m), withInterval(m, a.Row.Estimates[m]), withInterval(m, a.HeldOut[m]),
			mean(standard, m), withChange(decimalsOf(m), r.result.Difference(a.Row, standard, m)),
		})
	}
	return Table{"recommendation", "Recommendation", note, cells}
}

func (r *Report) baselineTable() Table {
	groups := byMethod(r.result.Select(experiments.Current, experiments.Baseline))
	note := fmt.Sprintf("Each cell is %s. Continuum has selectionThreshold %v and minKeep %d.",
		r.names(r.result.Qualities()), r.result.Base.Threshold(), r.result.Base.MinKeep)
	return Table{"baselines", "Baselines", note, byBudget("Method", groups, method, joined(r.result.Qualities(), coarse))}
}

func (r *Report) thresholdTable() Table {
	curves := r.result.ThresholdCurves(r.advice.Row.Config)
	groups := make([][]*row, len(curves[0]))
	for _, curve := range curves {
		for i, w := range curve {
			groups[i] = append(groups[i], w)
		}
	}
	measures := append(slices.DeleteFunc(r.result.Qualities(), func(m experiments.Measure) bool { return m == experiments.Requests && m != r.advice.Quality }), experiments.Tokens)
	note := fmt.Sprintf("Each cell is %s, with minKeep %d.", r.names(measures), groups[0][0].Config.MinKeep)
	if len(groups) > 1 {
		note += fmt.Sprintf(" The highest threshold that loses at most %v against the first row, on every measure and at every budget, is %v.",
			experiments.Tolerance, r.result.SafeThreshold(curves))
	}
	threshold := func(w *row) string { return exact(w.Config.Threshold()) }
	return Table{"thresholds", "Thresholds", note + r.onlyFamily(), byBudget("Threshold", groups, threshold, joined(measures, mean))}
}

func (r *Report) ablationTable() Table {
	change := func(w *row, m experiments.Measure) string {
		if w.Role == experiments.Control {
			return mean(w, m)
		}
		return signed(3, w.Changes[m].Mean) + dagger(w.Changes[m])
	}
	groups := byMethod(r.result.Select(experiments.Control, experiments.Ablation))
	note := fmt.Sprintf("Each cell is %s, with no threshold. Below the first row are changes from it. "+
		"† marks a paired 95%% interval that excludes zero; among so many, expect a few by chance.", r.names(r.result.Qualities()))
	return Table{"ablations", "Ablations", note, byBudget("Variant", groups, method, joined(r.result.Qualities(), change))}
}

func (r *Report) settingsTable() Table {
	columns := []column{
		{"Budget", func(w *row) string { return strconv.Itoa(w.Config.Budget) }},
		{"minKeep", func(w *row) string { return strconv.Itoa(w.Config.MinKeep) }},
		{"Threshold", func(w *row) string { return exact(w.Config.Threshold()) }},
	}
	if r.variesFamily() {
		columns = slices.Insert(columns, 0, column{"Family", family})
	}
	for _, m := range append(r.result.Qualities(), experiments.Kept, experiments.Tokens, experiments.Compression) {
		cell := func(w *row) string { return mean(w, m) }
		if m == r.advice.Quality {
			cell = func(w *row) string { return withInterval(m, w.Estimates[m]) }
		}
		columns = append(columns, column{r.name(m), cell})
	}
	columns = append(columns, column{"Failed", func(w *row) string { return strconv.Itoa(w.Failed) }}, column{"", func(w *row) string {
		switch {
		case w == r.advice.Row:
			return "recommended"
		case w.Role == experiments.Default:
			return "default"
		case slices.Contains(r.advice.Front, w):
			return "Pareto front"
		}
		return ""
	}})
	return Table{"settings", "Every setting", "results.csv has the grid with every interval, and cuts.csv each cut. A budget of 0 is the default sizes.", tabulate(r.result.Select(experiments.Candidate, experiments.Default), columns)}
}

func (r *Report) transcriptTable() Table {
	measures := append(r.result.Qualities(), experiments.Tokens, experiments.Compression)
	cells := [][]string{{"Transcript", "Cuts"}}
	for _, m := range measures {
		cells[0] = append(cells[0], r.name(m))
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
