package fem_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/fem"
)

func assemble(tb testing.TB, s *fem.Structure) *fem.System {
	tb.Helper()
	sys, err := s.Assemble()
	if err != nil {
		tb.Fatal(err)
	}
	return sys
}

func addSpring(k *mat.Dense, a, b int, w float64) {
	k.Set(a, a, k.At(a, a)+w)
	k.Set(b, b, k.At(b, b)+w)
	k.Set(a, b, k.At(a, b)-w)
	k.Set(b, a, k.At(b, a)-w)
}

func TestAssembleMatchesTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		n := 1 + rng.IntN(12)
		s, want := fem.New(n), mat.NewDense(n, n, nil)
		for range rng.IntN(60) { // enough for parallel springs and loops
			a, b, w := rng.IntN(n), rng.IntN(n), rng.Float64()
			s.Spring(a, b, w)
			addSpring(want, a, b, w)
		}
		a := rng.IntN(n)
		s.Ground(a, 3)
		want.Set(a, a, want.At(a, a)+3)

		k := assemble(t, s).K
		if !mat.EqualApprox(k, want, 1e-12) || !mat.Equal(k, k.T()) {
			t.Fatalf("got\n%v\nwant\n%v", mat.Formatted(k), mat.Formatted(want))
		}
		raw := k.RawMatrix()
		for i := range n {
			row := raw.Ind[raw.Indptr[i]:raw.Indptr[i+1]]
			if !slices.IsSorted(row) || !slices.Contains(row, i) || len(slices.Compact(slices.Clone(row))) != len(row) {
				t.Fatalf("row %d has columns %v", i, row)
			}
		}
	}
}

func TestReferenceHubsEqualPairwiseSprings(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		n := 1 + rng.IntN(25)
		items, want := make([]fem.Item, n), mat.NewDense(n, n, nil)
		for i := range items {
			items[i] = fem.Item{Unit: rng.IntN(10) - 3, Kind: rng.IntN(5)}
			for j, other := range items[:i] {
				if gap := items[i].Unit - other.Unit; gap*gap <= 1 {
					addSpring(want, i, j, 1-0.5*float64(gap*gap))
				}
				if items[i].Kind == other.Kind {
					addSpring(want, i, j, 0.25)
				}
			}
		}
		sys := assemble(t, fem.Reference(items, nil))
		k := sys.K.ToDense()
		for _, hub := range sys.Hubs {
			column := mat.VecDenseCopyOf(k.ColView(hub))
			k.RankOne(k, -1/k.At(hub, hub), column, column)
		}
		if !mat.EqualApprox(k.Slice(0, n, 0, n), want, 1e-12) {
			t.Fatalf("eliminating the hubs of %v does not give the pairwise model", items)
		}
	}
}

func TestPinFloating(t *testing.T) {
	s := fem.New(9)
	s.Group(1, 0, 4, 5) // floats, with a tie between 4 and 5
	s.Load(4, 2)
	s.Load(5, 2)
	s.Spring(1, 2, 1) // grounded
	s.Ground(2, 1)
	s.Spring(6, 7, 1) // supported
	s.Support(7, 3)
	s.Support(7, 3)
	s.Spring(3, 8, 0) // not joined
	s.PinFloating(1)

	if diff := cmp.Diff([][]int{{0, 4, 5}, {1, 2}, {3}, {6, 7}, {8}}, s.Components()); diff != "" {
		t.Error(diff)
	}
	sys := assemble(t, s)
	if diff := cmp.Diff([]fem.Support{{7, 3}, {4, 1}, {3, 1}, {8, 1}}, sys.Supports); diff != "" {
		t.Error(diff)
	}
	if c, d := sys.Constraints(); c.NNZ() != 4 || c.At(1, 4) != 1 || !slices.Equal(d, []float64{3, 1, 1, 1}) {
		t.Errorf("C = %v, d = %v", mat.Formatted(c), d)
	}
}

func TestAssembleReturnsTheFirstMistake(t *testing.T) {
	for name, test := range map[string]struct {
		build func(*fem.Structure)
		want  error
	}{
		"spring to nowhere":  {func(s *fem.Structure) { s.Spring(0, 3, 1) }, fem.ErrNode},
		"negative spring":    {func(s *fem.Structure) { s.Spring(0, 1, -1); s.Load(9, 1) }, fem.ErrValue},
		"missing member":     {func(s *fem.Structure) { s.Group(1, 0, 1, 3) }, fem.ErrNode},
		"NaN group":          {func(s *fem.Structure) { s.Group(math.NaN(), 0) }, fem.ErrValue},
		"missing ground":     {func(s *fem.Structure) { s.Ground(-1, 1) }, fem.ErrNode},
		"infinite ground":    {func(s *fem.Structure) { s.Ground(0, math.Inf(1)) }, fem.ErrValue},
		"missing load":       {func(s *fem.Structure) { s.Load(3, 1) }, fem.ErrNode},
		"NaN load":           {func(s *fem.Structure) { s.Load(0, math.NaN()) }, fem.ErrValue},
		"missing support":    {func(s *fem.Structure) { s.Support(3, 1) }, fem.ErrNode},
		"NaN support":        {func(s *fem.Structure) { s.Support(0, math.NaN()) }, fem.ErrValue},
		"pinned hub":         {func(s *fem.Structure) { s.Support(s.AddHub(), 1) }, fem.ErrSupport},
		"pinned twice":       {func(s *fem.Structure) { s.Support(0, 1); s.Support(0, 2) }, fem.ErrSupport},
		"negative count":     {func(s *fem.Structure) { s.AddNodes(-1) }, fem.ErrNode},
		"too many nodes":     {func(s *fem.Structure) { s.Reserve(fem.MaxNodes, 0) }, fem.ErrNode},
		"overflowing weight": {func(s *fem.Structure) { s.Spring(0, 1, 1e308); s.Ground(0, 1e308) }, fem.ErrValue},
		"no nodes":           {func(s *fem.Structure) { *s = fem.Structure{} }, fem.ErrEmpty},
	} {
		s := fem.New(3)
		test.build(s)
		if _, err := s.Assemble(); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

// BenchmarkAssemble has the shape of a term graph: each of many nodes is joined
// to a few of a vocabulary with a long tail.
func BenchmarkAssemble(b *testing.B) {
	const atoms, terms = 75_000, 25_000
	rng := rand.New(rand.NewPCG(3, 3))
	zipf := rand.NewZipf(rng, 1.1, 10, terms-1)
	s := fem.New(atoms + terms)
	for i := range 300_000 {
		s.Spring(i/4, atoms+int(zipf.Uint64()), 1)
	}
	for b.Loop() {
		assemble(b, s)
	}
}
