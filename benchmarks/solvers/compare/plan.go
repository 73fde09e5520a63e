package compare

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/structural-compression/continuum/benchmarks/workloads"
	"github.com/structural-compression/continuum/kkt"
)

// A workload is built only when its turn comes, since some take gigabytes.
type workload struct {
	name     string
	family   string // of the scaling suite; empty for any other
	unknowns int    // roughly; 0 for a file
	// fillsIn marks a factor that takes minutes. The direct solvers then only run if they are named.
	fillsIn bool
	build   func() (kkt.Problem, error)
}

func reference(messages int) workload {
	return workload{name: fmt.Sprintf("reference %d", messages), unknowns: 4 * messages,
		build: func() (kkt.Problem, error) { return workloads.Reference(messages) }}
}

func mesh(unknowns int) workload {
	side := int(math.Sqrt(float64(unknowns)))
	return workload{name: fmt.Sprintf("mesh %dx%d", side, side), unknowns: side * side,
		build: func() (kkt.Problem, error) { return workloads.Mesh(side) }}
}

func terms(n int) workload {
	return workload{name: fmt.Sprintf("terms %d", n), unknowns: n, build: func() (kkt.Problem, error) { return workloads.Terms(n) }}
}

func scaling() (list []workload) {
	for _, family := range []func(unknowns int) workload{func(n int) workload { return reference(n / 4) }, terms, mesh} {
		for _, n := range []int{100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6} {
			w := family(n)
			w.family, _, _ = strings.Cut(w.name, " ")
			list = append(list, w)
		}
	}
	return list
}

// families has one matrix of each kind that calls for a different method.
func families() []workload {
	const contrast = 6 // decades
	return []workload{
		{"poisson-2d", "", 250_000, false, func() (kkt.Problem, error) { return workloads.Grid(0, 500, 500) }},
		{"contrast-2d", "", 250_000, false, func() (kkt.Problem, error) { return workloads.Grid(contrast, 500, 500) }},
		{"poisson-3d", "", 64_000, false, func() (kkt.Problem, error) { return workloads.Grid(0, 40, 40, 40) }},
		{"contrast-3d", "", 64_000, false, func() (kkt.Problem, error) { return workloads.Grid(contrast, 40, 40, 40) }},
		{"elasticity", "", 24_000, false, func() (kkt.Problem, error) { return workloads.Elasticity(20) }},
		{"neighbours-2d", "", 100_000, false, func() (kkt.Problem, error) { return workloads.Neighbours(100_000, 2) }},
		{"neighbours-8d", "", 100_000, true, func() (kkt.Problem, error) { return workloads.Neighbours(100_000, 8) }},
		{"power-law", "", 100_000, true, func() (kkt.Problem, error) { return workloads.PowerLaw(100_000, 0) }},
		{"power-law-contrast", "", 100_000, true, func() (kkt.Problem, error) { return workloads.PowerLaw(100_000, contrast) }},
		{"interior-point", "", 17_500, false, func() (kkt.Problem, error) { return workloads.InteriorPoint(10_000) }},
		{"saddle-point", "", 67_800, false, func() (kkt.Problem, error) { return workloads.SaddlePoint(150) }},
	}
}

func file(ctx context.Context, path string) workload {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return workload{name: name, build: func() (kkt.Problem, error) {
		if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".mtx") {
			return workloads.Matrix(path)
		}
		return workloads.Foundation(ctx, path)
	}}
}

// plan lists a suite's workloads that match the pattern, up to the largest size if there
// is one, and then the files.
func plan(ctx context.Context, suite, pattern string, largest int, paths []string) ([]workload, error) {
	generated, ok := map[string][]workload{
		"scaling":  scaling(),
		"families": families(),
		"headline": append(families(), reference(1e5), reference(1e6)),
		"none":     nil,
	}[suite]
	if !ok {
		return nil, fmt.Errorf("unknown suite %q: choose scaling, families, headline or none", suite)
	}
	only, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	var list []workload
	for _, w := range generated {
		if only.MatchString(w.name) && (largest <= 0 || w.unknowns <= largest) {
			list = append(list, w)
		}
	}
	for _, path := range paths {
		list = append(list, file(ctx, path))
	}
	return list, nil
}
