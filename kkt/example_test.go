package kkt_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
)

// chain is three nodes joined in a row by unit springs.
func chain() mat.Matrix {
	return mat.NewSymDense(3, []float64{
		1, -1, 0,
		-1, 2, -1,
		0, -1, 1,
	})
}

// A chain is held at one end and pulled at the other. The multiplier is the
// force that the support takes.
func ExampleSolve() {
	solution, err := kkt.Solve(context.Background(), kkt.Problem{
		K: chain(),
		F: []float64{0, 0, 2},
		C: kkt.Supports(3, 0),
		D: []float64{1},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("u = %.2f, λ = %.2f\n", solution.U, solution.Lambda)
	// Output: u = [1.00 3.00 5.00], λ = [2.00]
}

// A free chain is grounded by asking that its displacements add up to zero. One
// factorization serves both loads.
func ExampleFactor() {
	ctx := context.Background()
	system, err := kkt.Factor(ctx, chain(), mat.NewDense(1, 3, []float64{1, 1, 1}), kkt.Sparse{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range [][]float64{{-3, 3, 0}, {0, 0, 9}} {
		solution, err := system.Solve(ctx, f, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("u = %.2f\n", solution.U)
	}
	// Output:
	// u = [-2.00 1.00 1.00]
	// u = [-4.00 -1.00 5.00]
}

// One factorization serves several loads, and its analysis a stiffer chain.
func ExampleSystem_SolveMany() {
	ctx := context.Background()
	system, err := kkt.Factor(ctx, chain(), kkt.Supports(3, 0), kkt.Auto{Solves: 2})
	if err != nil {
		log.Fatal(err)
	}
	var stiffer mat.Dense
	stiffer.Scale(2, chain())
	if system, err = system.Refactor(ctx, &stiffer); err != nil {
		log.Fatal(err)
	}
	solutions, err := system.SolveMany(ctx, [][]float64{{0, 2, 0}, {0, 0, 2}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solutions[0].U, solutions[1].U)
	// Output: [0 1 1] [0 1 2]
}

// Seen from its ends, a chain of two unit springs is one spring of half the stiffness.
func ExampleSystem_Schur() {
	ctx := context.Background()
	system, err := kkt.Factor(ctx, chain(), kkt.Supports(3, 0, 2), nil)
	if err != nil {
		log.Fatal(err)
	}
	stiffness, err := system.Schur(ctx, []int{0, 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(stiffness))
	// Output:
	// ⎡ 0.5  -0.5⎤
	// ⎣-0.5   0.5⎦
}
