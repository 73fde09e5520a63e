package kkt_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
)

// seeds is the number of draws in each of the property tests here.
const seeds = 60

func addEntry(k *sparse.COO, i, j int, v float64) {
	k.Set(i, j, v)
	if i != j {
		k.Set(j, i, v)
	}
}

// drawNetwork returns a grid of springs on a foundation, with some springs across it.
func drawNetwork(random *rand.Rand, n int) *sparse.COO {
	k, side := sparse.NewCOO(n, n, nil, nil, nil), 1+random.IntN(30)
	ground := math.Pow(10, -3*random.Float64())
	for i := range n {
		k.Set(i, i, ground)
		addSpring(k, i, max(i-1, 0), 0.5+random.Float64())
		addSpring(k, i, max(i-side, 0), 0.5+random.Float64())
	}
	for range random.IntN(2) * random.IntN(2*n) {
		addSpring(k, random.IntN(n), random.IntN(n), random.Float64())
	}
	return k
}

// drawIndefinite returns a well-conditioned indefinite matrix of even order, and its number
// of negative eigenvalues. Its diagonal is zero, tiny or ordinary, or a mixture of those.
func drawIndefinite(random *rand.Rand, n int) (k *sparse.COO, negative int) {
	k = sparse.NewCOO(n, n, nil, nil, nil)
	sizes := [][]float64{{0}, {0, 1}, {0, 1e-18, 1e-9, 1}, {1e-14}, {1e-30, 1}}[random.IntN(5)]
	label, others := random.Perm(n), make([]float64, n)
	for range random.IntN(3 * n) {
		if i, j, v := random.IntN(n), random.IntN(n), random.NormFloat64(); i != j {
			addEntry(k, i, j, v)
			others[i] += math.Abs(v)
			others[j] += math.Abs(v)
		}
	}
	for p, i := range label {
		k.Set(i, i, sizes[random.IntN(len(sizes))]*(2*random.Float64()-1))
		if p%2 == 1 { // each pair outweighs the rest of its rows
			addEntry(k, i, label[p-1], 2+max(others[i], others[label[p-1]]))
		}
	}
	return k, n / 2
}

// drawSaddle returns a network with constraints on several nodes as its last rows. Their
// diagonal is zero, or as small as an interior-point method makes it.
func drawSaddle(random *rand.Rand, n int) (k *sparse.COO, negative int) {
	m := 1 + random.IntN(n/3)
	k = sparse.NewCOO(n, n, nil, nil, nil)
	drawNetwork(random, n-m).DoNonZero(k.Set)
	regularization := []float64{0, 1e-8, 1e-14, 1e-25}[random.IntN(4)]
	for row, own := range random.Perm(n - m)[:m] {
		addEntry(k, n-m+row, own, 3)
		addEntry(k, n-m+row, random.IntN(n-m), random.Float64())
		addEntry(k, n-m+row, random.IntN(n-m), -random.Float64())
		k.Set(n-m+row, n-m+row, -regularization)
	}
	return k, m
}

// inUnits measures each unknown of k in a unit of its own, so that the rows span the given
// decades. It returns the problem whose solution, in the old units, is y.
func inUnits(random *rand.Rand, k *sparse.COO, decades float64) (p kkt.Problem, units, y []float64) {
	n, _ := k.Dims()
	y, units, p.F = normals(random, n), make([]float64, n), make([]float64, n)
	for i := range units {
		units[i] = math.Pow(10, decades*(random.Float64()-0.5))
	}
	scaled := sparse.NewCOO(n, n, nil, nil, nil)
	k.DoNonZero(func(i, j int, v float64) {
		scaled.Set(i, j, v*(units[i]*units[j]))
		p.F[i] += units[i] * v * y[j]
	})
	p.K = scaled
	return p, units, y
}

