package main

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/structural-compression/continuum/pipeline/passages"
)

// A method returns the turns that it keeps for a question.
type method func(ctx context.Context, q question, budget float64) ([]int, error)

func bm25(ctx context.Context, q question, budget float64) ([]int, error) {
	return q.index.Top(ctx, q.index.BM25(q.query), budget)
}

func structural(m passages.Model) method {
	return func(ctx context.Context, q question, budget float64) ([]int, error) {
		return q.index.Select(ctx, q.query, budget, m)
	}
}

// recalls returns, for each question, the share of its gold tokens that are kept.
func recalls(ctx context.Context, questions []question, share float64, keep method) ([]float64, error) {
	recalls := make([]float64, len(questions))
	for i, q := range questions {
		costs := q.index.Costs()
		kept, err := keep(ctx, q, math.Floor(share*floats.Sum(costs)))
		if err != nil && !errors.Is(err, passages.ErrNoMatch) {
			return nil, err
		}
		var found, gold float64
		for turn := range q.gold {
			gold += costs[turn]
		}
		for _, turn := range kept {
			if q.gold[turn] {
				found += costs[turn]
			}
		}
		recalls[i] = found / gold
	}
	return recalls, nil
}

// means returns the mean recall and the number of questions of each family,
// leaving one meeting out.
func means(questions []question, recalls []float64, without int) (mean [families]float64, count [families]int) {
	for i, q := range questions {
		if q.meeting != without {
			count[q.family]++
			mean[q.family] += (recalls[i] - mean[q.family]) / float64(count[q.family])
		}
	}
	return mean, count
}

// crossValidate scores each meeting with the weights of a grid that do best on the
// other meetings, by the mean over the families.
func crossValidate(ctx context.Context, questions []question, share float64) ([]float64, error) {
	var grid [][]float64
	for _, reach := range []float64{0.1, 0.2, 0.4, 0.8} {
		for _, lead := range []float64{0, 0.5, 1} {
			for _, direct := range []float64{0, 4, 8, 16, 32} {
				r, err := recalls(ctx, questions, share, structural(passages.Model{Reach: reach, Lead: lead, Direct: direct}))
				if err != nil {
					return nil, err
				}
				grid = append(grid, r)
			}
		}
	}
	heldOut, merits := make([]float64, len(questions)), make([]float64, len(grid))
	for i, q := range questions {
		if i == 0 || q.meeting != questions[i-1].meeting {
			for g, r := range grid {
				mean, _ := means(questions, r, q.meeting)
				merits[g] = floats.Sum(mean[:])
			}
		}
		heldOut[i] = grid[floats.MaxIdx(merits)][i]
	}
	return heldOut, nil
}
