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

// backwardError measures a solution against the whole problem, entry by entry.
func backwardError(p kkt.Problem, s *kkt.Solution) float64 {
	n, x, b := len(s.U), slices.Concat(s.U, s.Lambda), slices.Concat(p.F, p.D)
	r, sums := slices.Clone(b), make([]float64, len(b))
	add := func(i, j int, v float64) {
		r[i] -= v * x[j]
		sums[i] += math.Abs(v)
	}
	p.K.(mat.NonZeroDoer).DoNonZero(add)
	if p.C != nil {
		p.C.(mat.NonZeroDoer).DoNonZero(func(i, j int, v float64) { add(n+i, j, v); add(j, n+i, v) })
	}
	inf := math.Inf(1)
	return floats.Norm(r, inf) / (floats.Max(sums)*floats.Norm(x, inf) + floats.Norm(b, inf))
}

func addSpring(k *sparse.COO, a, b int, w float64) {
	k.Set(a, a, w)
	k.Set(b, b, w)
	k.Set(a, b, -w)
	k.Set(b, a, -w)
}

func normals(random *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = random.NormFloat64()
	}
	return v
}

// randomProblem draws springs, ground springs and constraints so sparingly that
// many of its problems are singular.
func randomProblem(random *rand.Rand, n int) kkt.Problem {
	k := sparse.NewCOO(n, n, nil, nil, nil)
	for range n + random.IntN(4*n) {
		addSpring(k, random.IntN(n), random.IntN(n), math.Exp(random.NormFloat64()))
	}
	for range random.IntN(2) * random.IntN(2*n) {
		i := random.IntN(n)
		k.Set(i, i, 0.1+random.Float64())
	}
	m := random.IntN(n/3 + 1)
	c := sparse.NewCOO(m, n, nil, nil, nil)
	for row := range m {
		for _, j := range random.Perm(n)[:1+random.IntN(3)] {
			c.Set(row, j, 0.5+random.Float64())
		}
	}
	return kkt.Problem{K: k, C: c, F: normals(random, n), D: normals(random, m)}
}

// bordered returns the matrix of the whole problem.
func bordered(p kkt.Problem) *mat.Dense {
	n := len(p.F)
	a := mat.NewDense(n+len(p.D), n+len(p.D), nil)
	add := func(i, j int, v float64) { a.Set(i, j, a.At(i, j)+v) }
	p.K.(mat.NonZeroDoer).DoNonZero(add)
	p.C.(mat.NonZeroDoer).DoNonZero(func(i, j int, v float64) { add(n+i, j, v); add(j, n+i, v) })
	return a
}

func TestSolversAgreeWithTheBorderedInverse(t *testing.T) {
	var regular, singular int
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := randomProblem(random, 3+random.IntN(40+int(seed%10/9)*200))
		var inverse mat.Dense
		a := bordered(p)
		cond := mat.Cond(a, 1)
		switch {
		case cond < 1e8 && inverse.Inverse(a) == nil:
			regular++
		case cond > 1e15:
			singular++
		default:
			continue
		}
		for _, name := range kkt.Names() {
			solver, _ := kkt.ByName(name)
			got, err := kkt.Solve(t.Context(), p, solver)
			if inverse.IsEmpty() {
				if !errors.Is(err, kkt.ErrSingular) && !errors.Is(err, kkt.ErrInconsistent) {
					t.Errorf("seed %d, %s: a singular problem gave error %v", seed, name, err)
				}
				continue
			}
			if err != nil {
				t.Errorf("seed %d, %s, condition %.0e: %v", seed, name, cond, err)
				continue
			}
			var want mat.VecDense
			want.MulVec(&inverse, mat.NewVecDense(len(p.F)+len(p.D), slices.Concat(p.F, p.D)))
			gap := floats.Distance(slices.Concat(got.U, got.Lambda), want.RawVector().Data, 2) / want.Norm(2)
			if residual := backwardError(p, got); !(gap < 1e-11*cond && residual < 1e-10) {
				t.Errorf("seed %d, %s: error %.1e, backward error %.1e", seed, name, gap, residual)
			}
			checkInverseDiagonal(t, p, solver, &inverse, 1e-11*cond)
		}
	}
	if regular < 100 || singular < 30 {
		t.Errorf("only %d regular and %d singular problems", regular, singular)
	}
}

func checkInverseDiagonal(t *testing.T, p kkt.Problem, solver kkt.Solver, inverse *mat.Dense, tolerance float64) {
	t.Helper()
	system, err := kkt.Factor(t.Context(), p.K, p.C, solver)
	if err != nil {
		t.Fatal(err)
	}
	diagonal, err := system.InverseDiagonal(t.Context())
	if err != nil || len(diagonal) != len(p.F) {
		t.Fatalf("%d values, error %v", len(diagonal), err)
	}
	for i, got := range diagonal {
		if want := inverse.At(i, i); !(math.Abs(got-want) < tolerance*(1+want)) {
			t.Fatalf("%T: inverse diagonal %d is %g, want %g", solver, i, got, want)
		}
	}
}
