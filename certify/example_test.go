package certify_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/certify"
)

func ExampleEquilibrium_Residual() {
	k := mat.NewSymDense(2, []float64{2, -1, -1, 2})
	for _, u := range [][]float64{{1, 1}, {1, 0.9}} {
		residual, err := certify.Equilibrium{K: k, F: []float64{1, 1}, U: u}.Residual()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v: %.2f\n", u, residual)
	}
	// Output:
	// [1 1]: 0.00
	// [1 0.9]: 0.04
}

func ExampleSelection_Check() {
	selection := certify.Selection{
		Rule:  certify.Threshold,
		Items: []certify.Item{{Node: 0, Cost: 1}, {Node: 1, Cost: 1}},
		Picks: []certify.Pick{{Item: 0}},

		Budget: 2, Threshold: 0.5,
	}
	fmt.Println(selection.Check([]float64{1, 0.4}))
	fmt.Println(selection.Check([]float64{1, 0.6}))
	// Output:
	// <nil>
	// certify: check failed: tier 0: item 1 fits and is dropped with score 0.6, and the cut-off is 0.5
}
