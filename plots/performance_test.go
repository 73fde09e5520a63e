package plots_test

import (
	"math"
	"slices"
	"testing"

	"github.com/structural-compression/continuum/plots"
)

func TestPerformanceProfileCountsRatiosToTheCheapest(t *testing.T) {
	failed := math.Inf(1)
	chart := plots.PerformanceProfile("", 10,
		plots.Costs{Name: "a", Values: []float64{1, 8, 50, failed}},
		plots.Costs{Name: "b", Values: []float64{2, 2, 1, failed}, Style: plots.DashedSteps})
	a, b := chart.Series[0], chart.Series[1]
	if !slices.Equal(a.X, []float64{1, 1, 4, 10}) || !slices.Equal(a.Y, []float64{0, 0.25, 0.5, 0.5}) ||
		!slices.Equal(b.X, []float64{1, 1, 1, 2, 10}) || b.Y[4] != 0.75 {
		t.Errorf("%+v", chart.Series)
	}
	if _, err := plots.SVG(chart); err != nil {
		t.Error(err)
	}
}
