package fem

import (
	"cmp"
	"slices"
)

// An Item is one node of the [Reference] model.
type Item struct {
	Unit int     // position of the item's source, such as a message, in a sequence
	Kind int     // category; only equality matters
	Load float64 // force on the item
}

// The weights of the reference model.
const (
	sameUnit     = 1
	adjacentUnit = 0.5
	sameKind     = 0.25
)

// Reference returns the structural model of dsh-compaction-continuum, in hub
// form. Item i is node i, and the hubs follow.
//
// Every two items are joined with the sum of 1 (same unit), 0.5 (units that
// differ by one) and 0.25 (same kind). The supports are pinned at 1, and so is
// the most loaded item of each component that has none.
func Reference(items []Item, supports []int) *Structure {
	s := New(len(items))
	for i, item := range items {
		s.Load(i, item.Load)
	}
	for _, i := range supports {
		s.Support(i, 1)
	}
	s.Reserve(len(items)/2, 3*len(items))
	// Kinds go last: their hubs touch the whole sequence, and would fill in a
	// factor if they were eliminated early.
	s.joinUnits(items)
	s.joinKinds(items)
	s.PinFloating(1)
	return s
}

// joinUnits makes one group of each two adjacent units. That also joins the
// items within each of the two, so a unit's own group only makes up the rest.
func (s *Structure) joinUnits(items []Item) {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(items[a].Unit, items[b].Unit), cmp.Compare(a, b))
	})
	unitAt := func(p int) int { return items[order[p]].Unit }

	for previous, from, to := 0, 0, 0; from < len(order); previous, from = from, to {
		for to < len(order) && unitAt(to) == unitAt(from) {
			to++
		}
		own := float64(sameUnit)
		if from > 0 && unitAt(previous)+1 == unitAt(from) {
			s.Group(adjacentUnit, order[previous:to]...)
			own -= adjacentUnit
		}
		if to < len(order) && unitAt(from)+1 == unitAt(to) {
			own -= adjacentUnit
		}
		s.Group(own, order[from:to]...)
	}
}

func (s *Structure) joinKinds(items []Item) {
	var groups [][]int
	index := make(map[int]int)
	for i, item := range items {
		g, met := index[item.Kind]
		if !met {
			g, groups = len(groups), append(groups, nil)
			index[item.Kind] = g
		}
		groups[g] = append(groups[g], i)
	}
	for _, members := range groups {
		s.Group(sameKind, members...)
	}
}
