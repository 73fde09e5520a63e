package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/structural-compression/continuum/benchmarks/workloads"
	"github.com/structural-compression/continuum/kkt"
)

// A workload is built only when its turn comes, since some take gigabytes.
type workload struct {
	name     string
	family   string // empty for a file
	unknowns int    // roughly; 0 for a file
	build    func() (kkt.Problem, error)
}

func reference(messages int) workload {
	return workload{fmt.Sprintf("reference %d", messages), "reference", 4 * messages,
		func() (kkt.Problem, error) { return workloads.Reference(messages) }}
}

func mesh(side int) workload {
	return workload{fmt.Sprintf("mesh %dx%d", side, side), "mesh", side * side,
		func() (kkt.Problem, error) { return workloads.Mesh(side) }}
}

func terms(n int) workload {
	return workload{fmt.Sprintf("terms %d", n), "terms", n, func() (kkt.Problem, error) { return workloads.Terms(n) }}
}

func file(ctx context.Context, path string) workload {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return workload{name: name, build: func() (kkt.Problem, error) {
		if strings.EqualFold(filepath.Ext(path), ".mtx") {
			return workloads.Matrix(path)
		}
		return workloads.Foundation(ctx, path)
	}}
}

// plan lists a suite's workloads up to the largest size, if there is one, and
// then the files.
func plan(ctx context.Context, suite string, largest int, paths []string) ([]workload, error) {
	var generated []workload
	switch suite {
	case "scaling":
		for _, family := range []func(unknowns int) workload{
			func(n int) workload { return reference(n / 4) },
			terms,
			func(n int) workload { return mesh(int(math.Sqrt(float64(n)))) },
		} {
			for _, n := range []int{100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6} {
				generated = append(generated, family(n))
			}
		}
	case "headline":
		generated = []workload{reference(1e4), reference(1e5), reference(1e6), mesh(300)}
	case "none":
	default:
		return nil, fmt.Errorf("unknown suite %q: choose scaling, headline or none", suite)
	}
	var list []workload
	for _, w := range generated {
		if largest <= 0 || w.unknowns <= largest {
			list = append(list, w)
		}
	}
	for _, path := range paths {
		list = append(list, file(ctx, path))
	}
	return list, nil
}
