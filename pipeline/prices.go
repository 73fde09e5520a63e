package pipeline

import (
	"slices"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/internal/parallel"
	"github.com/structural-compression/continuum/internal/tokens"
)

// A priceList has the sizes of the parts that a checkpoint is made of: the text of each
// atom, and the head of each passage's entry. Atoms share parts, since one may require
// another, or lie in the same passage.
type priceList struct {
	// cost is by part: the atoms first, and then the passages.
	cost []float64
	// parts lists, for each atom, those that are shown when it is kept.
	parts [][]int32
	// burden is what each part costs its reader, by which the index is selected.
	burden []float64
}

// A reader pays for more than tokens: a scrap from yet another message is something more to
// place, and a spare atom is something to pass over.
const entryBurden, spareBurden = 12.0, 2.5 // tokens, and a factor

func (s *Span) priceList(tokenizer string, count tokens.Counter) *priceList {
	if known, ok := s.prices.Load(tokenizer); ok {
		return known.(*priceList)
	}
	all := s.set.Atoms
	p := &priceList{cost: make([]float64, len(all)+len(s.set.Passages)), parts: make([][]int32, len(all))}
	listedFor := make([]int, len(p.cost)) // 1 + the last atom that listed each part
	store := make([]int32, 0, 8*len(all))
	for i := range all {
		start := len(store)
		add := func(part int) {
			if listedFor[part] != i+1 {
				listedFor[part], store = i+1, append(store, int32(part))
			}
		}
		show := func(atom int) {
			add(atom)
			for _, span := range all[atom].Spans {
				add(len(all) + span.Passage)
			}
		}
		show(i)
		for _, required := range s.set.Requires[i] {
			show(required)
		}
		p.parts[i] = store[start:len(store):len(store)]
	}
	parallel.For(len(p.cost), func(part int) {
		switch {
		case listedFor[part] == 0:
		case part >= len(all):
			p.cost[part] = s.writer.HeadCost(part-len(all), count)
		case all[part].Kind != atoms.Verbatim: // which is priced only if it is offered
			for _, span := range all[part].Spans {
				p.cost[part] += s.writer.TextCost(span, count)
			}
		}
	})
	p.burden = slices.Clone(p.cost)
	for part := range p.burden {
		if part >= len(all) {
			p.burden[part] += entryBurden
		} else if all[part].Spare {
			p.burden[part] = spareBurden * (p.cost[part] + entryBurden/2)
		}
	}
	s.prices.Store(tokenizer, p)
	return p
}

// leastCost keeps an atom whose parts are all shown already from being free.
const leastCost = 0.25

// added returns what an atom adds to the parts that are shown, and marks its own.
func (p *priceList) added(atom int, shown []bool) float64 {
	cost := 0.0
	for _, part := range p.parts[atom] {
		if !shown[part] {
			cost, shown[part] = cost+p.cost[part], true
		}
	}
	return max(cost, leastCost)
}

// shown marks the parts of some atoms.
func (p *priceList) shown(kept []int) []bool {
	shown := make([]bool, len(p.cost))
	for _, atom := range kept {
		p.added(atom, shown)
	}
	return shown
}

// shared returns the burden of each atom beyond the parts that are paid for, when the kept
// atoms share each other part equally.
func (p *priceList) shared(paid []bool, kept []int) []float64 {
	users, isKept := make([]float64, len(p.cost)), make([]bool, len(p.parts))
	for _, atom := range kept {
		isKept[atom] = true
		for _, part := range p.parts[atom] {
			users[part]++
		}
	}
	costs := make([]float64, len(p.parts))
	for atom, parts := range p.parts {
		joining := 1.0
		if isKept[atom] {
			joining = 0
		}
		for _, part := range parts {
			if !paid[part] {
				costs[atom] += p.burden[part] / (users[part] + joining)
			}
		}
		costs[atom] = max(costs[atom], leastCost)
	}
	return costs
}
