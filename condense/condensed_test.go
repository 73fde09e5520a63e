package condense_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// eliminate returns the Schur complement onto the retained nodes, by Gaussian
// elimination, once the nodes that are held are struck out.
func eliminate(sys *fem.System, retained, eliminated []int) *mat.Dense {
	k := sys.K.ToDense()
	for _, node := range eliminated {
		column := mat.VecDenseCopyOf(k.ColView(node))
		k.RankOne(k, -1/k.At(node, node), column, column)
	}
	s := mat.NewDense(len(retained), len(retained), nil)
	s.Apply(func(i, j int, _ float64) float64 { return k.At(retained[i], retained[j]) }, s)
	return s
}

func TestTheReducedSystemGivesTheFullResponse(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		n := 2 + rng.IntN(40)
		s, order, size := randomStructure(rng, n, -1), rng.Perm(n), 1+rng.IntN(n-1)
		retained, eliminated := order[:size], order[size:]
		if trial%2 == 0 {
			s.Support(eliminated[0], 3)
			eliminated = eliminated[1:]
		}
		response := solve(t, s)
		condensed := must(condense.Onto(t.Context(), response.System, retained, nil))(t)

		stiffness := must(condensed.Stiffness(t.Context()))(t)
		if !mat.EqualApprox(stiffness, eliminate(response.System, retained, eliminated), 1e-10) || !mat.Equal(stiffness, stiffness.T()) {
			t.Fatalf("trial %d: wrong stiffness", trial)
		}
		var reduced, want mat.VecDense
		if err := reduced.SolveVec(stiffness.ToDense(), mat.NewVecDense(size, must(condensed.Load(t.Context()))(t))); err != nil {
			t.Fatal(err)
		}
		if u := must(condensed.Reconstruct(t.Context(), reduced.RawVector().Data))(t); !floats.EqualApprox(u, response.U, 1e-9) {
			t.Fatalf("trial %d: rebuilt %v, want %v", trial, u, response.U)
		}
		want.MulVec(stiffness, &reduced)
		_, forces, err := condensed.Extend(t.Context(), reduced.RawVector().Data)
		if err != nil || !floats.EqualApprox(forces, want.RawVector().Data, 1e-9) {
			t.Fatalf("trial %d: forces %v, %v", trial, forces, err)
		}
	}
}

func TestALongChainCondensesToAChain(t *testing.T) {
	const links, every = 2000, 4
	s := fem.New(links + 1)
	retained := []int{0}
	for i := 1; i <= links; i++ {
		if s.Spring(i-1, i, every); i%every == 0 {
			retained = append(retained, i)
		}
	}
	condensed := must(condense.Onto(t.Context(), must(s.Assemble())(t), retained, nil))(t)
	stiffness := must(condensed.Stiffness(t.Context()))(t)
	if row := mat.Row(nil, 7, stiffness)[5:10]; stiffness.NNZ() != 3*len(retained)-2 || !floats.EqualApprox(row, []float64{0, -1, 2, -1, 0}, 1e-12) {
		t.Errorf("%d entries, and row 7 has %v", stiffness.NNZ(), row)
	}
}

func TestADenseStiffnessPastTheLimitIsRefused(t *testing.T) {
	members := rand.New(rand.NewPCG(1, 1)).Perm(10_001)
	s := fem.New(len(members))
	s.Group(1, members...)
	condensed := must(condense.Onto(t.Context(), must(s.Assemble())(t), members, nil))(t)
	if _, err := condensed.Stiffness(t.Context()); !errors.Is(err, kkt.ErrTooLarge) {
		t.Error(err)
	}
}

func TestOntoRejectsBadInput(t *testing.T) {
	good := must(mesh(2).Assemble())(t)
	for name, test := range map[string]struct {
		sys      *fem.System
		retained []int
	}{
		"no system":        {nil, nil},
		"short load":       {&fem.System{K: good.K}, nil},
		"missing hub":      {&fem.System{K: good.K, Load: good.Load, Hubs: []int{4}}, nil},
		"missing support":  {&fem.System{K: good.K, Load: good.Load, Supports: []fem.Support{{Node: -1}}}, nil},
		"missing retained": {good, []int{4}},
		"retained twice":   {good, []int{2, 2}},
	} {
		if _, err := condense.Onto(t.Context(), test.sys, test.retained, nil); !errors.Is(err, condense.ErrInput) {
			t.Errorf("%s: %v", name, err)
		}
	}
	condensed := must(condense.Onto(t.Context(), good, []int{2}, nil))(t)
	if _, err := condensed.Reconstruct(t.Context(), nil); !errors.Is(err, condense.ErrInput) {
		t.Errorf("no displacements: %v", err)
	}
}
