package plots_test

import (
	"bytes"
	"fmt"
	"image/png"

	"github.com/structural-compression/continuum/plots"
)

func ExampleScaling() {
	unknowns := []float64{1e3, 1e4, 1e5}
	figure := plots.Scaling("Solve time", "unknowns", "seconds",
		plots.Series{Name: "sparse", X: unknowns, Y: []float64{2e-4, 2e-3, 3e-2}},
		plots.Series{Name: "dense", X: unknowns[:2], Y: []float64{2e-2, 15}},
	)
	svg, err := plots.SVG(figure) // plots.Save writes both formats to files
	fmt.Println(bytes.Contains(svg, []byte(">linear growth<")), err)
	// Output: true <nil>
}

func ExampleHeatMap() {
	data, err := plots.PNG(plots.HeatMap{
		Title: "Retention", XLabel: "threshold", YLabel: "minKeep",
		Columns: []string{"0.01", "0.1"}, Rows: []string{"0", "8"},
		Values: [][]float64{{0.9, 0.5}, {0.9, 0.6}}, Decimals: 2,
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	fmt.Println(config.Width, config.Height, err)
	// Output: 860 418 <nil>
}
