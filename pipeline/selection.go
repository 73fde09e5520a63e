package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/structural-compression/continuum/atoms"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/pipeline/checkpoint"
)

// A plan is a solved structure with the items that compete for the index.
type plan struct {
	*job
	*solved
	block    *verbatimBlock
	supports []int
	items    []condense.Item
	// atomOf gives the atom of each item. One more item may follow, which stands for
	// the terms of the verbatim block.
	atomOf []int
	// tierRoom is the budget that each tier has left after its supports.
	tierRoom []float64
}

// A draft is a selection with its text.
type draft struct {
	*condense.Selection
	text string
	size float64
}

// choose returns the plan and its best draft. At a small budget the verbatim block and
// the supports alone can overflow, through the headings that they bring; they are
// then given less.
func (j *job) choose(ctx context.Context) (p *plan, d *draft, err error) {
	for _, j.allowance = range []float64{1, 0.5, 0} {
		if p, err = j.newPlan(ctx); err != nil {
			return nil, nil, err
		}
		start := time.Now()
		d, err = p.fit(ctx)
		j.cfg.stage("select", start)
		if err != nil || d.size <= p.target() {
			break
		}
	}
	return p, d, err
}

// target is the size that the text must stay within.
func (p *plan) target() float64 { return min(float64(p.frame.Budget), p.index+p.block.cost) }

func (j *job) newPlan(ctx context.Context) (*plan, error) {
	start := time.Now()
	costs := j.atomCosts()
	p := &plan{job: j, block: j.verbatimBlock(j.allowance * j.verbatim)}
	if j.cfg.Budget > 0 {
		j.index = float64(j.frame.Budget) - p.block.cost
	}
	p.supports = j.admitSupports(costs, p.block)
	start = j.cfg.stage("verbatim", start)
	var err error
	if p.solved, err = j.solve(ctx, p.supports); err != nil {
		return nil, err
	}
	j.cfg.stage("solve", start)

	if j.cfg.Structure == Foundation {
		for _, share := range j.weights.Shares {
			p.tierRoom = append(p.tierRoom, share*j.index)
		}
	}
	isSupport := make([]bool, len(j.set.Atoms))
	for _, i := range p.supports {
		isSupport[i] = true
	}
	offered := p.offeredNames(costs)
	p.items, p.atomOf = make([]condense.Item, 0, len(j.set.Atoms)+1), make([]int, 0, len(j.set.Atoms))
	for i := range j.set.Atoms {
		a := &j.set.Atoms[i]
		item := condense.Item{Node: p.nodeOf[i], Terms: p.terms[i], Cost: costs[i], Tier: min(int(a.Tier), len(p.tierRoom)), Support: isSupport[i]}
		if p.block.shows(a) {
			item.Cost = 0
		}
		if !item.Support && (item.Cost == 0 || a.IsName() && !offered[i]) {
			continue
		}
		if item.Support && item.Tier < len(p.tierRoom) {
			p.tierRoom[item.Tier] = max(0, p.tierRoom[item.Tier]-item.Cost)
		}
		p.items, p.atomOf = append(p.items, item), append(p.atomOf, i)
	}
	p.coverBlockTerms()
	return p, nil
}

// offeredNames marks the bare names that compete: those that move most for their cost,
// up to their share of the budget. A longer list would read as noise.
func (p *plan) offeredNames(costs []float64) []bool {
	type name struct {
		atom  int
		score float64
	}
	var names []name
	for i := range p.set.Atoms {
		if a := &p.set.Atoms[i]; a.IsName() && len(p.terms[i]) > 0 && p.cfg.TermWeight > 0 {
			if _, shown := slices.BinarySearch(p.block.terms, a.Terms[0]); shown {
				continue
			}
			n := name{atom: i}
			for _, node := range p.terms[i] {
				n.score += p.U[node] / costs[i]
			}
			names = append(names, n)
		}
	}
	slices.SortFunc(names, func(a, b name) int { return cmp.Or(cmp.Compare(b.score, a.score), a.atom-b.atom) })
	offered := make([]bool, len(costs))
	room := p.weights.NameShare * p.index
	for _, n := range names {
		if room -= costs[n.atom]; room < 0 {
			break
		}
		offered[n.atom] = true
	}
	return offered
}

