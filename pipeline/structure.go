package pipeline

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// A StructureFunc builds the structure of a span. Node i is atom i, and further nodes may
// follow. Loads has the load that the weights give each atom, and shown lists the atoms
// that are in the checkpoint already, whose nodes it should pin.
type StructureFunc func(set *atoms.Set, loads []float64, shown []int) (*fem.Structure, error)

// OnFoundation returns the default structure, with the given stiffness for each family of
// springs. Every atom carries its load, on a ground spring as stiff as the atom is bulky, so that
// its displacement is a load per token. Springs join those that say much the same, and even
// out their displacements. What is shown is held where its own load puts it.
func OnFoundation(springs map[atoms.Family]float64) StructureFunc {
	return func(set *atoms.Set, loads []float64, shown []int) (*fem.Structure, error) {
		grounds := set.Bulks()
		s := foundation(set.Links(), springs, grounds, loads)
		for _, node := range shown {
			s.Support(node, loads[node]/grounds[node])
		}
		return s, nil
	}
}

// onEvenFoundation is the structure for selectors that take a displacement for the worth of
// a whole atom. The ground springs are all 1, and what is shown is held at 0: it has nothing left to add.
func onEvenFoundation(springs map[atoms.Family]float64) StructureFunc {
	return func(set *atoms.Set, loads []float64, shown []int) (*fem.Structure, error) {
		s := foundation(set.Links(), springs, slices.Repeat([]float64{1}, len(loads)), loads)
		for _, node := range shown {
			s.Support(node, 0)
		}
		return s, nil
	}
}

func foundation(links []atoms.Link, springs map[atoms.Family]float64, grounds, loads []float64) *fem.Structure {
	s := fem.New(len(loads))
	s.Reserve(0, len(links))
	for node, load := range loads {
		s.Ground(node, grounds[node])
		s.Load(node, load)
	}
	for _, link := range links {
		s.Spring(link.A, link.B, springs[link.Family]*link.Stiffness)
	}
	return s
}

// Worth returns what each node of a solved structure is worth to the novelty selector: the
// geometric mean of its load and of the force in its ground spring. Without springs the two are
// equal; with them, an atom gains from likes that matter more, and loses to those that matter less.
func Worth(r *condense.Response) []float64 {
	worth := make([]float64, len(r.U))
	r.System.K.DoNonZero(func(node, _ int, k float64) { worth[node] += k })
	for node, ground := range worth {
		worth[node] = math.Sqrt(max(0, r.System.Load[node]) * max(0, ground*r.U[node]))
	}
	return worth
}

// reference is the original's model: atoms are joined by their messages and sections, and
// loaded by what they share with the latest messages.
func reference(set *atoms.Set, _ []float64, shown []int) (*fem.Structure, error) {
	items := make([]fem.Item, len(set.Atoms))
	for i := range items {
		items[i] = fem.Item{Unit: set.Seq(i), Kind: int(set.Atoms[i].Section), Load: set.Atoms[i].Topicality()}
	}
	return fem.Reference(items, shown), nil
}

// Structure returns the structure that a compaction under cfg solves.
func (s *Span) Structure(cfg Config) (*fem.Structure, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	reserved, err := j.reserve(context.Background(), j.verbatim)
	if err != nil {
		return nil, err
	}
	return j.structure(reserved)
}

func (j *job) structure(reserved *choice) (*fem.Structure, error) {
	build := j.cfg.Parts.Structure
	switch {
	case build != nil:
	case j.cfg.Structure == Reference:
		build = reference
	default:
		springs := maps.Clone(j.weights.Springs)
		maps.DeleteFunc(springs, func(family atoms.Family, _ float64) bool {
			return j.cfg.Ablation.NoSolve || slices.Contains(j.cfg.Ablation.Without, family)
		})
		if build = OnFoundation(springs); j.cfg.SelectorName() != "novelty" {
			build = onEvenFoundation(springs)
		}
	}
	var shown []int
	for atom, isShown := range j.prices.shown(reserved.reservedAtoms())[:len(j.set.Atoms)] {
		if isShown {
			shown = append(shown, atom)
		}
	}
	structure, err := build(j.set, j.weights.AtomLoads(j.set.Atoms), shown)
	if err == nil && (structure == nil || structure.Len() < len(j.set.Atoms)) {
		err = fmt.Errorf("the structure needs a node for each of the %d atoms", len(j.set.Atoms))
	}
	return structure, err
}

func (c *choice) reservedAtoms() []int { return slices.Concat(c.pinned, c.verbatim.kept()) }

// solve returns the response of the structure, with what is reserved as its supports.
func (j *job) solve(ctx context.Context, reserved *choice) (*condense.Response, error) {
	solver := j.cfg.Parts.Solver
	if solver == nil {
		var err error
		if solver, err = kkt.ByName(j.cfg.Solver); err != nil {
			return nil, err
		}
	}
	structure, err := j.structure(reserved)
	if err != nil {
		return nil, err
	}
	system, err := structure.Assemble()
	if err != nil {
		return nil, err
	}
	return condense.Solve(ctx, system, solver)
}
