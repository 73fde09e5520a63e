package certify_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/certify"
)

// sound is evidence that passes. Node 0 is pinned and joined to node 1, and the
// others stand alone on unit springs.
func sound() certify.Evidence {
	k := mat.NewDense(6, 6, nil)
	for i := range 6 {
		k.Set(i, i, 1)
	}
	k.Set(0, 1, -1)
	k.Set(1, 0, -1)
	return certify.Evidence{
		Equilibrium: certify.Equilibrium{
			K: k, F: []float64{1, 3, 8, 6, 1.5, 0.5}, U: []float64{1, 4, 8, 6, 1.5, 0.5},
			C: sparse.NewCSR(1, 6, []int{0, 1}, []int{0}, []float64{1}), D: []float64{1}, Lambda: []float64{4},
		},
		Rebuilt: []float64{1, 4, 8, 6, 1.5, 0.5},
		Selection: certify.Selection{
			Rule: certify.Coverage, Budget: 10, Caps: []float64{0.3}, Threshold: 0.25,
			Items: []certify.Item{
				{Node: 0, Cost: 1, Support: true},
				{Node: 1, Cost: 2},
				{Node: 2, Terms: []int{3, 3}, Cost: 2, Tier: 1},
				{Node: -1, Terms: []int{3}, Cost: 1, Tier: 1}, // worthless after item 2
				{Node: 4, Cost: 2},                            // over its tier's cap, and under the cut-off
				{Node: 5, Cost: 1, Tier: 1},
			},
			Picks: []certify.Pick{{Item: 0}, {Item: 1}, {Item: 2, Tier: 1}},
		},
	}
}

