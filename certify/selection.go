package certify

import (
	"math"
	"slices"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"
)

// A Rule says how items are scored.
type Rule int

const (
	// Threshold scores an item by |u| at its node, or, if it has none, by the
	// largest |u| among its terms.
	Threshold Rule = iota
	// Coverage scores an item by Σ|u| over its node and terms, leaving out those
	// that a kept item carries already, divided by its cost.
	Coverage
	// Energy scores an item by the strain energy that pinning its node releases,
	// divided by its cost. Computing that needs a solver, so the scores are taken
	// from [Selection.Scores].
	Energy
	// Reported takes the scores of any other selector from [Selection.Scores].
	Reported
	// Novelty scores an item by Σ worth × v over its node and terms, divided by its
	// cost, where v is the [Field] that the earlier picks leave.
	Novelty
	// Facility scores an item by how much its node's row of [Selection.Similarity]
	// adds to the sum of the columns' maxima over the kept rows, divided by its cost.
	Facility
	// Variance scores an item by the variance that reading its node removes, divided
	// by its cost. The scores are taken from [Selection.Scores].
	Variance
)

// isReported reports whether the scores are taken from [Selection.Scores].
func (r Rule) isReported() bool { return r == Energy || r == Variance || r == Reported }

// An Item is a candidate for selection.
type Item struct {
	Node    int     // its own node, or −1
	Terms   []int   // the other nodes that it carries
	Cost    float64 // positive, or zero for a support
	Tier    int     // an index into Caps, or len(Caps) for the open tier
	Support bool    // it must be kept
}

// nodes returns the item's own node and its terms.
func (item *Item) nodes() []int {
	if item.Node < 0 {
		return item.Terms
	}
	return append([]int{item.Node}, item.Terms...)
}

// perCost returns gain/cost, or 0 for a free support.
func (item *Item) perCost(gain float64) float64 {
	if item.Cost == 0 {
		return 0
	}
	return gain / item.Cost
}

// A Pick is a kept item.
type Pick struct {
	Item int
	Tier int // the tier that paid for it: its own or the open one; ignored for a support
}

// A Selection is the claim that Picks follow from the other fields.
type Selection struct {
	Rule  Rule
	Items []Item
	// Picks lists the kept items in the order taken: the supports, then each tier.
	Picks []Pick
	// Trial lists other items, in an order that was tried. Its prefixes can tighten the
	// optimality bound, which holds whatever they are.
	Trial []int
	// Signed makes [Threshold] and [Coverage] take u in place of |u|. Under Coverage,
	// every item pays for its negative nodes, whether or not they are carried.
	Signed bool

	// Scores has, for [Energy], [Variance] and [Reported], the score of each kept item
	// when it was taken and the final score of each other item.
	Scores []float64
	// Gains has, for those rules, what each pick added. Nil means score × cost.
	Gains []float64
	// CutOff is, for those rules, that of the open tier. Nil means that the scores
	// show it, as they do if they only fall and the best item was taken first.
	CutOff *float64
	// Ceiling is, for those rules, the selector's own [Ceiling], or 0 for none.
	Ceiling float64
	// Similarity is the evidence for [Facility]: a *mat.Dense or a *sparse.CSR, with a row for each node.
	Similarity mat.Matrix
	// Field is the evidence for [Novelty].
	Field *Field

	// Budget bounds the total cost, and may be +Inf.
	Budget float64
	// Caps are the shares of the budget that the tiers before the open one may
	// spend, besides what earlier tiers leave of theirs.
	Caps []float64
	// Threshold is the cut-off of the open tier, as a share of its first score.
	Threshold float64
	// MinKeep is the number of items that the open tier takes whatever they score.
	MinKeep int
	// CountSupports makes supports count in the first score and towards MinKeep.
	CountSupports bool
}

