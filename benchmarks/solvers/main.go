// Solvers compares the solvers of package kkt with their peers. It prints a table of
// time, memory and backward error, and can draw a performance profile, or time and memory
// against size.
//
//	go run -tags cholmod ./benchmarks/solvers [flags] [FILE...]
//
// A file is a Matrix Market matrix (.mtx or .mtx.gz, with its right-hand side in a .rhs
// file beside it, or ones), or else a transcript, whose foundation graph is solved. Files
// run after the suite of generated workloads. Without the build tag the peers in C are
// left out. Run with -help for the flags, and see package compare to add a solver.
package main

import "github.com/structural-compression/continuum/benchmarks/solvers/compare"

func main() { compare.Main() }
