//go:build cholmod

package main

import (
	"github.com/structural-compression/continuum/benchmarks/measure"
	"github.com/structural-compression/continuum/benchmarks/peers"
)

func foreignSolvers(now measure.Clock) []contender {
	return []contender{{baseline, peers.Cholmod{Now: now}}}
}
