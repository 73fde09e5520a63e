package kkt_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/kkt"
)

func factor(t *testing.T, k, c mat.Matrix, solver kkt.Solver) *kkt.System {
	t.Helper()
	system, err := kkt.Factor(t.Context(), k, c, solver)
	if err != nil {
		t.Fatal(err)
	}
	return system
}

func TestSolveManyAgreesWithSolve(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	saddle, _ := drawSaddle(random, 120)
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		for _, k := range []mat.Matrix{grid(0, 20, 20), saddle} {
			n, _ := k.Dims()
			system := factor(t, k, kkt.Supports(n, n/2), solver)
			f, d := [][]float64{nil}, [][]float64{{1}}
			for range 20 {
				f, d = append(f, normals(random, n)), append(d, normals(random, 1))
			}
			solutions, err := system.SolveMany(t.Context(), f, d)
			if err != nil {
				t.Fatal(err)
			}
			for r, got := range solutions {
				want, err := system.Solve(t.Context(), f[r], d[r])
				if err != nil || !floats.EqualApprox(slices.Concat(got.U, got.Lambda), slices.Concat(want.U, want.Lambda), 1e-6) {
					t.Fatalf("right-hand side %d differs, or error %v", r, err)
				}
			}
			f[3] = f[3][1:]
			if _, err := system.SolveMany(t.Context(), f, nil); !errors.Is(err, kkt.ErrShape) || !strings.Contains(err.Error(), "side 3") {
				t.Errorf("got error %v", err)
			}
		}
	})
}

func TestRefactorTakesNewValuesAndNewPatterns(t *testing.T) {
	const n = 400
	f, c := normals(rand.New(rand.NewPCG(1, 1)), n), kkt.Supports(n, 7)
	shifted := grid(0, 20, 20) // the same pattern, but indefinite
	for i := range n {
		shifted.Set(i, i, -0.3)
	}
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		system := factor(t, grid(0, 20, 20), c, solver)
		for step, k := range []mat.Matrix{grid(2, 20, 20), shifted, grid(1, 20, 20), grid(0, 400), grid(1, 400), grid(1, 10, 40)} {
			var err error
			if system, err = system.Refactor(t.Context(), k); err != nil {
				t.Fatal(err)
			}
			got, err := system.Solve(t.Context(), f, nil)
			want, wantErr := kkt.Solve(t.Context(), kkt.Problem{K: k, C: c, F: f}, kkt.Dense{})
			if errors.Join(err, wantErr) != nil || !floats.EqualApprox(got.U, want.U, 1e-6) {
				t.Fatalf("matrix %d differs, or errors %v and %v", step, err, wantErr)
			}
		}
		if _, err := system.Refactor(t.Context(), chain()); !errors.Is(err, kkt.ErrShape) {
			t.Errorf("got error %v", err)
		}
	})
}

func TestSchurGivesTheReactionsOfTheSupports(t *testing.T) {
	const side, n = 20, 400
	nodes := rand.New(rand.NewPCG(1, 1)).Perm(n)[:150] // enough to cut off small regions
	for i := range side {
		nodes = append(slices.DeleteFunc(nodes, func(node int) bool { return node == 10*side+i }), 10*side+i)
	}
	retained := nodes[5:]
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		system := factor(t, grid(1, side, side), kkt.Supports(n, nodes...), solver)
		s, err := system.Schur(t.Context(), retained)
		if err != nil || !mat.Equal(s, s.T()) {
			t.Fatalf("not symmetric, or error %v", err)
		}
		d := append(make([]float64, 5), normals(rand.New(rand.NewPCG(2, 2)), len(retained))...)
		want, err := system.Solve(t.Context(), nil, d)
		if err != nil {
			t.Fatal(err)
		}
		forces := want.Lambda[5:]
		s.DoNonZero(func(i, j int, v float64) { forces[i] += v * d[5+j] })
		if gap := floats.Norm(forces, math.Inf(1)); !(gap < 1e-7) {
			t.Errorf("off by %g", gap)
		}
		if _, err := system.Schur(t.Context(), []int{nodes[0], nodes[0]}); !errors.Is(err, kkt.ErrShape) {
			t.Errorf("got error %v", err)
		}
	})
}

func TestDiagnostics(t *testing.T) {
	k := grid(1, 20, 20)
	n, _ := k.Dims()
	scaled := k.ToDense()
	diagonal := mat.DenseCopyOf(scaled)
	scaled.Apply(func(i, j int, v float64) float64 { return v / math.Sqrt(diagonal.At(i, i)*diagonal.At(j, j)) }, scaled)
	condition := mat.Cond(scaled, 1)
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		got, err := kkt.Solve(t.Context(), kkt.Problem{K: k, F: slices.Repeat([]float64{1}, n), Diagnose: true}, solver)
		if err != nil {
			t.Fatal(err)
		}
		d := got.Stats.Diagnostics
		if len(d.History) != got.Stats.Iterations || len(d.Errors) != 1+got.Stats.Refinements || d.Errors[len(d.Errors)-1] != got.Residual {
			t.Errorf("%+v has the history %+v", got.Stats, d)
		}
		if math.Abs(d.Condition/condition-1) > 0.1 || d.Timings == (kkt.Timings{}) {
			t.Errorf("condition %g, want %g; timings %v", d.Condition, condition, d.Timings)
		}
	})
}

func TestInertiaIsKnownWhateverTheSolver(t *testing.T) {
	k := sparse.NewDIA(4, 4, []float64{1, -2, 3, 4})
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		got, err := factor(t, k, dense(2, 1, 0, 1, 0, 0, 0, 0, 1), solver).Inertia(t.Context())
		if err != nil || got != (kkt.Inertia{Positive: 2, Negative: 2}) {
			t.Errorf("%+v, error %v", got, err)
		}
	})
}

// Solve works in memory that earlier calls have used, and a System in memory of its own.
func TestSolveLeavesNothingForTheNextCall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	eachSolver(t, func(t *testing.T, solver kkt.Solver) {
		var got, want []*kkt.Solution
		for try := range 24 {
			width, ground := 1+random.IntN(14), math.Pow(10, float64(try%4-1))
			k := onGround(grid(1, width, 12), ground)
			switch try % 3 {
			case 0:
				k = bordering(k)
			case 1:
				k = tree(12 * width)
			}
			n, _ := k.Dims()
			p := kkt.Problem{K: k, F: normals(random, n), C: kkt.Supports(n, 7, 2+try%5), D: []float64{0, 1}}
			once, err := kkt.Solve(t.Context(), p, solver)
			apart, apartErr := factor(t, p.K, p.C, solver).Solve(t.Context(), p.F, p.D)
			if err := errors.Join(err, apartErr); err != nil {
				t.Fatal(err)
			}
			got, want = append(got, once), append(want, apart)
		}
		if !reflect.DeepEqual(got, want) {
			t.Error("the solutions differ")
		}
	})
}