func TestSoundEvidencePasses(t *testing.T) {
	c, err := certify.Check(sound())
	if err != nil || c.Err() != nil {
		t.Fatal(err, c.Err())
	}
	got, err := json.Marshal(c)
	const want = `{"residual":0,"selectionConsistent":true,"tiers":[` +
		`{"kept":1,"spent":2,"cutOff":0,"bestUnmet":0,"consistent":true},` +
		`{"kept":1,"spent":2,"cutOff":1.75,"bestUnmet":0.75,"consistent":true}],` +
		`"condensationExact":true,"reconstructionError":0,"loadRetained":0.9,"optimalityBound":0.9}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestEveryCheckCanFail(t *testing.T) {
	type evidence = certify.Evidence
	alsoPick := func(item, tier int) func(*evidence) {
		return func(e *evidence) { e.Selection.Picks = append(e.Selection.Picks, certify.Pick{Item: item, Tier: tier}) }
	}
	for _, test := range []struct {
		want  string
		spoil func(*evidence)
	}{
		{"residual", func(e *evidence) { e.Equilibrium.U[5] += 1e-5 }},
		{"residual", func(e *evidence) { e.Equilibrium.Lambda[0] = 0 }},
		{"residual", func(e *evidence) { e.Equilibrium.D[0] = 2 }},
		{"residual", func(e *evidence) { e.Equilibrium.U[1] = math.NaN() }},
		{"residual", func(e *evidence) { e.Equilibrium.U[2] = math.Inf(1) }},
		{"residual", func(e *evidence) { e.Equilibrium.Lambda[0] = math.NaN() }},
		{"condensationExact", func(e *evidence) { e.Rebuilt[4] += 1e-5 }},
		{"condensationExact", func(e *evidence) { e.Rebuilt[4] = math.NaN() }},
		{"support 0 is not kept", func(e *evidence) { e.Selection.Picks = e.Selection.Picks[1:] }},
		{"the supports cost 1", func(e *evidence) { e.Selection.Budget = 0.5 }},
		{"tier 0: 2 is spent", func(e *evidence) { e.Selection.Caps[0] = 0.1 }},
		{"tier 1: 4 is spent", func(e *evidence) { e.Selection.Budget, e.Selection.Caps[0] = 4, 0.5 }},
		{"tier 0: item 4 fits and is dropped", func(e *evidence) { e.Selection.Caps[0] = 0.4 }},
		{"tier 1: item 4 fits and is dropped", func(e *evidence) { e.Selection.Threshold = 0.1 }},
		{"tier 1: item 2 fits and is dropped", func(e *evidence) { e.Selection.Picks = e.Selection.Picks[:2] }},
		{"tier 0: item 2 belongs to tier 1", func(e *evidence) { e.Selection.Picks[2].Tier = 0 }},
		{"item 5 is kept with score 0.5", alsoPick(5, 1)},
		{"item 3 is kept with score 0,", alsoPick(3, 1)},
		{"item 4 is taken out of turn", alsoPick(4, 0)},
		{"item 2 is kept twice", func(e *evidence) { e.Selection.MinKeep = 2; alsoPick(2, 1)(e) }},
		{"fewer than 2 items", func(e *evidence) { e.Selection.MinKeep = 2 }},
		{"item 3 fits and is dropped with score 6", func(e *evidence) { e.Selection.Rule = certify.Threshold }},
		{"item 5 fits and is dropped with score 9", func(e *evidence) {
			e.Selection.Rule, e.Selection.Scores = certify.Reported, []float64{0, 1, 8, 0, 0, 9}
		}},
	} {
		e := sound()
		test.spoil(&e)
		c, err := certify.Check(e)
		if err != nil || !errors.Is(c.Err(), certify.ErrFailed) || !strings.Contains(c.Failures[0], test.want) {
			t.Errorf("want %q, got %q, %v", test.want, c.Failures, err)
			continue
		}
		if _, err := json.Marshal(c); err != nil {
			t.Errorf("%s: %v", test.want, err)
		}
		if c.CondensationExact && test.want == "condensationExact" {
			t.Errorf("%s: condensationExact is %v", test.want, c.CondensationExact)
		}
		if strings.HasPrefix(c.Failures[0], "selection") && (c.SelectionConsistent || e.Selection.Check(e.Equilibrium.U) == nil) {
			t.Errorf("%s: the selection passes", test.want)
		}
	}
}

func TestMalformedEvidenceIsAnError(t *testing.T) {
	for i, spoil := range []func(*certify.Evidence){
		func(e *certify.Evidence) { e.Equilibrium.K = nil },
		func(e *certify.Evidence) { e.Equilibrium.U = nil },
		func(e *certify.Evidence) { e.Equilibrium.C = nil },
		func(e *certify.Evidence) { e.Equilibrium.C = mat.NewDense(1, 2, nil) },
		func(e *certify.Evidence) { e.Rebuilt = nil },
		func(e *certify.Evidence) { e.Selection.Rule = 9 },
		func(e *certify.Evidence) { e.Selection.Rule = certify.Energy },
		func(e *certify.Evidence) { e.Selection.Budget = math.NaN() },
		func(e *certify.Evidence) { e.Selection.Caps[0] = -1 },
		func(e *certify.Evidence) { e.Selection.Items[1].Node = 6 },
		func(e *certify.Evidence) { e.Selection.Items[1].Tier = 2 },
		func(e *certify.Evidence) { e.Selection.Items[1].Cost = 0 },
		func(e *certify.Evidence) { e.Selection.Items[2].Terms[0] = -1 },
		func(e *certify.Evidence) { e.Selection.Picks[0].Item = 6 },
	} {
		e := sound()
		spoil(&e)
		if _, err := certify.Check(e); !errors.Is(err, certify.ErrEvidence) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}

func TestNoBoundWithoutDiminishingReturns(t *testing.T) {
	for name, change := range map[string]func(*certify.Evidence){
		"threshold": func(e *certify.Evidence) { e.Selection.Rule = certify.Threshold },
		"signed load": func(e *certify.Evidence) {
			e.Selection.Rule, e.Selection.Scores = certify.Energy, []float64{0, 2, 7, 0, 0, 0}
			e.Equilibrium.F[5] = -0.5
		},
		"not springs": func(e *certify.Evidence) {
			e.Selection.Rule, e.Selection.Scores = certify.Energy, []float64{0, 2, 7, 0, 0, 0}
			e.Equilibrium.K.(*mat.Dense).Set(2, 3, 0.1)
		},
	} {
		e := sound()
		change(&e)
		if c, err := certify.Check(e); err != nil || c.OptimalityBound != nil {
			t.Errorf("%s: %v, %v", name, c.OptimalityBound, err)
		}
	}
}
