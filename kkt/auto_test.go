package kkt_test

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
)

// floatingGrid joins the nodes of a grid by springs that span the given decades.
func floatingGrid(decades float64, sides ...int) *sparse.COO {
	n := 1
	for _, side := range sides {
		n *= side
	}
	k, random, stride := sparse.NewCOO(n, n, nil, nil, nil), rand.New(rand.NewPCG(1, 1)), 1
	for _, side := range sides {
		for i := range n {
			if i/stride%side > 0 {
				addSpring(k, i-stride, i, math.Pow(10, decades*random.Float64()))
			}
		}
		stride *= side
	}
	return k
}

// grid is floatingGrid with its first node on the ground.
func grid(decades float64, sides ...int) *sparse.COO {
	k := floatingGrid(decades, sides...)
	k.Set(0, 0, 1)
	return k
}

func onGround(k *sparse.COO, ground float64) *sparse.COO {
	n, _ := k.Dims()
	for i := range n {
		k.Set(i, i, ground)
	}
	return k
}

func penalized(k *sparse.COO) *sparse.COO {
	k.Set(0, 0, 1e30)
	return k
}

// bordering adds a row that ties the first two unknowns together.
func bordering(k *sparse.COO) *sparse.COO {
	n, _ := k.Dims()
	larger := sparse.NewCOO(n+1, n+1, nil, nil, nil)
	k.DoNonZero(larger.Set)
	addEntry(larger, n, 0, 1)
	addEntry(larger, n, 1, -1)
	return larger
}

func withCycles(k *sparse.COO, cycles int) *sparse.COO {
	n, _ := k.Dims()
	random := rand.New(rand.NewPCG(1, 1))
	for range cycles {
		addSpring(k, random.IntN(n/2), n/2+random.IntN(n/2), 1)
	}
	return k
}

// flipped changes the sign of every third unknown, so that k is no spring network.
func flipped(k *sparse.COO) *sparse.COO {
	n, _ := k.Dims()
	sign := func(i int) float64 { return float64(min(i%3, 1)*2 - 1) }
	other := sparse.NewCOO(n, n, nil, nil, nil)
	k.DoNonZero(func(i, j int, v float64) { other.Set(i, j, sign(i)*v*sign(j)) })
	return other
}

func TestAutoEndsOnTheMethodThatSuits(t *testing.T) {
	for _, test := range []struct {
		name   string
		k      *sparse.COO
		solves int
		want   string
	}{
		{"chain", grid(0, 5000), 1, "given"},
		{"chain on a firm ground", onGround(grid(0, 5000), 0.5), 1, "given"},
		{"chain on a very firm ground", onGround(grid(0, 5000), 20), 1, "gauss-seidel"},
		{"strip on a firm ground", onGround(grid(0, 12, 400), 0.5), 1, "gauss-seidel"},
		{"strip", grid(0, 12, 400), 1, "given"},
		{"tree", tree(5000), 1, "leaves"},
		{"tree with a few cycles", withCycles(tree(5000), 100), 1, "amd"},
		{"chain with a constraint", bordering(grid(0, 5000)), 1, "given"},
		{"expander", expander(5000, 1e-4).K.(*sparse.COO), 1, "gauss-seidel"},
		{"expander, often", expander(5000, 1e-4).K.(*sparse.COO), 50, "gauss-seidel"},
		{"expander with a constraint", bordering(expander(14000, 1).K.(*sparse.COO)), 1, "diagonal"},
		{"sheet with a constraint", bordering(grid(0, 50, 50)), 1, "amd"},
		{"smooth sheet", grid(0, 150, 150), 1, "multigrid"},
		{"smooth sheet with a penalty", penalized(floatingGrid(0, 150, 150)), 1, "multigrid"},
		{"smooth sheet, often", grid(0, 150, 150), 50, "amd"},
		{"rough sheet", grid(6, 150, 150), 1, "amd"},
		{"rough block", grid(6, 30, 30, 30), 1, "multigrid"},
		{"rough expander", roughExpander(20000), 1, "approximate-cholesky"},
		{"sheet that is no network", flipped(grid(0, 150, 150)), 1, "amd"},
	} {
		n, _ := test.k.Dims()
		p := kkt.Problem{K: test.k, F: normals(rand.New(rand.NewPCG(1, 1)), n)}
		got, err := kkt.Solve(t.Context(), p, kkt.Auto{Solves: test.solves})
		if err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		if cmp.Or(got.Stats.Preconditioner, got.Stats.Ordering) != test.want || got.Stats.Iterations > 150 {
			t.Errorf("%s: %+v, want %s", test.name, got.Stats, test.want)
		}
	}
}

func TestAThinIndefiniteMatrixIsPivotedOnlyIfItMustBe(t *testing.T) {
	for _, first := range []float64{1, 1e-25, 0} {
		k := mat.NewSymDense(3, []float64{first, 1, 0, 1, -1, 1, 0, 1, 1})
		got, err := kkt.Solve(t.Context(), kkt.Problem{K: k, F: []float64{first + 2, 2, 5}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		inOrder := got.Stats.Ordering == "given"
		if inOrder != (first == 1) || got.Stats.Inertia.Negative != 1 || !floats.EqualApprox(got.U, []float64{1, 2, 3}, 1e-12) {
			t.Errorf("a first pivot of %v gives %+v", first, got)
		}
	}
}

// Conjugate gradients converge on such a system, to one of its many solutions.
func TestABalancedLoadDoesNotHideAFloatingBody(t *testing.T) {
	floatingTree := tree(2000)
	floatingTree.Set(0, 0, -1)
	for _, k := range []*sparse.COO{expander(2000, 0).K.(*sparse.COO), floatingTree, flipped(floatingGrid(0, 12, 12, 12))} {
		n, _ := k.Dims()
		f := make([]float64, n)
		f[1], f[2] = 1, -1
		for _, solver := range []kkt.Solver{kkt.Auto{}, kkt.CG{}} {
			if _, err := kkt.Solve(t.Context(), kkt.Problem{K: k, F: f}, solver); !errors.Is(err, kkt.ErrSingular) {
				t.Errorf("%T: error %v", solver, err)
			}
		}
	}
}

func TestASolveDoesNotDependOnEarlierOnes(t *testing.T) {
	k, random := grid(3, 60, 60), rand.New(rand.NewPCG(1, 1))
	f, system := normals(random, 3600), factor(t, k, nil, nil)
	first, err := system.Solve(t.Context(), f, nil)
	_, manyErr := system.SolveMany(t.Context(), [][]float64{f, f, f, f}, nil)
	again, againErr := system.Solve(t.Context(), f, nil)
	if errors.Join(err, manyErr, againErr) != nil || first.Stats != again.Stats || first.U[99] != again.U[99] {
		t.Errorf("%+v, and then %+v", first, again)
	}
}

// tree joins each node to an earlier one.
func tree(n int) *sparse.COO {
	k, random := sparse.NewCOO(n, n, nil, nil, nil), rand.New(rand.NewPCG(1, 1))
	k.Set(0, 0, 1)
	for i := 1; i < n; i++ {
		addSpring(k, i, random.IntN(i), 1)
	}
	return k
}

// roughExpander joins each node to three earlier ones, by springs that span eight decades.
func roughExpander(n int) *sparse.COO {
	k, random := sparse.NewCOO(n, n, nil, nil, nil), rand.New(rand.NewPCG(1, 1))
	k.Set(0, 0, 1e4)
	for i := 3; i < 3*n; i++ {
		addSpring(k, i/3, random.IntN(1+i/3*random.IntN(100)/100), math.Pow(10, 8*random.Float64()))
	}
	return k
}
