package compare_test

import (
	"github.com/structural-compression/continuum/benchmarks/solvers/compare"
	"github.com/structural-compression/continuum/kkt"
)

// As the main function of a program, this takes the flags of benchmarks/solvers, and adds
// a row to each table and a line to each figure.
func ExampleMain() {
	compare.Main(compare.Contender{Name: "tight cg", Setups: []kkt.Solver{kkt.CG{Tolerance: 1e-14}}})
}
