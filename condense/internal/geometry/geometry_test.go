package geometry

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// clusters returns points in clusters of unequal size, each spanning a few of the dimensions.
func clusters(tb testing.TB, n, dim, count, spanned int) *Points {
	rng := rand.New(rand.NewPCG(1, 1))
	normal := func(rows, columns int, scale float64) *mat.Dense {
		m := mat.NewDense(rows, columns, nil)
		m.Apply(func(int, int, float64) float64 { return scale * rng.NormFloat64() }, m)
		return m
	}
	centres, bases, points := normal(count, dim, 1.5), normal(count*spanned, dim, 0.4), normal(n, dim, 0.1)
	for i := range n {
		c, point := int(float64(count)*rng.Float64()*rng.Float64()), points.RowView(i).(*mat.VecDense)
		point.AddVec(point, centres.RowView(c))
		for b := range spanned {
			point.AddScaledVec(point, rng.NormFloat64(), bases.RowView(c*spanned+b))
		}
	}
	p, err := New(points)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func TestEveryKernelGivesTheSameBits(t *testing.T) {
	for _, dim := range []int{1, 3, 40} {
		p := clusters(t, 70, dim, 3, 1)
		panels, portable := p.Pack(), make([]float32, padded(70))
		portableDistances(portable, p.At(5), panels.data)
		for i, d := range panels.Distances(nil, p.At(5)) {
			if want := Distance(p.At(5), p.At(i)); d != want || portable[i] != want {
				t.Fatalf("%d dimensions, point %d: %v and %v, want %v", dim, i, d, portable[i], want)
			}
		}
	}
}

// recall returns the share of a sample's true k nearest that are in the lists.
func recall(p *Points, lists []Neighbour, k int) float64 {
	const sample = 200
	panels, found := p.Pack(), 0
	for s := range sample {
		q := s * p.Len() / sample
		limit := slices.Sorted(slices.Values(panels.Distances(nil, p.At(q))))[k-1]
		for _, neighbour := range lists[q*k : (q+1)*k] {
			if Distance(p.At(q), p.At(int(neighbour.Row))) <= limit {
				found++
			}
		}
	}
	return float64(found) / float64(sample*k)
}

func TestNearestIsExactOnFewPointsAndCloseOnMany(t *testing.T) {
	for n, want := range map[int]float64{500: 1, 9000: 0.98} {
		p := clusters(t, n, 8, 10, 4)
		lists, err := p.Nearest(t.Context(), p, 6)
		if got := recall(p, lists, 6); err != nil || got < want {
			t.Errorf("%d points: the recall is %v: %v", n, got, err)
		}
	}
}

func TestGroupsHoldEveryPointOnceAndIsolateAnOutlier(t *testing.T) {
	p := clusters(t, 3000, 4, 5, 2)
	p.At(7)[0] *= 1e4
	for i := 100; i < 1100; i++ {
		copy(p.At(i), p.At(99))
	}
	groups, err := p.Summarise(t.Context(), 100, nil)
	var rows []int
	for _, g := range groups {
		rows = append(rows, g.Rows...)
		if slices.Contains(g.Rows, 7) && len(g.Rows) > 1 {
			t.Errorf("the outlier is among %d points", len(g.Rows))
		}
	}
	slices.Sort(rows)
	if err != nil || !slices.Equal(rows, Rows(3000)) || len(groups) < 100 || len(groups) > 100+ways {
		t.Errorf("%d groups of %d points: %v", len(groups), len(rows), err)
	}
}

// BenchmarkNearest finds 10 neighbours for each of 100,000 points in 32 dimensions.
func BenchmarkNearest(b *testing.B) {
	for name, shape := range map[string][2]int{"clusters": {80, 5}, "one cloud": {1, 32}} {
		b.Run(name, func(b *testing.B) {
			p := clusters(b, 100_000, 32, shape[0], shape[1])
			var lists []Neighbour
			for b.Loop() {
				lists, _ = p.Nearest(b.Context(), p, 11)
			}
			b.ReportMetric(recall(p, lists, 11), "recall")
		})
	}
}
