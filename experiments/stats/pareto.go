package stats

import (
	"cmp"
	"math"
	"slices"
)

// Front returns, by rising cost, the items that no other beats on both cost and
// value. Of equal items it keeps the first. Items with a NaN are left out.
func Front[T any](items []T, measure func(T) (cost, value float64)) []T {
	sorted := slices.Clone(items)
	slices.SortStableFunc(sorted, func(a, b T) int {
		costA, valueA := measure(a)
		costB, valueB := measure(b)
		return cmp.Or(cmp.Compare(costA, costB), cmp.Compare(valueB, valueA))
	})
	var front []T
	best := math.Inf(-1)
	for _, item := range sorted {
		if cost, value := measure(item); value > best && !math.IsNaN(cost) {
			front, best = append(front, item), value
		}
	}
	return front
}
