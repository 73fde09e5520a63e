package geometry

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
)

// A Group is a set of points with their centre of mass.
type Group struct {
	Rows   []int
	Weight float64
	Centre []float32
	// Spread is the weighted sum of the squared distances to the centre.
	Spread float64
	// Nearest and Farthest are the rows at the least and greatest such distance.
	Nearest, Farthest int
}

// Weights has one value ≥ 0 for each point. Nil means 1.
type Weights []float64

// Of returns the weight of a point.
func (w Weights) Of(i int) float64 {
	if w == nil {
		return 1
	}
	return w[i]
}

// Group returns the group of the given rows, of which there is at least one.
func (p *Points) Group(rows []int, weights Weights) Group {
	g := Group{Rows: rows, Centre: slices.Clone(p.At(rows[0])), Nearest: rows[0], Farthest: rows[0]}
	g.Weight = p.centreInto(g.Centre, rows, weights)
	near := Distance(g.Centre, p.At(rows[0]))
	far := near
	for _, i := range rows {
		d := Distance(g.Centre, p.At(i))
		g.Spread += float64(weights.Of(i) * float64(d))
		if d < near {
			near, g.Nearest = d, i
		}
		if d > far {
			far, g.Farthest = d, i
		}
	}
	return g
}

// centreInto writes the centre of mass of the rows, unless they weigh nothing, and
// returns their weight.
func (p *Points) centreInto(centre []float32, rows []int, weights Weights) (total float64) {
	sums := make([]float64, p.dim)
	for _, i := range rows {
		weight := weights.Of(i)
		total += weight
		for j, x := range p.At(i) {
			sums[j] += float64(weight * float64(x))
		}
	}
	if total > 0 {
		for j, sum := range sums {
			centre[j] = float32(sum / total)
		}
	}
	return total
}

// Centres returns the centres of the groups as points.
func (p *Points) Centres(groups []Group) *Points {
	centres := p.empty(len(groups))
	for _, g := range groups {
		centres.data = append(centres.data, g.Centre...)
	}
	return centres
}

// Summarise divides the points into about count groups, by splitting those with the
// greatest spread. Dense regions so get large groups, and outliers their own.
func (p *Points) Summarise(ctx context.Context, count int, weights Weights) ([]Group, error) {
	return p.divide(ctx, count, weights, func(g Group) float64 { return g.Spread })
}

// ways is the most parts that one split makes.
const ways = 8

// divide splits the most urgent groups, in rounds, until there are count or none is urgent.
func (p *Points) divide(ctx context.Context, count int, weights Weights, urgency func(Group) float64) ([]Group, error) {
	groups := []Group{p.Group(Rows(p.Len()), weights)}
	for len(groups) < count {
		slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(urgency(b), urgency(a)) })
		due, most := 0, min(len(groups), (count-len(groups))/(ways-1)+1)
		for due < most && urgency(groups[due]) > urgency(groups[0])/ways {
			due++
		}
		if due == 0 {
			break
		}
		parts := make([][]Group, due)
		err := inParallel(ctx, due, 1, func(g, _ int) { parts[g] = p.split(groups[g], weights) })
		if err != nil {
			return nil, err
		}
		groups = append(slices.Concat(parts...), groups[due:]...)
	}
	return groups, nil
}

// split divides a group of two or more points by k-means on a sample. Points that it
// cannot tell apart are halved.
func (p *Points) split(g Group, weights Weights) []Group {
	const sampleSize, rounds = 32 * ways, 2
	random := rand.New(rand.NewPCG(uint64(g.Farthest), uint64(len(g.Rows))))
	sample := g.Rows
	if len(sample) > sampleSize {
		sample = []int{g.Farthest}
		for range sampleSize - 1 {
			sample = append(sample, g.Rows[random.IntN(len(g.Rows))])
		}
	}
	centres := p.Subset(sample).seeds(random)
	for range rounds {
		centres = p.Centres(p.Groups(p.cells(sample, centres), nil))
	}
	cells := p.cells(g.Rows, centres)
	if slices.ContainsFunc(cells, func(cell []int) bool { return len(cell) == len(g.Rows) }) {
		cells = [][]int{g.Rows[:len(g.Rows)/2], g.Rows[len(g.Rows)/2:]}
	}
	return p.Groups(cells, weights)
}

// seeds draws points in proportion to the squared distance from those drawn before.
func (p *Points) seeds(random *rand.Rand) *Points {
	panels, rows := p.Pack(), []int{random.IntN(p.Len())}
	nearest := panels.Distances(nil, p.At(rows[0]))
	var buffer []float32
	for len(rows) < ways {
		next, total := -1, 0.0
		for i, d := range nearest {
			total += float64(d)
			if random.Float64()*total < float64(d) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		rows = append(rows, next)
		buffer = panels.Distances(buffer, p.At(next))
		for i, d := range buffer {
			nearest[i] = min(nearest[i], d)
		}
	}
	return p.Subset(rows)
}

// cells returns, for each centre, those of the rows that are nearest to it.
func (p *Points) cells(rows []int, centres *Points) [][]int {
	panels, cells := centres.Pack(), make([][]int, centres.Len())
	var distances []float32
	for _, i := range rows {
		distances = panels.Distances(distances, p.At(i))
		c := least(distances)
		cells[c] = append(cells[c], i)
	}
	return cells
}

// Groups returns a group for each cell that is not empty.
func (p *Points) Groups(cells [][]int, weights Weights) []Group {
	var groups []Group
	for _, cell := range cells {
		if len(cell) > 0 {
			groups = append(groups, p.Group(cell, weights))
		}
	}
	return groups
}
