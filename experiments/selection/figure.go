package selection

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/plots"
)

// mostDots is the most dropped items that a figure shows.
const mostDots = 3000

// Figure shows where a result's picks lie, and its value against the budget spent. The
// result has at least one pick.
func Figure(p problem.Problem, result *problem.Result) plots.Figure {
	return plots.Row{picksChart(p, result), valueChart(p, result)}
}

func valueChart(p problem.Problem, result *problem.Result) plots.Chart {
	curve := plots.Series{Name: condense.Name(result.Selector)}
	var spent, value float64
	for order, item := range result.Kept {
		spent += p.Cost(item)
		value += result.Gains[order]
		curve.X, curve.Y = append(curve.X, spent), append(curve.Y, value)
	}
	y := plots.Axis{Label: "objective"}
	if result.Distances != nil {
		curve.Y, y.Label = result.Distances, "mean squared distance to a kept point"
	}
	return plots.Chart{Title: "Value against budget", X: plots.Axis{Label: "budget spent"}, Y: y, Series: []plots.Series{curve}}
}

// picksChart shows points in their plane, and other items by number and gain.
func picksChart(p problem.Problem, result *problem.Result) plots.Chart {
	kept := plots.Series{Name: fmt.Sprintf("kept (%d)", len(result.Kept))}
	chart := plots.Chart{Title: "The picks"}
	if p.Points == nil {
		kept.Style, kept.Y = plots.Dots, result.Gains
		for _, item := range result.Kept {
			kept.X = append(kept.X, float64(item))
		}
		chart.X, chart.Y = plots.Axis{Label: "item", Max: float64(p.Len())}, plots.Axis{Label: "gain"}
		chart.Series = []plots.Series{kept}
		return chart
	}
	n := p.Len()
	sample := make([]int, min(n, mostDots))
	for s := range sample {
		sample[s] = s * n / len(sample)
	}
	plane, noun := planeOf(rowsOf(p.Points, sample))
	cloud := plots.Series{Name: fmt.Sprintf("points (%d of %d)", len(sample), n), Style: plots.Cloud}
	cloud.X, cloud.Y = project(rowsOf(p.Points, sample), plane)
	kept.X, kept.Y = project(rowsOf(p.Points, result.Kept), plane)
	kept.Style = plots.Dots
	chart.X, chart.Y = plots.Axis{Label: "first " + noun}, plots.Axis{Label: "second " + noun}
	chart.Series = []plots.Series{cloud, kept}
	return chart
}

func rowsOf(points mat.Matrix, rows []int) *mat.Dense {
	_, dim := points.Dims()
	chosen := mat.NewDense(len(rows), dim, nil)
	for r, i := range rows {
		mat.Row(chosen.RawRowView(r), i, points)
	}
	return chosen
}

// planeOf returns two directions as columns, and what to call them.
func planeOf(points *mat.Dense) (plane *mat.Dense, noun string) {
	const enoughRows = 400 // for two components, at a bearable cost in many dimensions
	n, dim := points.Dims()
	plane = mat.NewDense(dim, 2, nil)
	var spread []int
	for i := 0; i < n; i += n/enoughRows + 1 {
		spread = append(spread, i)
	}
	var components stat.PC
	if dim > 2 && components.PrincipalComponents(rowsOf(points, spread), nil) {
		var vectors mat.Dense
		components.VectorsTo(&vectors)
		plane.Copy(&vectors)
		return plane, "principal component"
	}
	for j := range min(dim, 2) {
		plane.Set(j, j, 1)
	}
	return plane, "dimension"
}

func project(points, plane *mat.Dense) (x, y []float64) {
	var flat mat.Dense
	flat.Mul(points, plane)
	return mat.Col(nil, 0, &flat), mat.Col(nil, 1, &flat)
}
