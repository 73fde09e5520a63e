package certify_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/james-bowman/sparse"

	"github.com/structural-compression/continuum/certify"
)

// novel keeps node 0 of three on unit ground springs. A spring of weight 3 joins
// it to node 1, which leaves that a quarter of its worth, so node 2 comes next.
func novel() certify.Selection {
	return certify.Selection{
		Rule: certify.Novelty, Budget: 3, Threshold: 0.4,
		Items: []certify.Item{{Node: 0, Cost: 1}, {Node: 1, Cost: 1}, {Node: 2, Cost: 1}},
		Picks: []certify.Pick{{Item: 0}, {Item: 2}},
		Field: &certify.Field{
			K:     sparse.NewCSR(3, 3, []int{0, 2, 4, 5}, []int{0, 1, 0, 1, 2}, []float64{4, -3, -3, 4, 1}),
			Worth: []float64{1, 0.9, 0.5}, Tolerance: 0.01,
			Moves: [][]certify.Move{{{Node: 0}, {Node: 1, To: 0.251}}, {{Node: 2}}},
		},
	}
}

func TestFieldIsRechecked(t *testing.T) {
	u := make([]float64, 3)
	if err := novel().Check(u); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*certify.Selection){
		"out of balance by 3 at node 1":    func(s *certify.Selection) { s.Field.Moves[0] = s.Field.Moves[0][:1] },
		"out of balance by -0.2 at node 1": func(s *certify.Selection) { s.Field.Moves[0][1].To = 0.2 },
		"is 1 at the kept node 2":          func(s *certify.Selection) { s.Field.Moves[1] = nil },
		"goes from 1 to 2":                 func(s *certify.Selection) { s.Field.Moves[0][1].To = 2 },
		"item 1 fits and is dropped":       func(s *certify.Selection) { s.Threshold = 0.2 },
		"item 2 is kept with score 0.5":    func(s *certify.Selection) { s.Threshold = 0.6 },
	} {
		s := novel()
		spoil(&s)
		if err := s.Check(u); !errors.Is(err, certify.ErrFailed) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for i, spoil := range []func(*certify.Selection){
		func(s *certify.Selection) { s.Field = nil },
		func(s *certify.Selection) { s.Field.Worth = nil },
		func(s *certify.Selection) { s.Field.Tolerance = 1 },
		func(s *certify.Selection) { s.Field.Moves = s.Field.Moves[:1] },
		func(s *certify.Selection) { s.Field.Moves[1][0].Node = 3 },
	} {
		s := novel()
		spoil(&s)
		if err := s.Check(u); !errors.Is(err, certify.ErrEvidence) {
			t.Errorf("case %d: %v", i, err)
		}
	}
}
