package selection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/structural-compression/continuum/condense"
	"github.com/structural-compression/continuum/condense/problem"
	"github.com/structural-compression/continuum/experiments/stats"
)

// MaxSettings is the most settings that a sweep may hold.
const MaxSettings = 10000

// A Sweep solves one problem under every combination of some options.
type Sweep struct {
	Problem problem.Problem
	// Selector is the one that chooses. Nil means the problem's default.
	Selector condense.Selector
	// Budgets default to the mean cost of 1, 2, 5, 10, 20, 50 and 100 items, beyond those that must be kept.
	Budgets []float64
	// Thresholds default to 0, 0.0001, 0.001, 0.01, 0.1 and 0.5.
	Thresholds []float64
	// MinKeeps default to 0.
	MinKeeps []int
	// OnProgress, unless nil, hears how many settings are done.
	OnProgress func(done, total int)
}

// A Row is the outcome of one setting.
type Row struct {
	Options condense.Options
	*problem.Result
	// Retention is the row's value as a share of the greatest in the sweep. The value is the
	// objective; for exemplars, it is how far the mean squared distance is below that of one pick.
	Retention float64
}

// Rows are the outcome of a sweep, by budget, then minKeep, then threshold.
type Rows []Row

// Run solves the problem under each setting, after preparing it once.
func (s Sweep) Run(ctx context.Context) (Rows, error) {
	prepared, err := s.Problem.Prepare(ctx, s.Selector)
	if err != nil {
		return nil, err
	}
	budgets := sortedOr(s.Budgets, s.defaultBudgets()...)
	minKeeps, thresholds := sortedOr(s.MinKeeps, 0), sortedOr(s.Thresholds, 0, 0.0001, 0.001, 0.01, 0.1, 0.5)
	total := len(budgets) * len(minKeeps) * len(thresholds)
	if total > MaxSettings {
		return nil, fmt.Errorf("%d settings are more than the limit of %d", total, MaxSettings)
	}
	var rows Rows
	for _, budget := range budgets {
		for _, minKeep := range minKeeps {
			for _, threshold := range thresholds {
				row := Row{Options: condense.Options{Budget: budget, MinKeep: minKeep, Threshold: threshold}}
				if row.Result, err = prepared.Select(ctx, row.Options); err != nil {
					return nil, err
				}
				rows = append(rows, row)
				if s.OnProgress != nil {
					s.OnProgress(len(rows), total)
				}
			}
		}
	}
	return rows, rows.measureRetention()
}

func sortedOr[T int | float64](values []T, defaults ...T) []T {
	if len(values) == 0 {
		return defaults
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func (s Sweep) defaultBudgets() (budgets []float64) {
	var total, required float64
	n := s.Problem.Len()
	for i := range n {
		total += s.Problem.Cost(i)
	}
	for _, i := range slices.Compact(slices.Sorted(slices.Values(s.Problem.Keep))) {
		required += s.Problem.Cost(i)
	}
	for _, items := range []int{1, 2, 5, 10, 20, 50, 100} {
		if items <= n {
			budgets = append(budgets, math.Ceil(required+float64(items)*total/float64(n)))
		}
	}
	return slices.Compact(budgets)
}

func (rows Rows) measureRetention() error {
	onePick := math.Inf(1)
	for _, row := range rows {
		if len(row.Distances) > 0 {
			onePick = min(onePick, row.Distances[0])
		}
	}
	best, anyKept := 0.0, false
	for i, row := range rows {
		rows[i].Retention = row.Objective
		if len(row.Distances) > 0 {
			rows[i].Retention = max(onePick-row.Distances[len(row.Distances)-1], 0)
		}
		best, anyKept = max(best, rows[i].Retention), anyKept || len(row.Kept) > 0
	}
	if !anyKept {
		return errors.New("no setting keeps anything")
	}
	for i, row := range rows {
		if best > 0 {
			rows[i].Retention /= best
		} else if len(row.Kept) > 0 {
			rows[i].Retention = 1
		}
	}
	return nil
}

// Front returns, by rising cost, the rows that no other beats on both cost and retention.
func (rows Rows) Front() Rows {
	return stats.Front(rows, func(row Row) (cost, value float64) { return row.Cost, row.Retention })
}

// Recommend returns the cheapest row that reaches a retention of at most 1.
func (rows Rows) Recommend(retention float64) Row {
	front := rows.Front()
	for _, row := range front {
		if row.Retention >= retention {
			return row
		}
	}
	return front[len(front)-1]
}
