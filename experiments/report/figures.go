package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/structural-compression/continuum/experiments"
	"github.com/structural-compression/continuum/plots"
)

// Figure is a plot with its file name, less the extension, and its caption.
type Figure struct {
	Name, Caption string
	Plot          plots.Figure
}

func (r *Report) axis(m experiments.Measure) plots.Axis {
	if m >= experiments.Custom {
		return plots.Axis{Label: r.result.Names[m]}
	}
	return experiments.ByMeasure[plots.Axis]{
		experiments.Retention:   {Label: "share of identifiers retained", Max: 1},
		experiments.Requests:    {Label: "share of requests quoted whole", Max: 1},
		experiments.Probes:      {Label: "share of labelled facts quoted", Max: 1},
		experiments.Compression: {Label: "compression: checkpoint tokens ÷ conversation tokens", Log: true},
		experiments.Tokens:      {Label: "mean checkpoint size (tokens)", Log: true},
	}[m]
}

// series plots a measure with its intervals by rising x, leaving out rows that made no text.
func series(name string, style plots.Style, rows []*row, x func(*row) float64, m experiments.Measure) plots.Series {
	s := plots.Series{Name: name, Style: style}
	for _, w := range slices.SortedStableFunc(slices.Values(rows), func(a, b *row) int { return cmp.Compare(x(a), x(b)) }) {
		if e := w.Estimates[m]; e.Known() && w.Mean(experiments.Compression) > 0 {
			s.X, s.Y = append(s.X, x(w)), append(s.Y, e.Mean)
			if e.Bounded() {
				s.Low, s.High = append(s.Low, e.Low), append(s.High, e.High)
			}
		}
	}
	if len(s.Low) != len(s.Y) {
		s.Low, s.High = nil, nil
	}
	return s
}

func withoutIntervals(s plots.Series) plots.Series {
	s.Low, s.High = nil, nil
	return s
}

// byMethod groups rows by their method, in the order of first appearance.
func byMethod(rows []*row) [][]*row {
	var groups [][]*row
	for _, w := range rows {
		i := slices.IndexFunc(groups, func(group []*row) bool { return group[0].Method == w.Method })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], w)
	}
	return groups
}

func (r *Report) baselineSeries(x func(*row) float64, m experiments.Measure) []plots.Series {
	var list []plots.Series
	for _, rows := range byMethod(r.result.Select(experiments.Baseline)) {
		list = append(list, series(rows[0].Method, plots.Dashed, rows, x, m))
	}
	return list
}

func (r *Report) tradeOff() Figure {
	m := r.advice.Quality
	size := func(w *row) float64 { return w.Mean(r.advice.Size) }
	chart := plots.Chart{Title: r.name(m) + " against size", X: r.axis(r.advice.Size), Y: r.axis(m)}
	chart.Series = slices.Concat(
		[]plots.Series{
			series("continuum, Pareto front", plots.Solid, r.advice.Front, size, m),
			withoutIntervals(series("continuum, other settings", plots.Cloud, r.result.Select(experiments.Candidate), size, m)),
			withoutIntervals(series("recommended", plots.Highlight, []*row{r.advice.Row}, size, m)),
		},
		r.baselineSeries(size, m),
		[]plots.Series{series("continuum, default setting", plots.Dots, r.result.Select(experiments.Default), size, m)},
	)
	return Figure{"tradeoff", "Up and to the left is better. The band and the bars are 95% intervals.", chart}
}

func (r *Report) threshold() Figure {
	curves := r.result.ThresholdCurves(r.advice.Row.Config)
	threshold := func(w *row) float64 { return w.Config.Threshold() }
	isZero := func(w *row) bool { return threshold(w) == 0 }
	positive := slices.DeleteFunc(slices.Clone(curves[0]), isZero)
	x := plots.Axis{Label: "selectionThreshold", Log: len(positive) > 1 && threshold(positive[len(positive)-1]) > 20*threshold(positive[0])}
	panel := func(title string, m experiments.Measure) plots.Chart {
		chart := plots.Chart{Title: title, X: x, Y: r.axis(m)}
		for _, curve := range slices.Backward(curves) {
			name := fmt.Sprintf("budget %d", curve[0].Config.Budget)
			if x.Log {
				curve = slices.DeleteFunc(slices.Clone(curve), isZero)
			}
			chart.Series = append(chart.Series, series(name, plots.Solid, curve, threshold, m))
		}
		return chart
	}
	caption := fmt.Sprintf("With minKeep %d. Where a curve is flat, the budget runs out before the threshold is reached.", curves[0][0].Config.MinKeep)
	return Figure{"threshold", caption + r.onlyFamily(), plots.Row{
		panel("What a threshold loses", r.advice.Quality), panel("What a threshold saves", experiments.Tokens),
	}}
}

func (r *Report) heatMap() Figure {
	budget := r.advice.Row.Config.Budget
	rows := slices.DeleteFunc(r.result.Family(r.advice.Row.Config), func(w *row) bool { return w.Config.Budget != budget })
	var thresholds, minKeeps []string
	place := func(names *[]string, name string) int {
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
		return slices.Index(*names, name)
	}
	cells := map[[2]int]*row{}
	for _, w := range rows {
		cells[[2]int{place(&minKeeps, strconv.Itoa(w.Config.MinKeep)), place(&thresholds, exact(w.Config.Threshold()))}] = w
	}
	panel := func(title string, m experiments.Measure, decimals int) plots.HeatMap {
		values := make([][]float64, len(minKeeps))
		for i := range values {
			values[i] = slices.Repeat([]float64{math.NaN()}, len(thresholds))
		}
		var marked []plots.Cell
		for at, w := range cells {
			values[at[0]][at[1]] = w.Mean(m)
			if w == r.advice.Row {
				marked = append(marked, plots.Cell{Row: at[0], Column: at[1]})
			}
		}
		return plots.HeatMap{
			Title: fmt.Sprintf("%s at a budget of %d", title, budget), XLabel: "selectionThreshold", YLabel: "minKeep",
			Columns: thresholds, Rows: minKeeps, Values: values, Decimals: decimals, Marked: marked,
		}
	}
	return Figure{"heatmap", "At the recommended budget, with the recommended setting framed. minKeep matters only where the threshold alone would keep fewer items." + r.onlyFamily(), plots.Row{
		panel(r.name(r.advice.Quality), r.advice.Quality, 2), panel("Mean tokens", experiments.Tokens, 0),
	}}
}

func (r *Report) budget() Figure {
	budget := func(w *row) float64 { return float64(w.Config.Budget) }
	panel := func(m experiments.Measure) plots.Chart {
		own := series("continuum", plots.Solid, r.result.Select(experiments.Current), budget, m)
		return plots.Chart{
			Title: r.name(m) + " against budget", X: plots.Axis{Label: "budget (tokens)", Log: true}, Y: r.axis(m),
			Series: append([]plots.Series{own}, r.baselineSeries(budget, m)...),
		}
	}
	panels := plots.Row{panel(r.advice.Quality)}
	others := slices.DeleteFunc(r.result.Qualities(), func(m experiments.Measure) bool { return m == r.advice.Quality })
	if len(others) > 0 {
		panels = append(panels, panel(others[0]))
	}
	return Figure{"budget", "Continuum with the settings that the sweep started from, not the recommended ones.", panels}
}
