// Package stats estimates means over clustered observations, with bootstrap
// intervals, and finds Pareto fronts.
//
// Cuts of one transcript are far from independent, so the unit that is
// resampled is the cluster: a whole transcript with all its observations.
package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	resamples = 1000
	tail      = 0.025 // on each side of an interval
)

// Tally is the sum and the number of one cluster's observations.
type Tally struct{ Sum, N float64 }

// Observe adds one observation.
func (t *Tally) Observe(x float64) { t.Sum, t.N = t.Sum+x, t.N+1 }

// Add adds the observations of another tally.
func (t *Tally) Add(other Tally) { t.Sum, t.N = t.Sum+other.Sum, t.N+other.N }

// Mean returns the mean of the observations, or NaN if there are none.
func (t Tally) Mean() float64 { return t.Sum / t.N }

// Sample holds a Tally for each cluster.
type Sample []Tally

// Mean returns the mean of all observations, or NaN if there are none.
func (s Sample) Mean() float64 {
	var total Tally
	for _, t := range s {
		total.Add(t)
	}
	return total.Mean()
}

// Estimate is a mean with its 95% interval. The mean is NaN when nothing was
// observed, and the bounds are NaN when fewer than two clusters were.
type Estimate struct{ Mean, Low, High float64 }

// Known reports whether anything was observed.
func (e Estimate) Known() bool { return !math.IsNaN(e.Mean) }

// Bounded reports whether there is an interval.
func (e Estimate) Bounded() bool { return !math.IsNaN(e.Low) }

// Text returns the mean, and the interval if there is one, each number in a format such as "%.3f".
func (e Estimate) Text(format string) string {
	switch {
	case !e.Known():
		return "none"
	case !e.Bounded():
		return fmt.Sprintf(format, e.Mean)
	}
	return fmt.Sprintf(format+" ("+format+" to "+format+")", e.Mean, e.Low, e.High)
}

// ExcludesZero reports whether the interval lies on one side of zero.
func (e Estimate) ExcludesZero() bool { return e.Low > 0 || e.High < 0 }

// Bootstrap is a fixed set of resamplings of some clusters. Every sample meets
// the same ones, so results repeat and differences are paired.
type Bootstrap struct{ draws [][]int32 }

// NewBootstrap returns the resamplings for samples of the given length.
func NewBootstrap(clusters int) *Bootstrap {
	random := rand.New(rand.NewPCG(1, 2))
	draws := make([][]int32, resamples)
	for i := range draws {
		draws[i] = make([]int32, clusters)
		for j := range draws[i] {
			draws[i][j] = random.Int32N(int32(clusters))
		}
	}
	return &Bootstrap{draws}
}

// Mean estimates the mean of s by the percentile method.
func (b *Bootstrap) Mean(s Sample) Estimate {
	return estimate(s, s.Mean(), b.means(s))
}

// Difference estimates the mean of s less the mean of control. Both must come
// from the same clusters in the same order.
func (b *Bootstrap) Difference(s, control Sample) Estimate {
	differences := b.means(s)
	for i, mean := range b.means(control) {
		differences[i] -= mean
	}
	return estimate(s, s.Mean()-control.Mean(), differences)
}

func (b *Bootstrap) means(s Sample) []float64 {
	means := make([]float64, len(b.draws))
	resample := make(Sample, len(s))
	for i, draw := range b.draws {
		for j, cluster := range draw {
			resample[j] = s[cluster]
		}
		means[i] = resample.Mean()
	}
	return means
}

func estimate(s Sample, value float64, resampled []float64) Estimate {
	observed := slices.DeleteFunc(slices.Clone(s), func(t Tally) bool { return t.N == 0 })
	resampled = slices.DeleteFunc(resampled, math.IsNaN)
	if len(observed) < 2 || len(resampled) == 0 {
		return Estimate{value, math.NaN(), math.NaN()}
	}
	slices.Sort(resampled)
	return Estimate{value, stat.Quantile(tail, stat.Empirical, resampled, nil), stat.Quantile(1-tail, stat.Empirical, resampled, nil)}
}
