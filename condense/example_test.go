package condense_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// Place three sensors on a floor of 9×21 cells. If the field is Gaussian with
// precision K, then f_Eᵀ K_EE⁻¹ f_E with f = 1 is the variance of its total once
// the sensors are read.
func Example_sensorPlacement() {
	const rows, columns = 9, 21
	floor := fem.New(rows * columns)
	for cell := range rows * columns {
		floor.Ground(cell, 0.05)
		floor.Load(cell, 1+0.01*float64(cell%columns)) // the right side matters a little more
		if cell%columns > 0 {
			floor.Spring(cell, cell-1, 1)
		}
		if cell >= columns {
			floor.Spring(cell, cell-columns, 1)
		}
	}
	result, err := condense.Reduce(context.Background(), floor, nil, condense.Options{Selector: condense.Energy{}, Budget: 3}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, cell := range result.Kept {
		fmt.Printf("row %d, column %d\n", cell/columns, cell%columns)
	}
	fmt.Printf("at least %.2f of the best placement\n", *result.Certificate.OptimalityBound)
	// Output:
	// row 4, column 5
	// row 4, column 14
	// row 4, column 18
	// at least 0.76 of the best placement
}

// Reduce a loaded membrane of 1,600 nodes, clamped along one side, to 12 master
// nodes. The small system then gives the displacement of every node.
func Example_meshReduction() {
	const side, masters = 40, 12
	ctx := context.Background()
	membrane := fem.New(side * side)
	for node := range side * side {
		membrane.Load(node, 0.001)
		if node%side > 0 {
			membrane.Spring(node, node-1, 1)
		}
		if node >= side {
			membrane.Spring(node, node-side, 1)
		} else {
			membrane.Support(node, 0)
		}
	}
	var candidates []condense.Item
	for node := side; node < side*side; node++ {
		candidates = append(candidates, condense.Item{Node: node, Cost: 1})
	}
	result, err := condense.Reduce(ctx, membrane, candidates, condense.Options{Selector: condense.Energy{}, Budget: masters}, nil)
	check(err)

	condensed, err := condense.Onto(ctx, result.Response.System, result.Nodes(), nil)
	check(err)
	stiffness, err := condensed.Stiffness(ctx)
	check(err)
	load, err := condensed.Load(ctx)
	check(err)
	reduced, err := kkt.Solve(ctx, kkt.Problem{K: stiffness, F: load}, nil)
	check(err)
	u, err := condensed.Reconstruct(ctx, reduced.U)
	check(err)

	fmt.Printf("%d unknowns give %d displacements, the largest %.3f\n", len(reduced.U), len(u), floats.Max(u))
	fmt.Println("the same as the full solve:", floats.EqualApprox(u, result.Response.U, 1e-8))
	// Output:
	// 12 unknowns give 1600 displacements, the largest 0.780
	// the same as the full solve: true
}

// Choose two test suites that exercise the most of the code near a change. The
// second best suite is left out, because the best covers the same modules.
func ExampleCoverage() {
	const parser, lexer, printer, cache = 0, 1, 2, 3
	code := fem.New(4)
	for module := range 4 {
		code.Ground(module, 1)
	}
	code.Spring(parser, lexer, 2)
	code.Spring(parser, printer, 1)
	code.Spring(printer, cache, 0.1)
	code.Load(parser, 1) // the change

	suites := []condense.Item{
		{Node: condense.NoNode, Terms: []int{parser, lexer}, Cost: 10},
		{Node: condense.NoNode, Terms: []int{parser}, Cost: 8},
		{Node: condense.NoNode, Terms: []int{printer}, Cost: 10},
		{Node: condense.NoNode, Terms: []int{printer, cache}, Cost: 30},
	}
	result, err := condense.Reduce(context.Background(), code, suites, condense.Options{Budget: 20}, nil)
	check(err)
	for suite, decision := range result.Decisions {
		fmt.Println(suite, decision.Reason)
	}
	// Output:
	// 0 chosen
	// 1 below the cut-off
	// 2 chosen
	// 3 did not fit
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
