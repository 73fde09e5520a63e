package problem

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/internal/geometry"
)

const (
	// exactPoints is the most points for which all pairs have a similarity.
	exactPoints = 2048
	// A summary has this many groups, or more to give each pick groupsPerPick.
	leastGroups, groupsPerPick = 1500, 10
	// A client lists enough candidates to expect picksInList kept ones among them,
	// unless all lists together would have more than mostEntries.
	picksInList, mostEntries = 16, 1 << 23
)

// exemplars chooses the points that leave the least squared distance to the rest. That
// is facility location with the similarity reach − d².
//
// A large set is first summarised: groups of points are the clients, and a point from the
// middle of each is a candidate. The picks then settle among all the points, and a last
// selection, which is the one certified, starts from where they settled.
type exemplars struct {
	*input
	points  *geometry.Points
	weights geometry.Weights
	whole   geometry.Group
	reach   float64 // no squared distance is greater
}

func (in *input) newExemplars() (*exemplars, error) {
	points, err := geometry.New(in.Points)
	if err != nil {
		return nil, invalid("%v", err)
	}
	e := &exemplars{input: in, points: points, weights: in.weights()}
	e.whole = points.Group(geometry.Rows(in.n), e.weights)
	radius := float64(geometry.Distance(e.whole.Centre, points.At(e.whole.Farthest)))
	e.reach = cmp.Or(4*radius, 1/points.Unit)
	return e, nil
}

func (e *exemplars) choose(ctx context.Context, opts condense.Options) (*Result, error) {
	picks := e.expectedPicks(opts.Budget)
	count := max(leastGroups, groupsPerPick*picks)
	var last *direct
	var err error
	if e.n <= max(exactPoints, count) {
		last, err = e.facility(ctx, e.whole.Rows, e.points, e.weights, picks, nil)
	} else {
		last, err = e.shortlist(ctx, opts, count, picks)
	}
	if err != nil {
		return nil, err
	}
	result, err := last.choose(ctx, opts)
	if err != nil {
		return nil, err
	}
	return result, e.measure(ctx, result)
}

func (e *exemplars) expectedPicks(budget float64) int {
	total := 0.0
	for i := range e.n {
		total += e.Cost(i)
	}
	if !(budget > 0) {
		return 1
	}
	picks := math.Ceil(min(budget/total, 1) * float64(e.n))
	if e.Costs != nil { // cheap items are preferred, so more fit
		picks *= 2
	}
	return int(picks)
}

// shortlist selects on a summary, settles the picks, and returns the last selection to make.
func (e *exemplars) shortlist(ctx context.Context, opts condense.Options, count, picks int) (*direct, error) {
	e.stage("grouping the points")
	groups, err := e.points.Summarise(ctx, count, e.weights)
	if err != nil {
		return nil, err
	}
	candidates := slices.Clone(e.Keep)
	for _, g := range groups {
		candidates = append(candidates, g.Nearest)
		if e.Costs != nil {
			candidates = append(candidates, slices.MinFunc(g.Rows, func(a, b int) int { return cmp.Compare(e.Costs[a], e.Costs[b]) }))
		}
	}
	// Copies make few groups, and MinKeep may want more items than that.
	candidates = append(candidates, e.whole.Rows[:min(max(opts.MinKeep, 0), picks, e.n)]...)
	first, err := e.facilityOfGroups(ctx, candidates, groups, picks, nil)
	if err != nil {
		return nil, err
	}
	e.stage("selecting among the groups")
	selection, err := first.selection(ctx, opts)
	if err != nil || len(selection.Kept) == 0 {
		return first, err
	}

	e.stage("settling the picks")
	kept := first.kept(selection)
	mover := geometry.Mover{
		Points: e.points, Weights: e.weights, Fixed: e.required,
		Allows: func(from, to int) bool { return e.Cost(to) <= e.Cost(from) },
	}
	settled, cells, err := mover.Settle(ctx, kept)
	if err != nil {
		return nil, err
	}
	return e.facilityOfGroups(ctx, slices.Concat(candidates, settled), e.intersect(groups, cells), picks, settled)
}

