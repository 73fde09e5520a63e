package compare

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/structural-compression/continuum/plots"
)

// savePlots draws time and memory against size for each family of the scaling suite, and a
// performance profile of the other workloads.
func (b *bench) savePlots(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return errors.Join(
		b.saveScaling(dir, "reference", "Reference spans"),
		b.saveScaling(dir, "terms", "Term graphs"),
		b.saveScaling(dir, "mesh", "Square meshes"),
		b.saveProfile(dir))
}

func (b *bench) saveScaling(dir, family, title string) error {
	var times, memory []plots.Series
	for _, c := range b.contenders {
		seconds := plots.Series{Name: c.Name}
		if c.Peer {
			seconds.Style = plots.Dashed
		}
		megabytes := seconds
		for _, r := range b.series(family, c.Name) {
			seconds.X, seconds.Y = append(seconds.X, float64(r.Stats.Unknowns)), append(seconds.Y, r.seconds())
			megabytes.X, megabytes.Y = seconds.X, append(megabytes.Y, float64(max(r.Bytes, 1))/megabyte)
		}
		if seconds.X != nil {
			times, memory = append(times, seconds), append(memory, megabytes)
		}
	}
	if times == nil {
		return nil
	}
	left := plots.Scaling(title+": time", "unknowns", "seconds", times...)
	left.NoLegend = true
	right := plots.Scaling(title+": memory", "unknowns", "MB", memory...)
	return plots.Save(filepath.Join(dir, "solvers-"+family), plots.Row{left, right})
}

// saveProfile counts a contender that was skipped as having failed.
func (b *bench) saveProfile(dir string) error {
	const slowest = 50 // multiple of the fastest that is shown
	var names []string
	for _, r := range b.rows {
		if r.workload.family == "" && !slices.Contains(names, r.workload.name) {
			names = append(names, r.workload.name)
		}
	}
	if names == nil {
		return nil
	}
	var methods []plots.Costs
	for _, c := range b.contenders {
		costs := plots.Costs{Name: c.Name, Values: slices.Repeat([]float64{math.Inf(1)}, len(names))}
		if c.Peer {
			costs.Style = plots.DashedSteps
		}
		for _, r := range b.series("", c.Name) {
			costs.Values[slices.Index(names, r.workload.name)] = r.seconds()
		}
		methods = append(methods, costs)
	}
	return plots.Save(filepath.Join(dir, "solvers-profile"), plots.PerformanceProfile("Performance profile", slowest, methods...))
}
