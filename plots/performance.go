package plots

import (
	"math"
	"slices"
)

// Costs holds a method's positive cost on each of a list of problems, with +Inf where it failed.
type Costs struct {
	Name   string
	Values []float64
	// Style is Steps unless it is DashedSteps.
	Style Style
}

// PerformanceProfile returns the chart of Dolan and Moré: for each method, the share of
// the problems on which it costs at most some multiple of the cheapest method. The axis
// ends at the multiple limit. A method has failed on the problems past the end of its list.
func PerformanceProfile(title string, limit float64, methods ...Costs) Chart {
	var best []float64
	for _, m := range methods {
		for problem, cost := range m.Values {
			if problem == len(best) {
				best = append(best, cost)
			}
			best[problem] = math.Min(best[problem], cost)
		}
	}
	chart := Chart{Title: title, X: Axis{Label: "multiple of the fastest", Log: true}, Y: Axis{Label: "share of problems"}}
	for _, m := range methods {
		var ratios []float64
		for problem, cost := range m.Values {
			if ratio := cost / best[problem]; ratio <= limit {
				ratios = append(ratios, ratio)
			}
		}
		slices.Sort(ratios)
		s := Series{Name: m.Name, Style: max(m.Style, Steps), X: slices.Concat([]float64{1}, ratios, []float64{limit})}
		for solved := range s.X {
			s.Y = append(s.Y, float64(min(solved, len(ratios)))/float64(len(best)))
		}
		chart.Series = append(chart.Series, s)
	}
	return chart
}
