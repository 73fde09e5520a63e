package geometry

import "context"

// Assign returns, for each centre, the points that are nearest to it, and the weighted
// sum of their squared distances. It is as exact as [Points.Nearest].
func (p *Points) Assign(ctx context.Context, centres *Points, weights Weights) (cells [][]int, cost float64, err error) {
	nearest, err := centres.Nearest(ctx, p, 1)
	if err != nil {
		return nil, 0, err
	}
	cells = make([][]int, centres.Len())
	for i, centre := range nearest {
		cells[centre.Row] = append(cells[centre.Row], i)
		cost += float64(weights.Of(i) * float64(centre.Distance))
	}
	return cells, cost, nil
}

// A Mover moves exemplars towards the middle of the points that they stand for.
type Mover struct {
	Points  *Points
	Weights Weights
	// Fixed is the number of leading exemplars that stay.
	Fixed int
	// Allows reports whether one row may take another's place.
	Allows func(from, to int) bool
}

// Settle returns exemplars whose weighted squared distance to the points is no greater
// than that of the given ones, and the points nearest to each.
//
// Lloyd's iteration first moves them freely, since one that is tied to a point soon
// sticks. Then each goes to the point nearest the centre of its cell, which is the best
// for that cell, until that no longer helps.
func (m Mover) Settle(ctx context.Context, exemplars []int) (settled []int, cells [][]int, err error) {
	const freeRounds, tiedRounds, enough = 12, 3, 1e-3
	cells, leastCost, err := m.Points.Assign(ctx, m.Points.Subset(exemplars), m.Weights)
	if err != nil {
		return nil, nil, err
	}
	present, cost := cells, leastCost
	for range freeRounds {
		before := cost
		if present, cost, err = m.Points.Assign(ctx, m.centres(exemplars, present), m.Weights); err != nil {
			return nil, nil, err
		}
		if cost > before*(1-enough) {
			break
		}
	}
	for range tiedRounds {
		tied := m.tie(exemplars, present)
		if present, cost, err = m.Points.Assign(ctx, m.Points.Subset(tied), m.Weights); err != nil {
			return nil, nil, err
		}
		if cost < leastCost {
			exemplars, cells, leastCost = tied, present, cost
		} else {
			present = cells
		}
	}
	return exemplars, cells, nil
}

// centres returns the centre of each cell, or its exemplar if that cannot move.
func (m Mover) centres(exemplars []int, cells [][]int) *Points {
	centres := m.Points.Subset(exemplars)
	for e := m.Fixed; e < len(cells); e++ {
		m.Points.centreInto(centres.At(e), cells[e], m.Weights)
	}
	return centres
}

// tie returns, for each cell, the allowed point that is nearest to its centre.
func (m Mover) tie(exemplars []int, cells [][]int) []int {
	centres, tied := m.centres(exemplars, cells), append([]int(nil), exemplars...)
	taken := make(map[int]bool, len(tied))
	for _, i := range tied {
		taken[i] = true
	}
	for e := m.Fixed; e < len(cells); e++ {
		nearest := Distance(centres.At(e), m.Points.At(tied[e]))
		for _, i := range cells[e] {
			if d := Distance(centres.At(e), m.Points.At(i)); d < nearest && !taken[i] && m.Allows(exemplars[e], i) {
				tied[e], nearest = i, d
			}
		}
	}
	return tied
}

// Gains returns what each exemplar, in order, takes off the weighted sum of squared
// distances to the nearest, if a point starts at the squared distance reach. It also
// returns the sum that is left. It compares every point with every exemplar.
func (p *Points) Gains(ctx context.Context, exemplars []int, weights Weights, reach float64) (gains []float64, left float64, err error) {
	const parts = 16 // not the number of cores, which would change the round-off
	panels, step := p.Subset(exemplars).Pack(), p.Len()/parts+1
	var partial [parts][]float64 // the gains, and then what is left
	err = inParallel(ctx, p.Len(), step, func(from, to int) {
		sums := make([]float64, len(exemplars)+1)
		var distances []float32
		for i := from; i < to && ctx.Err() == nil; i++ {
			nearest := reach
			distances = panels.Distances(distances, p.At(i))
			for e, d := range distances {
				if d := float64(d); d < nearest {
					sums[e] += weights.Of(i) * (nearest - d)
					nearest = d
				}
			}
			sums[len(exemplars)] += weights.Of(i) * nearest
		}
		partial[from/step] = sums
	})
	totals := make([]float64, len(exemplars)+1)
	for _, sums := range partial {
		for e, sum := range sums {
			totals[e] += sum
		}
	}
	return totals[:len(exemplars)], totals[len(exemplars)], err
}
