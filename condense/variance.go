package condense

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Variance places sensors. If a field is Gaussian with precision K, then G = K_EE⁻¹ is
// its covariance once the kept nodes are read, and Variance minimises Σ weight × Gₐₐ
// (an A-optimal design). With masses for weights that sum is Σ 1/ω² over the modes
// that a reduced model cannot see, so it also chooses master nodes for vibration.
//
// An item's score is what reading its node takes off the sum, divided by its cost.
// Terms and loads are ignored. After the greedy pass, each pick in turn moves to the
// best node for it, for a few rounds. K must be positive definite once the supports
// are pinned.
//
// The start takes one solve for each node, up to 2,048 nodes. Past that, scores are
// estimated from a seeded sketch of at least 64 solves, with 1/Kₐₐ for Gₐₐ where
// [Energy] has a bound, and there is no optimality bound. [Selection.Gains] stay exact.
type Variance struct {
	// Weights has one value ≥ 0 for each node. Nil means 1, and 0 at hubs.
	Weights []float64
}

// variance follows the sketch Y = G Z. Row a of Z has ±√weight in one column, so a
// row of Y has the squared length Σ_b weight_b Gₐ_b²: exactly if no two nodes share a
// column, and otherwise on average.
type variance struct {
	lastGain
	*inverse
	items  []Item
	holder []int // by node: 1 + the item that pinned it

	width  int
	bucket []int     // by node: its column of Z
	root   []float64 // by node: its entry in Z
	sketch []float64 // Y, by rows
	spread []float64 // by node: the squared length of its row
}

// Start implements [Selector].
func (s Variance) Start(ctx context.Context, r *Response, items []Item) (Scorer, error) {
	const leastWidth = 64
	n := len(r.U)
	if s.Weights != nil && len(s.Weights) != n {
		return nil, invalid("%d weights for %d nodes", len(s.Weights), n)
	}
	v := &variance{items: items, holder: make([]int, n), root: make([]float64, n), spread: make([]float64, n)}
	v.width = min(n, max(smallSystem*smallSystem/n, leastWidth))
	random := rand.New(rand.NewPCG(1, 1))
	v.bucket = random.Perm(n)
	for a := range n {
		weight := 1.0
		if s.Weights != nil {
			weight = s.Weights[a]
		} else if r.roles[a] == hub {
			weight = 0
		}
		if weight < 0 || !isFinite(weight) {
			return nil, invalid("node %d has the weight %v", a, weight)
		}
		v.bucket[a] %= v.width
		v.root[a] = math.Copysign(math.Sqrt(weight), random.Float64()-0.5)
	}
	var err error
	if v.inverse, err = newInverse(ctx, r); err != nil {
		return nil, err
	}
	return v, v.drawSketch(ctx)
}

func (v *variance) drawSketch(ctx context.Context) error {
	const batch = 16
	n := len(v.root)
	v.sketch = make([]float64, n*v.width)
	for from := 0; from < v.width; from += batch {
		loads := make([][]float64, min(batch, v.width-from))
		for j := range loads {
			loads[j] = make([]float64, n)
		}
		for a, bucket := range v.bucket {
			if from <= bucket && bucket < from+len(loads) {
				loads[bucket-from][a] = v.root[a]
			}
		}
		solutions, err := v.whole.SolveMany(ctx, loads, nil)
		if err != nil {
			return err
		}
		for a := range n {
			for j, solution := range solutions {
				v.row(a)[from+j] = solution.U[a]
				v.spread[a] += solution.U[a] * solution.U[a]
			}
		}
	}
	return nil
}

func (v *variance) row(a int) []float64 { return v.sketch[a*v.width : (a+1)*v.width] }

// follow applies an update of G to the sketch, and returns what it takes off the sum.
func (v *variance) follow(u update) (gain float64) {
	projected := make([]float64, v.width) // cᵀZ
	for q, c := range u.column {
		weighted := c * v.root[u.nodes[q]]
		projected[v.bucket[u.nodes[q]]] += weighted
		gain += weighted * weighted / u.pivot
	}
	for q, c := range u.column {
		row := v.row(u.nodes[q])
		floats.AddScaled(row, -c/u.pivot, projected)
		v.spread[u.nodes[q]] = floats.Dot(row, row)
	}
	return gain
}

// gain returns what keeping item i is expected to take off the sum.
func (v *variance) gain(i int) float64 {
	a := v.items[i].Node
	if !v.isFree(a) {
		return 0
	}
	return v.spread[a] / v.diagonal[a]
}

func (v *variance) Score(i int) float64 { return perCost(v.gain(i), v.items[i].Cost) }

func (v *variance) Keep(ctx context.Context, i int) error {
	a := v.items[i].Node
	v.lastGain = 0
	if !v.isFree(a) {
		return nil
	}
	u, err := v.pin(ctx, a)
	if err != nil {
		return err
	}
	v.holder[a] = i + 1
	v.lastGain = lastGain(v.follow(u))
	return nil
}

func (v *variance) Diminishing() bool { return v.net.springsOnly && v.width == len(v.root) }

func (v *variance) boundsGains() bool { return v.Diminishing() }

// swap releases each pick in turn, and keeps the best item that fits in its place.
func (v *variance) swap(ctx context.Context, open []int, room float64) ([]int, error) {
	const mostRounds, mostMoves = 12, 256
	room -= costOf(v.items, open)
	for range min(mostRounds, mostMoves/len(open)) {
		before := slices.Clone(open)
		for slot, i := range before {
			moved, err := v.move(ctx, i, room+v.items[i].Cost)
			if err != nil {
				return nil, err
			}
			room += v.items[i].Cost - v.items[moved].Cost
			open[slot] = moved
		}
		if slices.Equal(before, open) {
			break
		}
	}
	return open, nil
}

// move replaces the kept item i by the best that costs at most room, and returns that.
func (v *variance) move(ctx context.Context, i int, room float64) (int, error) {
	a := v.items[i].Node
	if a == NoNode || v.holder[a] != i+1 {
		return i, nil
	}
	u, err := v.release(ctx, a)
	if err != nil {
		return i, err
	}
	v.holder[a] = 0
	v.follow(u)
	best, bestGain := i, v.gain(i)*(1+roundOff)
	for other := range v.items {
		if gain := v.gain(other); gain > bestGain && v.items[other].Cost <= room {
			best, bestGain = other, gain
		}
	}
	return best, v.Keep(ctx, best)
}