func TestNoUnitsHideAnErrorOrMakeAMatrixSingular(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand, int) (*sparse.COO, int){
		"network":    func(random *rand.Rand, n int) (*sparse.COO, int) { return drawNetwork(random, n), 0 },
		"indefinite": drawIndefinite,
		"saddle":     drawSaddle,
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(seeds) {
				random := rand.New(rand.NewPCG(seed, 1))
				n := 4 + 2*random.IntN(20+int(seed%6/5)*400)
				k, negative := draw(random, n)
				p, units, want := inUnits(random, k, float64(seed%4)*10)
				for _, solver := range []kkt.Solver{kkt.Auto{}, kkt.Sparse{}, kkt.Dense{}, kkt.CG{}} {
					if solver == (kkt.Dense{}) && n > 200 {
						continue
					}
					got, err := kkt.Solve(t.Context(), p, solver)
					if solver == (kkt.CG{}) && negative > 0 && errors.Is(err, kkt.ErrNotConverged) {
						continue // MINRES may be too slow, but never wrong
					}
					if err != nil {
						t.Errorf("seed %d, %T: %v", seed, solver, err)
						continue
					}
					if gap := floats.Distance(floats.MulTo(got.U, got.U, units), want, math.Inf(1)); !(gap < 1e-6) {
						t.Errorf("seed %d, %T: off by %.1e", seed, solver, gap)
					}
					if inertia := got.Stats.Inertia; solver == (kkt.Sparse{}) && inertia != (kkt.Inertia{Positive: n - negative, Negative: negative}) {
						t.Errorf("seed %d: inertia %v, want %d negative", seed, inertia, negative)
					}
				}
			}
		})
	}
}

func TestNoUnitsMakeASingularMatrixRegular(t *testing.T) {
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 2))
		n := 4 + 2*random.IntN(60)
		regular, _ := []func(*rand.Rand, int) (*sparse.COO, int){drawIndefinite, drawSaddle}[seed%2](random, n)
		// One more unknown moves two of the others, so its row is a sum of theirs.
		k, a, b := sparse.NewCOO(n+1, n+1, nil, nil, nil), random.IntN(n/2), n/2+random.IntN(n/2)
		moves := map[int]float64{a: 0.7, b: 1.3}
		regular.DoNonZero(func(i, j int, v float64) {
			k.Set(i, j, v)
			addEntry(k, i, n, v*moves[j])
			k.Set(n, n, moves[i]*v*moves[j])
		})
		p, _, _ := inUnits(random, k, float64(seed%4)*10)
		for _, solver := range []kkt.Solver{kkt.Auto{}, kkt.Sparse{}, kkt.Dense{}} {
			if _, err := kkt.Solve(t.Context(), p, solver); !errors.Is(err, kkt.ErrSingular) {
				t.Errorf("seed %d, %T: error %v", seed, solver, err)
			}
		}
	}
}

func TestPenaltiesActAsSupports(t *testing.T) {
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 3))
		n := 20 + random.IntN(150+int(seed%3/2)*1500)
		k, held := drawNetwork(random, n), random.Perm(n)[:1+random.IntN(10)]
		f, d := normals(random, n), normals(random, len(held))
		want, err := kkt.Solve(t.Context(), kkt.Problem{K: k, F: f, C: kkt.Supports(n, held...), D: d}, kkt.Sparse{})
		if err != nil {
			t.Fatal(err)
		}
		for r, i := range held {
			penalty := math.Pow(10, 16+float64(seed%60)*random.Float64())
			k.Set(i, i, penalty)
			f[i] += penalty * d[r]
		}
		p, units, _ := inUnits(random, k, float64(seed%2)*30)
		p.F = floats.MulTo(f, f, units)
		for _, solver := range []kkt.Solver{kkt.Auto{}, kkt.Sparse{}, kkt.CG{}} {
			got, err := kkt.Solve(t.Context(), p, solver)
			if err != nil {
				t.Fatalf("seed %d, %T: %v", seed, solver, err)
			}
			if !floats.EqualApprox(floats.MulTo(got.U, got.U, units), want.U, 1e-7) {
				t.Errorf("seed %d, %T: off by %.1e", seed, solver, floats.Distance(got.U, want.U, math.Inf(1)))
			}
		}
	}
}

func TestTheResidualOfASmallRowIsNotHidden(t *testing.T) {
	// This solver gets the penalized row right, and the other wrong however often it is asked.
	k := mat.NewDiagDense(2, []float64{1e30, -1})
	if _, err := kkt.Solve(t.Context(), kkt.Problem{K: k, F: []float64{1e30, 1e18}}, scaling(1e-30)); !errors.Is(err, kkt.ErrNotConverged) {
		t.Errorf("got error %v", err)
	}
}

func TestAResponseThatDecaysToNothingIsAccepted(t *testing.T) {
	p := expander(3000, 1e4)
	p.F = slices.Insert(make([]float64, 2999), 7, 1)
	if got, err := kkt.Solve(t.Context(), p, kkt.CG{}); err != nil || got.Stats.Iterations > 10 {
		t.Errorf("%+v, error %v", got.Stats, err)
	}
}
