package pipeline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
	"github.com/structural-compression/continuum/kkt"
)

// A model is a structure with the nodes that stand for atoms and terms.
type model struct {
	structure *fem.Structure
	// nodeOf and termNode are condense.NoNode for what has no node.
	nodeOf, termNode []int
	// terms lists the term nodes of each atom.
	terms [][]int
}

// solved is a model with its response.
type solved struct {
	*model
	*condense.Response
}

// Structure returns the structure that a compaction under cfg solves.
func (s *Span) Structure(cfg Config) (*fem.Structure, error) {
	j, err := s.newJob(cfg)
	if err != nil {
		return nil, err
	}
	return j.model(j.admitSupports(j.atomCosts(), j.verbatimBlock(j.verbatim))).structure, nil
}

// solve returns the response with the given supports, solving only the first time.
func (j *job) solve(ctx context.Context, supports []int) (*solved, error) {
	key := fmt.Sprint(j.cfg.Structure, j.cfg.Solver, j.cfg.TermWeight, j.cfg.Ablation, supports)
	return j.solves.get(key, func() (*solved, error) {
		solver, err := kkt.ByName(j.cfg.Solver)
		if err != nil {
			return nil, err
		}
		m := j.model(supports)
		system, err := m.structure.Assemble()
		if err != nil {
			return nil, err
		}
		var response *condense.Response
		if j.cfg.Ablation.NoSolve {
			response, err = condense.Uncoupled(system.Load)
		} else {
			response, err = condense.Solve(ctx, system, solver)
		}
		return &solved{m, response}, err
	})
}

func (j *job) model(supports []int) *model {
	m := &model{nodeOf: make([]int, len(j.set.Atoms)), terms: make([][]int, len(j.set.Atoms))}
	nodes := 0
	for i := range j.set.Atoms {
		if m.nodeOf[i] = condense.NoNode; !j.set.Atoms[i].IsName() {
			m.nodeOf[i] = nodes
			nodes++
		}
	}
	pinned := make([]int, len(supports))
	for k, i := range supports {
		pinned[k] = m.nodeOf[i]
	}
	if j.cfg.Structure == Reference {
		m.structure = j.reference(pinned)
		return m
	}
	m.structure = fem.New(nodes)
	j.foundation(m)
	for _, node := range pinned {
		m.structure.Support(node, 1)
	}
	return m
}

// reference returns the original's model of the quoted atoms. It has no terms.
func (j *job) reference(pinned []int) *fem.Structure {
	var items []fem.Item
	for i := range j.set.Atoms {
		if a := &j.set.Atoms[i]; !a.IsName() {
			items = append(items, fem.Item{Unit: j.set.Seq(a), Kind: int(a.Section), Load: a.Overlap})
		}
	}
	return fem.Reference(items, pinned)
}

// foundation grounds and loads every atom and term, and joins them by springs.
func (j *job) foundation(m *model) {
	s, set := m.structure, j.set
	mentions := 0
	for i := range set.Atoms {
		mentions += len(set.Atoms[i].Terms)
	}
	s.Reserve(len(set.Terms), mentions+len(set.Links)+len(set.Terms))
	m.termNode = slices.Repeat([]int{condense.NoNode}, len(set.Terms))
	all := make([]int, 0, mentions)
	for i := range set.Atoms {
		first := len(all)
		for _, t := range set.Atoms[i].Terms {
			if m.termNode[t] == condense.NoNode {
				m.termNode[t] = s.AddNodes(1)
				s.Ground(m.termNode[t], 1)
				s.Load(m.termNode[t], min(1, j.cfg.TermWeight*set.TermLoad(t)))
			}
			all = append(all, m.termNode[t])
		}
		m.terms[i] = all[first:len(all):len(all)]
		if node := m.nodeOf[i]; node != condense.NoNode {
			s.Ground(node, 1)
			s.Load(node, set.AtomLoad(i))
		}
	}
	for _, link := range set.Links {
		if j.hasSprings(link.Family) {
			s.Spring(m.nodeOf[link.A], m.nodeOf[link.B], set.Stiffness(link))
		}
	}
	if j.hasSprings(atoms.TermSprings) {
		j.joinTerms(m)
	}
	if j.hasSprings(atoms.FileSprings) {
		j.joinFiles(m)
	}
	if j.hasSprings(atoms.MessageSprings) {
		j.joinMessages(m)
	}
}

func (j *job) hasSprings(family atoms.Family) bool {
	return j.weights.Springs[family] > 0 && !slices.Contains(j.cfg.Ablation.Without, family)
}

// joinTerms joins each atom to its terms, more weakly the more atoms share one.
func (j *job) joinTerms(m *model) {
	weight := j.weights.Springs[atoms.TermSprings]
	for i, node := range m.nodeOf {
		if node == condense.NoNode {
			continue
		}
		for _, t := range j.set.Atoms[i].Terms {
			m.structure.Spring(node, m.termNode[t], weight/math.Sqrt(float64(j.set.Terms[t].Atoms)))
		}
	}
}

// joinFiles joins each name to its file, so that a file in use lifts what is in it.
func (j *job) joinFiles(m *model) {
	joined := func(t int) bool {
		home := j.set.Terms[t].Home
		return home >= 0 && m.termNode[t] != condense.NoNode && m.termNode[home] != condense.NoNode
	}
	residents := map[int]float64{}
	for t := range j.set.Terms {
		if joined(t) {
			residents[j.set.Terms[t].Home]++
		}
	}
	for t := range j.set.Terms {
		if home := j.set.Terms[t].Home; joined(t) {
			m.structure.Spring(m.termNode[t], m.termNode[home], j.weights.Springs[atoms.FileSprings]/math.Sqrt(residents[home]))
		}
	}
}

// joinMessages makes a hub of each run of atoms that cite one message.
func (j *job) joinMessages(m *model) {
	var members []int
	seq := 0
	join := func() {
		if len(members) > 1 {
			m.structure.Group(j.weights.Springs[atoms.MessageSprings]/float64(len(members)), members...)
		}
		members = members[:0]
	}
	for i, node := range m.nodeOf {
		if node == condense.NoNode {
			continue
		}
		if next := j.set.Seq(&j.set.Atoms[i]); next != seq {
			join()
			seq = next
		}
		members = append(members, node)
	}
	join()
}