// A Tier holds the figures of one tier of a selection.
type Tier struct {
	Kept      int     `json:"kept"`
	Spent     float64 `json:"spent"`
	CutOff    float64 `json:"cutOff"`    // 0 for a capped tier
	BestUnmet float64 `json:"bestUnmet"` // the best final score of a dropped item that would fit
	// Consistent reports that the tier passes the checks of [Selection.Check].
	Consistent bool `json:"consistent"`
}

// Check reports whether s follows its rule for the displacements u. It returns
// an error that wraps [ErrFailed] and names the first violation, unless
//
//   - every support is kept, and the supports fit the budget;
//   - no tier spends more than it may;
//   - no dropped item that fits what its tier left has a positive final score at
//     or above that tier's cut-off, where every dropped item is also held against
//     the open tier;
//   - no item was taken with a score of zero or less, or below the cut-off, except towards
//     MinKeep;
//   - the open tier holds MinKeep items, or no other item fits;
//   - for [Novelty], the field is in balance whenever it is read.
//
// Comparisons forgive a relative 1e-9, for sums taken in another order.
func (s Selection) Check(u []float64) error {
	outcome, err := s.replay(u)
	if err != nil || outcome.violation == "" {
		return err
	}
	return Certificate{Failures: []string{outcome.violation}}.Err()
}

func (s Selection) validate(nodes int) error {
	switch {
	case s.Rule < Threshold || s.Rule > Variance:
		return malformed("unknown rule %d", s.Rule)
	case s.Rule.isReported() && len(s.Scores) != len(s.Items):
		return malformed("%d scores for %d items", len(s.Scores), len(s.Items))
	case !(s.Budget >= 0) || !isAmount(s.Threshold):
		return malformed("budget %v, threshold %v", s.Budget, s.Threshold)
	}
	for t, share := range s.Caps {
		if !isAmount(share) {
			return malformed("tier %d has cap %v", t, share)
		}
	}
	for i, item := range s.Items {
		if item.Node < -1 || item.Node >= nodes || item.Tier < 0 || item.Tier > len(s.Caps) {
			return malformed("item %d has node %d and tier %d", i, item.Node, item.Tier)
		}
		if !isAmount(item.Cost) || item.Cost == 0 && !item.Support {
			return malformed("item %d costs %v", i, item.Cost)
		}
		if s.Rule.isReported() && !isAmount(math.Abs(s.Scores[i])) {
			return malformed("item %d scores %v", i, s.Scores[i])
		}
		for _, term := range item.Terms {
			if term < 0 || term >= nodes {
				return malformed("item %d has term %d, of %d nodes", i, term, nodes)
			}
		}
	}
	for _, pick := range s.Picks {
		if pick.Item < 0 || pick.Item >= len(s.Items) {
			return malformed("item %d is kept, of %d items", pick.Item, len(s.Items))
		}
	}
	return s.validateEvidence(nodes)
}

func (s Selection) validateEvidence(nodes int) error {
	switch {
	case s.Gains != nil && len(s.Gains) != len(s.Picks):
		return malformed("%d gains for %d picks", len(s.Gains), len(s.Picks))
	case slices.ContainsFunc(s.Trial, func(i int) bool { return i < 0 || i >= len(s.Items) }):
		return malformed("the trial is not among the %d items", len(s.Items))
	case s.CutOff != nil && !isAmount(*s.CutOff):
		return malformed("the cut-off is %v", *s.CutOff)
	case s.Rule == Novelty:
		return s.Field.validate(nodes, len(s.Picks))
	case s.Rule == Facility && similarityRows(s.Similarity) != nodes:
		return malformed("the rule needs a similarity with %d rows", nodes)
	}
	return nil
}

// similarityRows returns the number of rows of a similarity, or −1 if it is of another type.
func similarityRows(m mat.Matrix) int {
	if dense, ok := m.(*mat.Dense); ok && dense != nil {
		return dense.RawMatrix().Rows
	}
	if csr, ok := m.(*sparse.CSR); ok && csr != nil {
		return csr.RawMatrix().I
	}
	return -1
}

func isAmount(x float64) bool { return 0 <= x && x <= math.MaxFloat64 }
