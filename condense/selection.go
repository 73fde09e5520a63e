package condense

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/structural-compression/continuum/certify"
)

// A Selection is the outcome of [Response.Select].
type Selection struct {
	// Kept lists the kept items in ascending order.
	Kept []int
	// Decisions says what became of each item.
	Decisions []Decision
	// Cost is the total cost of the kept items, supports included.
	Cost float64
	// CutOff is the least score that the open tier accepted on merit.
	CutOff float64
	// Gains has what each kept item added to the selector's objective, in the order
	// taken. For [Threshold] and for a selector of your own, that is its score.
	Gains []float64
	// Value is the sum of the gains, but for those of the supports.
	Value float64

	// Items and Options are the arguments of Select. The slices are not copied.
	Items   []Item
	Options Options

	evidence certify.Selection // from a witness
	trial    []int             // the greedy picks, if these are better ones
	ceiling  float64           // from a survey, or 0
}

// A Decision says why an item is kept or dropped.
type Decision struct {
	// Score is that of a kept item when it was taken, or of a dropped item once
	// everything was taken.
	Score float64 `json:"score"`
	// Order is 1 for the first item taken, and 0 for a dropped one.
	Order int `json:"order"`
	// Tier is the tier that took the item, or else the item's own.
	Tier   int    `json:"tier"`
	Reason Reason `json:"reason"`
}

// Kept reports whether the item is kept.
func (d Decision) Kept() bool { return d.Reason >= Chosen }

// A Reason is the ground of a [Decision].
type Reason uint8

const (
	// BelowCutOff drops an item whose final score is not positive, or is below the cut-off.
	BelowCutOff Reason = iota
	// DidNotFit drops an item that scores well enough, but costs more than is left.
	DidNotFit
	// Chosen keeps an item on its score.
	Chosen
	// MinKeep keeps an item below the cut-off, to reach [Options.MinKeep].
	MinKeep
	// Support keeps an item that must be kept.
	Support
)

var reasonNames = [...]string{"below the cut-off", "did not fit", "chosen", "minKeep", "support"}

func (r Reason) String() string {
	if int(r) < len(reasonNames) {
		return reasonNames[r]
	}
	return fmt.Sprintf("Reason(%d)", uint8(r))
}

// MarshalText returns the name of r.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Order returns the kept items in the order in which they were taken.
func (s *Selection) Order() []int {
	return slices.SortedFunc(slices.Values(s.Kept), func(a, b int) int {
		return cmp.Compare(s.Decisions[a].Order, s.Decisions[b].Order)
	})
}

// Nodes returns the own nodes of the kept items, in the order of Kept and without
// repeats. They are the set to condense [Onto].
func (s *Selection) Nodes() []int {
	nodes := make([]int, 0, len(s.Kept))
	listed := make(map[int]bool, len(s.Kept))
	for _, i := range s.Kept {
		if node := s.Items[i].Node; node != NoNode && !listed[node] {
			listed[node] = true
			nodes = append(nodes, node)
		}
	}
	return nodes
}
