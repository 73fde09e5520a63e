package condense_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/certify"
	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/fem"
)

type (
	item    = condense.Item
	options = condense.Options
)

func TestSelectGivesEachItemItsReason(t *testing.T) {
	response := must(condense.Uncoupled([]float64{8, 4, 4, 2, 1, 6, -9, -1}))(t)
	threshold := condense.Threshold{}
	for name, test := range map[string]struct {
		items []item
		opts  options
		want  string
	}{
		"a tie goes to the first": {
			[]item{{Node: 2, Cost: 1}, {Node: 1, Cost: 1}}, options{Budget: 1}, "chosen, did not fit"},
		"smaller items are still tried": {
			[]item{{Node: 0, Cost: 3}, {Node: 1, Cost: 3}, {Node: 4, Cost: 1}},
			options{Selector: threshold, Budget: 4}, "chosen, did not fit, chosen"},
		"the cut-off is inclusive": {
			[]item{{Node: 0, Cost: 1}, {Node: 1, Cost: 9}, {Node: 3, Cost: 1}, {Node: 5, Cost: 1}},
			options{Selector: threshold, Budget: 99, Threshold: 0.5}, "chosen, chosen, below the cut-off, chosen"},
		"a term is paid for once": {
			[]item{{Node: 3, Terms: []int{0, 0}, Cost: 1}, {Node: condense.NoNode, Terms: []int{0}, Cost: 1}},
			options{Budget: 9}, "chosen, below the cut-off"},
		"a node that is its own term counts once": {
			[]item{{Node: 1, Terms: []int{1}, Cost: 1}, {Node: 5, Cost: 1}}, options{Budget: 1}, "did not fit, chosen"},
		"a support covers its terms": {
			[]item{{Node: 0, Cost: 1}, {Node: 4, Terms: []int{0}, Support: true}}, options{Budget: 9}, "below the cut-off, support"},
		"the budget wins over minKeep": {
			[]item{{Node: 0, Cost: 1}, {Node: 3, Cost: 1}, {Node: 4, Cost: 1}},
			options{Budget: 2, Threshold: 1, MinKeep: 3}, "chosen, minKeep, below the cut-off"},
		"supports count only on request": {
			[]item{{Node: 0, Support: true}, {Node: 3, Cost: 1}, {Node: 4, Cost: 1}},
			options{Selector: threshold, Budget: 9, Threshold: 0.5, MinKeep: 2, CountSupports: true}, "support, minKeep, below the cut-off"},
		"a tier goes before better items and ignores the threshold": {
			[]item{{Node: 0, Cost: 1, Tier: 1}, {Node: 1, Cost: 1, Tier: 1}, {Node: 4, Cost: 1}},
			options{Budget: 2, Caps: []float64{0.5}, Threshold: 0.5}, "chosen, did not fit, chosen"},
		"what a tier leaves passes on": {
			[]item{{Node: 0, Cost: 3, Tier: 2}, {Node: 4, Cost: 2, Tier: 1}},
			options{Budget: 4, Caps: []float64{0.25, 0.25}}, "did not fit, chosen"},
		"an item over its cap competes again": {
			[]item{{Node: 0, Cost: 3}, {Node: 4, Cost: 3, Tier: 1}}, options{Budget: 4, Caps: []float64{0.25}}, "chosen, did not fit"},
		"rounding does not spoil an exact fit": {
			[]item{{Node: 0, Cost: 0.1}, {Node: 1, Cost: 0.2}}, options{Budget: 0.3}, "chosen, chosen"},
		"a negative score is never preferred": {
			[]item{{Node: 6, Cost: 1}, {Node: 4, Cost: 1}}, options{Budget: 2}, "below the cut-off, chosen"},
		"minKeep takes the least negative": {
			[]item{{Node: 6, Cost: 1}, {Node: condense.NoNode, Terms: []int{7}, Cost: 1}},
			options{Selector: threshold, Budget: 2, MinKeep: 1}, "below the cut-off, minKeep"},
		"no items": {nil, options{Budget: math.Inf(1), Caps: []float64{0}, MinKeep: 1}, ""},
	} {
		selection := must(response.Select(t.Context(), test.items, test.opts))(t)
		var reasons []string
		for _, d := range selection.Decisions {
			reasons = append(reasons, d.Reason.String())
		}
		if got := strings.Join(reasons, ", "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if err := must(response.Certify(t.Context(), selection))(t).Err(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// exhaustive makes Select score every item for every pick.
type exhaustive struct {
	condense.Selector
	condense.Scorer
}

func (e exhaustive) Start(ctx context.Context, r *condense.Response, items []item) (condense.Scorer, error) {
	scorer, err := e.Selector.Start(ctx, r, items)
	return exhaustive{Scorer: scorer}, err
}

func (exhaustive) Diminishing() bool { return false }

func randomItems(rng *rand.Rand, count, nodes, tiers int) []item {
	items := make([]item, count)
	for i := range items {
		items[i] = item{Node: rng.IntN(nodes+1) - 1, Cost: float64(1+rng.IntN(30)) / 10, Tier: rng.IntN(tiers)}
		for range rng.IntN(4) {
			items[i].Terms = append(items[i].Terms, rng.IntN(nodes))
		}
	}
	return items
}

func TestRandomSelectionsAreGreedyAndCertified(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	improved := 0
	for trial := range 900 {
		nodes := 2 + rng.IntN(40)
		response := solve(t, randomStructure(rng, nodes, -float64(trial%2)))
		opts := options{
			Selector: must(condense.ByName(condense.Names()[trial/2%len(condense.Names())]))(t),
			Budget:   float64(6 + rng.IntN(40)), Caps: []float64{0.2, 0, 0.3}[:rng.IntN(4)],
			Threshold: float64(rng.IntN(5)) / 4, MinKeep: rng.IntN(12), CountSupports: trial%5 == 0,
		}
		items := randomItems(rng, 2+rng.IntN(60), nodes, len(opts.Caps)+1)
		items[0].Support, items[1].Support = trial%4 > 0, trial%4 > 2

		selection := must(response.Select(t.Context(), items, opts))(t)
		if err := must(response.Certify(t.Context(), selection))(t).Err(); err != nil {
			t.Fatalf("trial %d: %v", trial, err)
		}
		opts.Selector = exhaustive{Selector: opts.Selector}
		plain := must(response.Select(t.Context(), items, opts))(t)
		if selection.Value > 0 && !slices.Equal(plain.Kept, selection.Kept) {
			improved++ // by swaps or by one costly item, which the wrapper hides
			if gains := perCostValue(plain); selection.Value <= gains {
				t.Fatalf("trial %d: the value is %v, and greedy's %v", trial, selection.Value, gains)
			}
		} else if diff := cmp.Diff(plain.Decisions, selection.Decisions); diff != "" {
			t.Fatalf("trial %d: %s", trial, diff)
		}
	}
	if improved == 0 || improved > 100 {
		t.Errorf("%d selections differ from the plain greedy one", improved)
	}
}

func perCostValue(s *condense.Selection) (value float64) {
	for _, i := range s.Kept {
		if s.Decisions[i].Reason != condense.Support {
			value += s.Decisions[i].Score * s.Items[i].Cost
		}
	}
	return value
}

// marginalRelevance is a caller's scorer whose scores go negative.
type marginalRelevance []float64

func (m marginalRelevance) Start(context.Context, *condense.Response, []item) (condense.Scorer, error) {
	return slices.Clone(m), nil
}
func (m marginalRelevance) Score(i int) float64 { return m[i] }
func (marginalRelevance) Diminishing() bool     { return true }
func (m marginalRelevance) Keep(context.Context, int) error {
	floats.AddConst(-1, m)
	return nil
}

func TestACallersScoresMayGoNegative(t *testing.T) {
	scores := marginalRelevance{0.1, -40, 0.9, 0.5, -0.001}
	response := must(condense.Uncoupled(scores))(t)
	for minKeep, want := range map[int][]int{0: {2}, 4: {2, 3, 0, 4}} {
		selection := must(response.Select(t.Context(), response.Nodes(), options{Selector: scores, Budget: 4, MinKeep: minKeep}))(t)
		if err := must(response.Certify(t.Context(), selection))(t).Err(); err != nil || !slices.Equal(selection.Order(), want) {
			t.Errorf("MinKeep %d takes %v, want %v: %v", minKeep, selection.Order(), want, err)
		}
	}
}

func TestRoundOffDoesNotChoose(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	s := fem.New(50)
	for a := range 50 {
		s.Ground(a, 0.1)
		s.Load(a, 1)
		s.Spring(a, rng.IntN(50), rng.Float64())
	}
	if _, err := condense.Reduce(t.Context(), s, nil, options{Budget: 5}, nil); !errors.Is(err, condense.ErrTied) {
		t.Errorf("a uniform load gives %v", err)
	}
	must(condense.Reduce(t.Context(), s, nil, options{Budget: 50}, nil))(t)
	must(condense.Reduce(t.Context(), s, nil, options{Selector: condense.Facility{}, Budget: 5}, nil))(t)
}

func TestThresholdShrinksTheSetAndMinKeepHoldsItUp(t *testing.T) {
	response := solve(t, randomStructure(rand.New(rand.NewPCG(2, 2)), 200, 0))
	for _, name := range condense.Names() {
		var sizes []int
		for _, threshold := range []float64{0, 0.2, 0.5, 1} {
			opts := options{Selector: must(condense.ByName(name))(t), Budget: condense.Unlimited, Threshold: threshold, MinKeep: 3}
			sizes = append(sizes, len(must(response.Select(t.Context(), response.Nodes(), opts))(t).Kept))
		}
		if sizes[0] < 190 || sizes[1] >= sizes[0] || sizes[2] >= sizes[1] || sizes[3] != 3 {
			t.Errorf("%s keeps %v", name, sizes)
		}
	}
}

func TestOneResponseServesManyGoroutines(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	response, items := solve(t, randomStructure(rng, 50, 0)), randomItems(rng, 80, 50, 1)
	var group sync.WaitGroup
	for _, name := range condense.Names() {
		opts := options{Selector: must(condense.ByName(name))(t), Budget: 15}
		want := must(response.Select(t.Context(), items, opts))(t).Kept
		for range 4 {
			group.Go(func() {
				if got, err := response.Select(t.Context(), items, opts); err != nil || !slices.Equal(got.Kept, want) {
					t.Errorf("%s differs: %v", name, err)
				}
			})
		}
	}
	group.Wait()
}

func TestCertifyCatchesTampering(t *testing.T) {
	for name, tamper := range map[string]func(*condense.Response, *condense.Selection){
		"selectionConsistent": func(_ *condense.Response, s *condense.Selection) { s.Kept = s.Kept[:len(s.Kept)-1] },
		"condensationExact":   func(r *condense.Response, s *condense.Selection) { r.U[s.Kept[len(s.Kept)-1]] *= 1.001 },
	} {
		response := solve(t, mesh(5))
		selection := must(response.Select(t.Context(), response.Nodes(), options{Budget: 9}))(t)
		tamper(response, selection)
		err := must(response.Certify(t.Context(), selection))(t).Err()
		if !errors.Is(err, certify.ErrFailed) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSelectRejectsBadInput(t *testing.T) {
	s := fem.New(3)
	s.Group(1, 0, 1, 2) // the hub is node 3
	s.Support(0, 1)
	response := solve(t, s)
	for _, bad := range []item{
		{Node: 4, Cost: 1}, {Node: -2, Cost: 1}, {Node: 3, Cost: 1}, {Node: 1}, {Node: 1, Cost: math.NaN()},
		{Node: 1, Cost: 1, Tier: 1}, {Node: 1, Cost: 1, Terms: []int{-1}}, {Node: 1, Cost: math.SmallestNonzeroFloat64},
	} {
		if _, err := response.Select(t.Context(), []item{bad}, options{Budget: 9}); !errors.Is(err, condense.ErrInput) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
	for _, bad := range []options{{Budget: -1}, {Threshold: 1.5}, {MinKeep: -1}, {Caps: []float64{math.NaN()}}} {
		if _, err := response.Select(t.Context(), nil, bad); !errors.Is(err, condense.ErrInput) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
	if _, err := condense.ByName("best"); !errors.Is(err, condense.ErrUnknownSelector) {
		t.Error(err)
	}

	_, err := response.Select(t.Context(), []item{{Node: 0, Cost: 2}, {Node: 1, Cost: 3, Support: true}}, options{Budget: 4})
	if over, ok := errors.AsType[*condense.BudgetError](err); !ok || *over != (condense.BudgetError{SupportCost: 5, Budget: 4}) {
		t.Errorf("supports over the budget: %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := response.Select(ctx, response.Nodes(), options{Budget: 9}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