// coverBlockTerms adds a free support, so that the index does not pay for names that
// the verbatim block shows.
func (p *plan) coverBlockTerms() {
	if p.termNode == nil {
		return
	}
	item := condense.Item{Node: condense.NoNode, Tier: len(p.tierRoom), Support: true}
	for _, t := range p.block.terms {
		if p.termNode[t] != condense.NoNode {
			item.Terms = append(item.Terms, p.termNode[t])
		}
	}
	if len(item.Terms) > 0 {
		p.items = append(p.items, item)
	}
}

// fit returns the fullest draft within the target, or the smallest if none is. Costs
// are amortised, so it measures the text and selects again with the difference.
func (p *plan) fit(ctx context.Context) (*draft, error) {
	const attempts, patience, closeEnough = 10, 3, 0.01
	target := p.target()
	budget := target - p.block.cost - p.least + p.atomCosts()[p.supports[0]]
	var best *draft
	for attempt := range attempts {
		d, err := p.draft(ctx, budget)
		if err != nil {
			return nil, err
		}
		slack := target - d.size
		if slack >= 0 && (best == nil || d.size > best.size) {
			best = d
		}
		full := slices.ContainsFunc(d.Decisions, func(d condense.Decision) bool { return d.Reason == condense.DidNotFit })
		if best != nil && (target-best.size <= closeEnough*target || !full || attempt >= patience) {
			return best, nil
		}
		// Aim a little lower each time, so that the search ends below the target.
		budget = min(budget, d.Cost) + slack - float64(attempt+1)*closeEnough*target/3
	}
	return p.draft(ctx, 0)
}

// draft selects within budget and renders the outcome.
func (p *plan) draft(ctx context.Context, budget float64) (*draft, error) {
	selector, err := condense.ByName(p.cfg.SelectorName())
	if err != nil {
		return nil, err
	}
	supportCost := 0.0
	for _, item := range p.items {
		if item.Support {
			supportCost += item.Cost
		}
	}
	opts := condense.Options{
		Selector: selector, Budget: max(budget, supportCost+1e-6), Threshold: p.cfg.Threshold(), MinKeep: p.cfg.MinKeep,
		CountSupports: p.cfg.Structure == Reference,
	}
	for _, room := range p.tierRoom {
		opts.Caps = append(opts.Caps, min(1, room/opts.Budget))
	}
	d := &draft{}
	if d.Selection, err = p.Select(ctx, p.items, opts); err != nil {
		return nil, err
	}
	d.text, d.size = p.render(p.pieces(d.Selection))
	return d, nil
}

// pieces returns what shows the verbatim block and the kept atoms, and the kept names
// that those do not show, in the order in which they were taken.
func (p *plan) pieces(selection *condense.Selection) (pieces []checkpoint.Piece, names []int) {
	kept := slices.DeleteFunc(slices.Clone(selection.Kept), func(item int) bool { return item >= len(p.atomOf) })
	slices.SortFunc(kept, func(a, b int) int { return selection.Decisions[a].Order - selection.Decisions[b].Order })
	pieces = slices.Clone(p.block.pieces)
	quoted := make([]bool, len(p.set.Terms))
	for _, item := range kept {
		a := &p.set.Atoms[p.atomOf[item]]
		if a.IsName() {
			names = append(names, a.Terms[0])
			continue
		}
		pieces = p.block.appendPieces(pieces, a, p.items[item].Support)
		for _, t := range a.Terms {
			quoted[t] = true
		}
	}
	return pieces, slices.DeleteFunc(names, func(t int) bool { return quoted[t] })
}

// supportPieces returns what must be in the text for the supports to be preserved.
func (j *job) supportPieces(supports []int) []checkpoint.Piece {
	var pieces []checkpoint.Piece
	for _, i := range supports {
		a := &j.set.Atoms[i]
		pieces = new(verbatimBlock).appendPieces(pieces, &atoms.Atom{Spans: a.Spans, Section: a.Section}, true)
	}
	return pieces
}
