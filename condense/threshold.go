package condense

import "context"

// Threshold keeps what moves most. An item's score is |u| at its node, or the
// largest |u| among its terms if it has no node. It depends neither on the item's
// cost nor on what else is kept. The scores of an [Uncoupled] response keep their signs.
type Threshold struct{}

// Start implements [Selector].
func (Threshold) Start(_ context.Context, r *Response, items []Item) (Scorer, error) {
	scores := make(fixedScores, len(items))
	for i := range items {
		if node := items[i].Node; node != NoNode {
			scores[i] = r.size(node)
			continue
		}
		for p, term := range items[i].Terms {
			if size := r.size(term); p == 0 || size > scores[i] {
				scores[i] = size
			}
		}
	}
	return scores, nil
}

type fixedScores []float64

func (s fixedScores) Score(i int) float64           { return s[i] }
func (fixedScores) Keep(context.Context, int) error { return nil }
func (fixedScores) Diminishing() bool               { return true }
