//go:build cholmod

package compare

import (
	"github.com/structural-compression/continuum/benchmarks/measure"
	"github.com/structural-compression/continuum/benchmarks/peers"
	"github.com/structural-compression/continuum/kkt"
)

func foreignSolvers(now measure.Clock, mkl string) ([]Contender, error) {
	cholmod := Contender{Name: "cholmod", Peer: true}
	for _, ordering := range []string{"given", "amd", "metis"} {
		cholmod.Setups = append(cholmod.Setups, peers.Cholmod{Ordering: ordering, MaxFlops: maxFlops, Now: now})
	}
	if mkl == "" {
		return []Contender{cholmod}, nil
	}
	pardiso := peers.Pardiso{Library: mkl, Now: now}
	minimumDegree := pardiso
	minimumDegree.MinimumDegree = true
	return []Contender{cholmod, {"pardiso", []kkt.Solver{pardiso, minimumDegree}, true}}, nil
}

// maxFlops is about three seconds of factoring, after which CHOLMOD is no contender here.
const maxFlops = 2e11
