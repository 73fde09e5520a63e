package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/structural-compression/continuum/experiments/stats"
)

func ExampleBootstrap_Difference() {
	control := stats.Sample{{Sum: 0.4, N: 2}, {Sum: 2.4, N: 3}, {Sum: 0.5, N: 1}}
	treated := stats.Sample{{Sum: 0.6, N: 2}, {Sum: 2.7, N: 3}, {Sum: 0.6, N: 1}}
	bootstrap := stats.NewBootstrap(len(control))
	fmt.Printf("%.2f\n", bootstrap.Mean(control))
	fmt.Printf("%.2f\n", bootstrap.Difference(treated, control)) // each observation gained 0.1
	// Output:
	// {0.55 0.20 0.80}
	// {0.10 0.10 0.10}
}

func ExampleFront() {
	points := [][2]float64{{3, 0.9}, {1, 0.4}, {2, 0.5}, {1, 0.5}, {4, 0.8}, {math.NaN(), 1}, {0, math.NaN()}}
	fmt.Println(stats.Front(points, func(p [2]float64) (cost, value float64) { return p[0], p[1] }))
	// Output: [[1 0.5] [3 0.9]]
}

// Observations within a cluster are equal here, so an interval that took them
// for independent would be half as wide and cover about two thirds of the time.
func TestIntervalsCoverTheTrueMean(t *testing.T) {
	const clusters, trials = 40, 300
	random := rand.New(rand.NewPCG(3, 4))
	bootstrap := stats.NewBootstrap(clusters)
	covered := 0
	for range trials {
		sample := make(stats.Sample, clusters)
		for i := range sample {
			sample[i] = stats.Tally{Sum: 4 * random.Float64(), N: 4}
		}
		if e := bootstrap.Mean(sample); e.Low <= 0.5 && 0.5 <= e.High {
			covered++
		}
	}
	if share := float64(covered) / trials; share < 0.9 || share > 0.98 {
		t.Errorf("%.2f of the 95%% intervals hold the mean", share)
	}
}

func TestTooFewObservations(t *testing.T) {
	bootstrap := stats.NewBootstrap(2)
	if e := bootstrap.Mean(stats.Sample{{}, {}}); e.Known() || e.Bounded() {
		t.Errorf("no observation gave %v", e)
	}
	if e := bootstrap.Mean(stats.Sample{{Sum: 1, N: 2}, {}}); e.Mean != 0.5 || e.Bounded() {
		t.Errorf("one cluster gave %v", e)
	}
}
