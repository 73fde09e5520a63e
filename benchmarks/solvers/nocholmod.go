//go:build !cholmod

package main

import "github.com/structural-compression/continuum/benchmarks/measure"

func foreignSolvers(measure.Clock) []contender { return nil }
