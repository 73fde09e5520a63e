package selection_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/experiments/selection"
	"github.com/structural-compression/continuum/plots"
)

func ExampleSweep() {
	sweep := selection.Sweep{
		Problem:    problem.Problem{Scores: []float64{50, 30, 15, 3, 1, 1}},
		Budgets:    []float64{2, 6},
		Thresholds: []float64{0, 0.1},
	}
	rows, err := sweep.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	row := rows.Recommend(0.9) // rows.Write(dir, row) saves the table and the figures
	fmt.Println(row.Options.Budget, row.Options.Threshold, row.Kept, row.Retention)
	// Output: 6 0.1 [0 1 2] 0.95
}

func TestFigureOfEveryShape(t *testing.T) {
	for name, p := range map[string]problem.Problem{
		"one point":        {Points: mat.NewDense(1, 5, nil)},
		"a line":           {Points: mat.NewDense(3, 1, []float64{0, 1, 5})},
		"three dimensions": {Points: mat.NewDense(3, 3, []float64{0, 1, 5, 2, 2, 2, 9, 0, 1})},
		"a graph":          {Edges: []problem.Edge{{From: 0, To: 1, Weight: 1}}},
	} {
		result, err := p.Select(t.Context(), condense.Options{Budget: 2})
		if err != nil {
			t.Fatal(name, err)
		}
		if _, err := plots.SVG(selection.Figure(p, result)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