// intersect splits the groups along the borders of the cells. Each part has one nearest
// exemplar, so the parts give the true value of those exemplars, and no more than the true
// value of any others: a swap that helps the parts helps the points.
func (e *exemplars) intersect(groups []geometry.Group, cells [][]int) []geometry.Group {
	cellOf := make([]int, e.n)
	for c, cell := range cells {
		for _, i := range cell {
			cellOf[i] = c
		}
	}
	var parts [][]int
	partOf := slices.Repeat([]int{-1}, len(cells)) // by cell: its latest part
	for _, g := range groups {
		first := len(parts)
		for _, i := range g.Rows {
			c := cellOf[i]
			if partOf[c] < first {
				partOf[c] = len(parts)
				parts = append(parts, nil)
			}
			parts[partOf[c]] = append(parts[partOf[c]], i)
		}
	}
	return e.points.Groups(parts, e.weights)
}

func (e *exemplars) facilityOfGroups(ctx context.Context, candidates []int, groups []geometry.Group, picks int, guess []int) (*direct, error) {
	weights := make([]float64, len(groups))
	for c, g := range groups {
		weights[c] = g.Weight
	}
	candidates = slices.Compact(slices.Sorted(slices.Values(candidates)))
	return e.facility(ctx, candidates, e.points.Centres(groups), weights, picks, guess)
}

// facility returns the selection among the candidates, which ascend, that serves the clients.
func (e *exemplars) facility(ctx context.Context, candidates []int, clients *geometry.Points, weights geometry.Weights, picks int, guess []int) (*direct, error) {
	e.stage("measuring distances")
	listed := len(candidates)
	if e.n > exactPoints {
		listed = min(listed, max(min(picksInList*listed/picks, mostEntries/clients.Len()), picksInList))
	}
	var selector condense.Facility
	var err error
	if listed == len(candidates) {
		selector.Similarity, err = e.allSimilarities(ctx, candidates, clients, weights)
	} else {
		selector.Similarity, err = e.nearSimilarities(ctx, candidates, clients, weights, listed)
	}
	if err != nil {
		return nil, err
	}
	for _, i := range guess {
		node, _ := slices.BinarySearch(candidates, i)
		selector.Guess = append(selector.Guess, node)
	}
	response, err := condense.Uncoupled(slices.Repeat([]float64{1}, len(candidates)))
	return &direct{e.input, response, selector, candidates}, err
}

// allSimilarities returns the similarity of each candidate to each client.
func (e *exemplars) allSimilarities(ctx context.Context, candidates []int, clients *geometry.Points, weights geometry.Weights) (*mat.Dense, error) {
	all := mat.NewDense(len(candidates), clients.Len(), nil)
	return all, clients.Distances(ctx, e.points.Subset(candidates), func(candidate int, distances []float32) {
		row := all.RawRowView(candidate)
		for client, distance := range distances {
			row[client] = weights.Of(client) * e.points.Unit * (e.reach - float64(distance))
		}
	})
}

// nearSimilarities returns the similarities of each client to its listed nearest candidates.
func (e *exemplars) nearSimilarities(ctx context.Context, candidates []int, clients *geometry.Points, weights geometry.Weights, listed int) (*sparse.CSR, error) {
	lists, err := e.points.Subset(candidates).Nearest(ctx, clients, listed)
	if err != nil {
		return nil, err
	}
	start := make([]int, len(candidates)+2) // one ahead, until the rows are filled
	for _, candidate := range lists {
		start[candidate.Row+2]++
	}
	accumulate(start)
	column, value := make([]int, len(lists)), make([]float64, len(lists))
	for client := range clients.Len() {
		weight := weights.Of(client) * e.points.Unit
		for _, candidate := range lists[client*listed : (client+1)*listed] {
			p := start[candidate.Row+1]
			start[candidate.Row+1]++
			column[p], value[p] = client, weight*(e.reach-float64(candidate.Distance))
		}
	}
	return sparse.NewCSR(len(candidates), clients.Len(), start[:len(candidates)+1], column, value), nil
}

// measure replaces a result's figures by those of all the points. The certificate's bound
// is for the similarities that were listed. If some were not, the only ceiling that
// still holds is that of every point at distance 0.
func (e *exemplars) measure(ctx context.Context, result *Result) error {
	e.stage("measuring the result")
	gains, left, err := e.points.Gains(ctx, result.Kept, e.weights, e.reach)
	if err != nil {
		return err
	}
	value := 0.0
	for p, gain := range gains {
		result.Gains[p] = gain * e.points.Unit
		if p >= result.Required {
			value += gain
		}
	}
	result.Distances = make([]float64, len(gains))
	sum := left
	for p, gain := range slices.Backward(gains) {
		result.Distances[p] = sum * e.points.Unit / cmp.Or(e.whole.Weight, 1)
		sum += gain
	}
	if e.n > exactPoints && value+left > 0 {
		result.Certificate.OptimalityBound = new(value / (value + left))
	}
	return nil
}
